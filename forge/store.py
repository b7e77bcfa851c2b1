"""A folder whose files change together or not at all."""

import json
from base64 import b64decode
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from orkeon.driver.links import is_inside
from orkeon.driver.transaction import commit, recover
from orkeon.grammar.errors import Exit, OrkeonError
from orkeon.grammar.json.migrations import SESSION_FILE
from orkeon.grammar.json.stored import Format
from orkeon.grammar.texts import Wording

# Relative path to new content. None removes a file or a folder; changes apply in order.
Changes = Mapping[str, bytes | None]

_PENDING = "pending.json"
_FORMAT = Format(SESSION_FILE, dict, "FORGE-SESSION-CORRUPT", status=Exit.FAILED)


def stamped(fields: Mapping[str, Any], indent: int | None = 2) -> bytes:
    """A JSON file or line that carries the format version."""
    text = json.dumps(_FORMAT.stamped(fields), ensure_ascii=False, indent=indent)
    return f"{text}\n".encode(errors="replace")


def damaged(path: Path, reason: object) -> OrkeonError:
    return OrkeonError(
        "FORGE-SESSION-CORRUPT", Wording("sessions.damaged", path=path, cause=reason), Exit.FAILED
    )


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def has(self, name: str) -> bool:
        return (self.folder / name).exists()

    def content(self, name: str) -> bytes:
        return (self.folder / name).read_bytes() if self.has(name) else b""

    def json(self, name: str) -> dict[str, Any]:
        """Empty when the file is absent."""
        path = self.folder / name
        try:
            fields = _FORMAT.migrated(json.loads(path.read_bytes()) if path.exists() else {}, str(path))
        except (ValueError, AttributeError, RecursionError) as error:
            raise damaged(path, Wording("sessions.not_an_object")) from error
        del fields["v"]
        return fields

    def tree(self, name: str) -> dict[str, bytes]:
        top = self.folder / name
        files = (path for path in sorted(top.rglob("*")) if path.is_file())
        return {path.relative_to(top).as_posix(): path.read_bytes() for path in files}

    def with_line(self, name: str, fields: Mapping[str, Any]) -> Changes:
        lines = self.content(name).splitlines(keepends=True)
        return {name: b"".join(line.rstrip() + b"\n" for line in lines) + stamped(fields, indent=None)}

    def write(self, changes: Changes) -> None:
        commit(self.folder, changes)

    def recover(self) -> None:
        recover(self.folder)
        # Version 1 stored a whole change before making it. It can only write what the session could hold.
        if stored := self.json(_PENDING).get("changes"):
            changes = {name: None if data is None else b64decode(data) for name, data in stored.items()}
            if outside := next((name for name in changes if not is_inside(self.folder, name)), None):
                raise damaged(self.folder, Wording("sessions.leads_out", name=outside))
            commit(self.folder, {**changes, _PENDING: None})


def replacing(name: str, files: Mapping[str, bytes]) -> Changes:
    """The change that makes folder `name` hold exactly `files`."""
    return {name: None, **{f"{name}/{path}": data for path, data in files.items()}}
