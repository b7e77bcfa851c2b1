"""What each child of Studio would load for itself. The process that they are forked from imports this."""

import gc
from importlib import import_module

import apprise

from orkeon.grammar.checks.syntax import parse_check
from orkeon.grammar.json.reader import read_json
from orkeon.grammar.texts import LANGUAGES, texts
from orkeon.rules.catalogue import catalogue
from orkeon.rules.rulebook import builtin
from support.needs import ROOT

for name in (
    "pytest", "support.quick_studio", "orkeon.cli.forge_process", "orkeon.forge.starting",
    "orkeon.forge.planning.stage", "orkeon.forge.placing", "orkeon.runtime.service.running",
    "orkeon.runtime.service.delivery.sender", "orkeon.runtime.models.connect",
    "orkeon.compiler.recipe.sentences", "babel.dates", "cattrs.preconf.json", "chardet", "docx", "httpcore",
    "httpx", "jsonschema", "openpyxl", "tomlkit", "sqlglot.dialects.duckdb", "sqlglot.optimizer.optimizer",
):  # fmt: skip
    import_module(name)
# Each of these builds a parser, or loads rules, texts or plug-ins, on its first use.
catalogue()
builtin()
parse_check("words < 1")
read_json("{}", "brief.json")
apprise.Apprise.instantiate("json://127.0.0.1")
for language in LANGUAGES:
    for file in (ROOT / "grammar/texts" / language).glob("*.toml"):
        texts(language, file.stem)
gc.freeze()
