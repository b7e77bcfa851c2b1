"""Changing many files of a folder, all or nothing.

New contents and copies of the old ones are first put in a work folder, so a full disk changes nothing.
A journal is then written, and the files are renamed into place. While the journal exists the update
is unfinished, and whoever comes next puts the old files back.
"""

import json
import os
import shutil
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from orkeon.driver.files import write_atomic
from orkeon.grammar.errors import OrkeonError

WORK = ".orkeon-update"
_JOURNAL = "added.json"
_PATIENCE_SECONDS = 60
_ATTEMPTS = 10


def recover(folder: Path) -> None:
    """Undo an update of `folder` that was cut short, or wait for one that is under way."""
    if (folder / WORK).is_dir():
        with updating(folder):
            pass


@contextmanager
def updating(folder: Path) -> Iterator[None]:
    """Hold `folder` for one call of `apply`, and undo that call if it fails."""
    from filelock import FileLock, Timeout

    work = folder / WORK
    if work.is_symlink():
        raise OrkeonError("FORGE-PROMOTE-FAILED", f"{work} is a link, which orkeon did not make; remove it")
    lock = FileLock(work / "lock", timeout=_PATIENCE_SECONDS)
    for attempts_left in reversed(range(_ATTEMPTS)):
        try:
            lock.acquire()
            break
        except Timeout:
            message = f"another process is updating {folder}; try again later"
            raise OrkeonError("FORGE-PROMOTE-FAILED", message) from None
        except (FileNotFoundError, FileExistsError):
            # The last holder removed the work folder just as this process was opening the lock in it.
            if not attempts_left:
                raise
    try:
        _undo(folder)
        try:
            yield
        finally:
            _undo(folder)
    finally:
        # Windows refuses, and the lock removes its file itself there.
        with suppress(OSError):
            (work / "lock").unlink()
        lock.release()
        with suppress(OSError):
            work.rmdir()


def apply(
    folder: Path, writes: Mapping[str, bytes], removals: Collection[str], copies: Mapping[str, str]
) -> None:
    """Write and remove files, and copy existing ones to new paths. A path that ends in / is a folder."""
    work = folder / WORK
    folders = [path for path in writes if path.endswith("/")]
    arrivals = [*copies.values(), *(path for path in writes if not path.endswith("/"))]
    present = {path for path in [*arrivals, *removals] if os.path.lexists(folder / path)}

    _make_parents(work / "new", arrivals)
    _make_parents(work / "old", present)
    for path in present:
        _copy(folder / path, work / "old" / path, durable=path in copies)
    for path, target in copies.items():
        _copy(folder / path, work / "new" / target, durable=True)
    # These can be generated again, so they are not worth a wait for the disk each.
    for path in writes.keys() - folders:
        mode = 0o777 if path.endswith(".sh") else 0o666
        (work / "new" / path).touch(mode)
        (work / "new" / path).write_bytes(writes[path])

    added = [path for path in [*arrivals, *folders] if path not in present]
    write_atomic(work / _JOURNAL, json.dumps(added).encode())
    _make_parents(folder, arrivals)
    for path in folders:
        (folder / path).mkdir(exist_ok=True)
    for path in removals:
        (folder / path).unlink()
    for path in arrivals:
        (work / "new" / path).replace(folder / path)
    _prune(folder, removals)
    (work / _JOURNAL).unlink()


def is_inside(folder: Path, path: str) -> bool:
    """Whether a relative path stays in `folder` and passes through no link."""
    parts = Path(path).parts
    if not parts or Path(path).anchor or ".." in parts or "\0" in path:
        return False
    return not any(folder.joinpath(*parts[:depth]).is_symlink() for depth in range(1, len(parts)))


def files_under(folder: Path, part: str) -> list[str]:
    """The files and links below `folder/part`, relative to `folder`. No link is followed."""
    if (folder / part).is_symlink():
        return []
    found = []
    for parent, folders, files in os.walk(folder / part):
        prefix = Path(parent).relative_to(folder).as_posix()
        links = [name for name in folders if Path(parent, name).is_symlink()]
        found += [f"{prefix}/{name}" for name in files + links]
    return sorted(found)


def _undo(folder: Path) -> None:
    work = folder / WORK
    if (work / _JOURNAL).exists():
        added = [path for path in _journal(work) if is_inside(folder, path)]
        for path in added:
            with suppress(FileNotFoundError, NotADirectoryError):
                if not path.endswith("/"):
                    (folder / path).unlink()
        # A folder counts as the parent of a file within it.
        _prune(folder, [f"{path}file" if path.endswith("/") else path for path in added])
        for saved in files_under(work, "old"):
            path = saved.removeprefix("old/")
            if is_inside(folder, path):
                _make_parents(folder, [path])
                (work / saved).replace(folder / path)
        (work / _JOURNAL).unlink()
    for leftover in work.iterdir():
        if leftover.is_dir() and not leftover.is_symlink():
            shutil.rmtree(leftover)
        elif leftover.name != "lock":
            leftover.unlink()


def _journal(work: Path) -> list[str]:
    try:
        return [str(path) for path in json.loads((work / _JOURNAL).read_bytes())]
    except (ValueError, TypeError):
        raise OrkeonError(
            "FORGE-TEAM-UNREADABLE", f"{work} is damaged; remove it and write the team again"
        ) from None


def _copy(source: Path, target: Path, *, durable: bool) -> None:
    shutil.copy2(source, target, follow_symlinks=False)
    if durable and not target.is_symlink() and os.access(target, os.W_OK):
        with target.open("ab") as stream:
            os.fsync(stream.fileno())


def _make_parents(folder: Path, paths: Collection[str]) -> None:
    for parent in {path.rpartition("/")[0] for path in paths}:
        (folder / parent).mkdir(parents=True, exist_ok=True)


def _prune(folder: Path, paths: Collection[str]) -> None:
    """Remove the folders that these files left empty."""
    parents = {parent for path in paths for parent in Path(path).parents[:-1]}
    for parent in sorted(parents, reverse=True):
        with suppress(OSError):
            (folder / parent).rmdir()
