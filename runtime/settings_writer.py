"""Writing the chosen model into the settings file, and keeping everything else that the user put there."""

from itertools import count
from pathlib import Path

import tomlkit
from attrs import asdict, frozen
from tomlkit.exceptions import TOMLKitError

from orkeon.driver.files import write_atomic
from orkeon.runtime.models.choice import ModelSettings
from orkeon.runtime.settings import VERSION, parse_settings, read_settings_text

_NEW_FILE = f"""\
# Orkeon's settings. They say where a key is kept, and never hold one.
version = {VERSION}
"""


@frozen
class Draft:
    """The file's next content, known to load."""

    path: Path
    text: str
    # The present file cannot be built on, so it is set aside.
    replaces_broken: bool

    def save(self) -> Path | None:
        """Gives the place of the backup, if one was needed."""
        target, backup = self.path.resolve(), None
        if self.replaces_broken:
            names = (target.with_name(f"{target.name}.{number}.bak") for number in count(1))
            backup = target.rename(next(name for name in names if not name.exists()))
        if not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            target.touch(0o600)  # an MCP server's variables may hold secrets
        write_atomic(target, self.text.encode())
        return backup


def draft_settings(path: Path, model: ModelSettings) -> Draft:
    try:
        document, broken = tomlkit.parse(read_settings_text(path) if path.exists() else _NEW_FILE), False
    except TOMLKitError:
        document, broken = tomlkit.parse(_NEW_FILE), True
    document.setdefault("version", VERSION)
    if not isinstance(document.get("model"), dict):
        document["model"] = tomlkit.table()
    table = document.setdefault("model", tomlkit.table())
    values = {key: str(value) if isinstance(value, Path) else value for key, value in asdict(model).items()}
    for key in [key for key in table if not values.get(key)]:
        del table[key]
    table.update({key: value for key, value in values.items() if value})
    text = tomlkit.dumps(document)
    parse_settings(text, path)
    return Draft(path, text, broken)
