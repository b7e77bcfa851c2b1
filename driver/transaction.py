"""Changing many files, all or nothing.

New contents and copies of the old ones first go to a work folder, so a full disk changes nothing. The files
are then renamed into place. If that is cut short, whoever writes next puts the old files back. The list of
what to put back is kept in the user's state folder, so a folder from elsewhere cannot dictate one.
"""

import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path, PurePath
from typing import NamedTuple

from orkeon.driver.files import state_folder, write_atomic
from orkeon.driver.links import is_inside, is_link, link_refused, lock_file, unlinked
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.texts import Wording

WORK = ".orkeon-update"
LOCK = f"{WORK}/lock"
# It lists the paths that are changing, and exists exactly while they may be a mix of old and new.
UNDER_WAY = "under-way"
_PATIENCE_SECONDS = 60
_ATTEMPTS = 10

# A path gets new content, or a copy of another file, or is removed with all that it holds. Changes apply in
# order. A path that ends in / is a folder to make. A relative path may pass through no link; an absolute
# one is for a file that the user chose to have elsewhere.
Changes = Mapping[str, bytes | Path | None]


class _Step(NamedTuple):
    # add, replace, remove or mkdir
    action: str
    path: str
    # Where the new and the old file wait, less their suffix. It is on the same disk as `path`.
    spare: str = ""


def commit(folder: Path, changes: Changes) -> None:
    name, content = next(iter(changes.items()), ("/", None))
    is_one_file = len(changes) == 1 and not name.endswith("/")
    if is_one_file and isinstance(content, bytes) and (Path(name).is_absolute() or is_inside(folder, name)):
        recover(folder)
        write_atomic(folder / name, content)
        return
    with updating(folder):
        apply(folder, changes)


def recover(folder: Path) -> None:
    """Undo what this user began on this machine and did not finish, or wait for an update under way."""
    if (folder / WORK).is_dir():
        with updating(folder):
            pass


@contextmanager
def updating(folder: Path) -> Iterator[None]:
    """Hold `folder`, to read it and then `apply` changes that depend on what was read."""
    from filelock import FileLock, Timeout

    for attempts_left in reversed(range(_ATTEMPTS)):
        lock = FileLock(lock_file(folder, LOCK), timeout=_PATIENCE_SECONDS)
        try:
            lock.acquire()
            break
        except Timeout:
            raise OrkeonError("FOLDER-BUSY", Wording("folders.busy", folder=folder)) from None
        except (FileNotFoundError, FileExistsError):
            # The last holder removed the work folder just as this process was opening the lock in it.
            if not attempts_left:
                raise
    try:
        for work in list((folder / WORK).iterdir()):
            if (steps := _begun_here(work)) is not None:
                _close(folder, work, steps)
            with suppress(OSError):
                work.rmdir()
        yield
    finally:
        # Windows refuses, and the lock removes its file itself there.
        with suppress(OSError):
            (folder / LOCK).unlink()
        lock.release()
        with suppress(OSError):
            (folder / WORK).rmdir()


def apply(folder: Path, changes: Changes, *, flush: bool = True) -> None:
    """Within `updating`. Without `flush`, content that can be generated again does not wait for the disk."""
    work = unlinked(folder, WORK) / os.urandom(8).hex()
    steps = list(_plan(folder, work.name, changes))
    work.mkdir()
    try:
        # Without a state folder, a failure is still undone; only a kill is not.
        with suppress(OSError):
            write_atomic(_journal(work), json.dumps(steps).encode())
        for step in steps:
            _prepare(folder, step, changes.get(step.path), flush)
        write_atomic(work / UNDER_WAY, json.dumps(list(changes)).encode())
        for step in steps:
            _do(folder, step)
        (work / UNDER_WAY).unlink()
    finally:
        _close(folder, work, steps)


def _plan(folder: Path, token: str, changes: Changes) -> Iterator[_Step]:
    removed: set[PurePath] = set()
    present: set[PurePath] = set()

    def exists(path: PurePath) -> bool:
        return path in present or (
            removed.isdisjoint((path, *path.parents)) and os.path.lexists(folder / path)
        )

    for number, (name, content) in enumerate(changes.items()):
        path = PurePath(name)
        spare = f"{WORK}/{token}/{number}"
        if path.is_absolute():
            nearest = next(parent for parent in path.parents if Path(parent).is_dir())
            spare = str(nearest / f"{WORK}-{token}-{number}")
        elif path.parent not in present and not is_inside(folder, name):
            raise link_refused(folder / name)
        if content is None:
            if exists(path):
                yield _Step("remove", name, spare)
                removed.add(path)
                present = {kept for kept in present if not kept.is_relative_to(path)}
            continue
        is_folder = name.endswith("/")
        for parent in [*reversed(path.parents[:-1]), path] if is_folder else reversed(path.parents[:-1]):
            if not exists(parent):
                yield _Step("mkdir", str(parent))
            if not is_link(folder / parent) and parent.name != "..":
                present.add(parent)
        if not is_folder:
            yield _Step("replace" if exists(path) else "add", name, spare)


def _prepare(folder: Path, step: _Step, content: bytes | Path | None, flush: bool) -> None:
    if content is None or step.action == "mkdir":
        return
    target, new, old = _paths(folder, step)
    if isinstance(content, Path):
        shutil.copy2(content, new, follow_symlinks=False)
    else:
        new.touch(0o777 if step.path.endswith(".sh") else 0o666, exist_ok=False)
        new.write_bytes(content)
    if (flush or isinstance(content, Path)) and not new.is_symlink() and os.access(new, os.W_OK):
        with new.open("ab") as stream:
            os.fsync(stream.fileno())
    if step.action == "replace":
        shutil.copy2(target, old, follow_symlinks=False)
        if not (step.path.endswith(".sh") or target.is_symlink() or new.is_symlink()):
            shutil.copymode(target, new)


def _do(folder: Path, step: _Step) -> None:
    target, new, old = _paths(folder, step)
    if step.action == "mkdir":
        target.mkdir(exist_ok=True)
    elif step.action == "remove":
        target.replace(old)
    else:
        new.replace(target)


def _undo(folder: Path, step: _Step) -> None:
    """Harmless for a step that was not done, or is undone already."""
    target, new, old = _paths(folder, step)
    if step.action == "mkdir":
        with suppress(OSError):
            target.rmdir()
    elif os.path.lexists(new):
        return
    elif os.path.lexists(old):
        old.replace(target)
    elif step.action == "add" and os.path.lexists(target):
        target.replace(new)


def _close(folder: Path, work: Path, steps: list[_Step]) -> None:
    if (work / UNDER_WAY).exists():
        for step in reversed(steps):
            _undo(folder, step)
        (work / UNDER_WAY).unlink()
    # The outcome is settled, so what cannot be tidied away is no failure.
    with suppress(OSError):
        for step in steps:
            if PurePath(step.spare).is_absolute():
                for spare in _paths(folder, step)[1:]:
                    spare.unlink(missing_ok=True)
        journal = _journal(work)
        shutil.rmtree(work)
        journal.unlink()


def _paths(folder: Path, step: _Step) -> tuple[Path, Path, Path]:
    return folder / step.path, folder / f"{step.spare}.new", folder / f"{step.spare}.old"


def _journal(work: Path) -> Path:
    """A copy of the work folder has another inode, and so no journal."""
    return state_folder("updates") / f"{work.name}-{work.lstat().st_ino}.json"


def _begun_here(work: Path) -> list[_Step] | None:
    try:
        return [_Step(*step) for step in json.loads(_journal(work).read_bytes())]
    except OSError:
        return None
