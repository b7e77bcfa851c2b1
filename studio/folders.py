"""The user's folders, as the folder chooser shows them."""

import os
from pathlib import Path
from typing import Any

from orkeon.compiler.team_record import RECORD
from orkeon.forge.session.folder import CREW
from orkeon.forge.session.listing import sessions_folder
from orkeon.grammar.errors import OrkeonError

_MOST_FOLDERS, _MOST_FILES = 500, 12


def located(text: str, base: Path = Path()) -> Path:
    """A path as it is typed, or pasted between quotes."""
    return (base / os.path.expanduser(text.strip().strip('"'))).resolve()  # noqa: PTH111 (Path's raises on ~nobody)


def no_files() -> Path:
    """The empty folder of a team that reads none."""
    return sessions_folder().parent / "no-files"


def is_team(folder: Path) -> bool:
    # Unlike Path's, these answer False for a folder that the user may not enter.
    return os.path.isfile(folder / RECORD) or os.path.isdir(folder / CREW)  # noqa: PTH112, PTH113


def contents(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*"), key=lambda path: path.name.casefold())


def browse(folder: Path) -> dict[str, Any]:
    if not folder.is_dir():
        raise OrkeonError("STUDIO-NO-FOLDER", f"{folder} is not a folder; check its spelling")
    entries = contents(folder)
    folders = list(filter(os.path.isdir, entries))
    files = [path.name for path in filter(os.path.isfile, entries)]
    return {
        "path": str(folder),
        "parent": str(folder.parent) if folder.parent != folder else None,
        "team": is_team(folder),
        "folders": [
            {"name": path.name, "path": str(path), "team": is_team(path)} for path in folders[:_MOST_FOLDERS]
        ],
        "files": files[:_MOST_FILES],
        "others": len(folders[_MOST_FOLDERS:]) + len(files[_MOST_FILES:]),
    }
