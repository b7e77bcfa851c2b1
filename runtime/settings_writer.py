"""Writing the chosen model into the settings file, and keeping everything else that the user put there."""

from itertools import count
from pathlib import Path
from typing import Any

import tomlkit
from attrs import asdict
from tomlkit.exceptions import TOMLKitError

from orkeon.driver.files import write_atomic
from orkeon.runtime.models.choice import ModelSettings
from orkeon.runtime.settings import VERSION, parse_settings, read_settings_text

_NEW_FILE = f"""\
# Orkeon's settings. They say where a key is kept, and never hold one.
version = {VERSION}
"""


def save_model(path: Path, model: ModelSettings) -> Path | None:
    """Nothing is written unless it would load. A file that is not TOML is set aside: gives its new place."""
    target, backup = path.resolve(), None
    try:
        document = tomlkit.parse(read_settings_text(path) if path.exists() else _NEW_FILE)
    except TOMLKitError:
        document = tomlkit.parse(_NEW_FILE)
        names = (target.with_name(f"{target.name}.{number}.bak") for number in count(1))
        backup = next(name for name in names if not name.exists())
    _set_model(document, model)
    text = tomlkit.dumps(document)
    parse_settings(text, path)
    if backup:
        target.rename(backup)
    if not target.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        target.touch(0o600)  # an MCP server's variables may hold secrets
    write_atomic(target, text.encode())
    return backup


def _set_model(document: tomlkit.TOMLDocument, model: ModelSettings) -> None:
    document.setdefault("version", VERSION)
    if not isinstance(document.get("model"), dict):
        document["model"] = tomlkit.table()
    table: Any = document["model"]
    for key in set(table) - {key for key, value in asdict(model).items() if value}:
        del table[key]
    for key, value in asdict(model).items():
        if value:
            table[key] = str(value) if isinstance(value, Path) else value
