"""Staying inside a folder that may have come from someone else, whatever links it brought."""

import os
import stat
from contextlib import suppress
from pathlib import Path

from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.texts import Wording


def is_link(path: Path) -> bool:
    """A symbolic link, or a junction on Windows."""
    try:
        status = path.lstat()
    except OSError:
        return False
    return stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == 0xA0000003


def is_inside(folder: Path, path: str) -> bool:
    """Whether a relative path stays in `folder` and passes through no link."""
    parts = Path(path).parts
    if not parts or Path(path).anchor or ".." in parts or "\0" in path:
        return False
    return not any(is_link(folder.joinpath(*parts[:depth])) for depth in range(1, len(parts)))


def unlinked(folder: Path, path: str) -> Path:
    """`folder/path`, unless it is a link or is reached through one."""
    if not is_inside(folder, f"{path}/file"):
        raise link_refused(folder / path)
    return folder / path


def link_refused(path: Path, way_out: str = "") -> OrkeonError:
    way_out = way_out or Wording("folders.remove_link")
    return OrkeonError("FOLDER-LINK", Wording("folders.link", path=path, way_out=way_out))


def lock_file(folder: Path, path: str) -> Path:
    """Taking a lock empties its file."""
    drop_if_shared(unlinked(folder, path))
    return folder / path


def drop_if_shared(file: Path) -> None:
    """A file that is written in place must be a plain one, and not another name of someone's file."""
    with suppress(FileNotFoundError):
        status = file.lstat()
        if status.st_nlink > 1 or not stat.S_ISREG(status.st_mode):
            file.unlink()


def files_under(folder: Path, part: str) -> list[str]:
    """The files and links below `folder/part`, relative to `folder`. No link is followed."""
    if is_link(folder / part):
        return []
    found = []
    for parent, folders, files in os.walk(folder / part):
        prefix = Path(parent).relative_to(folder).as_posix()
        links = [name for name in folders if is_link(Path(parent, name))]
        folders[:] = [name for name in folders if name not in links]
        found += [f"{prefix}/{name}" for name in files + links]
    return sorted(found)
