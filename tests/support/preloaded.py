"""What each child of Studio would load for itself. The process that they are forked from imports this."""

import gc
from importlib import import_module

from orkeon.rules.catalogue import catalogue

for name in (
    "pytest", "support.quick_studio", "orkeon.cli.forge_process", "orkeon.forge.starting",
    "orkeon.forge.planning.stage", "orkeon.forge.placing", "orkeon.runtime.service.running",
    "orkeon.runtime.service.delivery.sender", "orkeon.runtime.models.connect",
    "orkeon.compiler.recipe.sentences", "apprise", "babel.dates", "cattrs.preconf.json", "docx", "httpx",
    "jsonschema", "openpyxl", "tomlkit", "sqlglot.dialects.duckdb", "sqlglot.optimizer.optimizer",
):  # fmt: skip
    import_module(name)
catalogue()
gc.freeze()
