"""Writing a team folder, or bringing one up to date, without losing anything that its user did."""

import os
import shutil
import sys
import sysconfig
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from attrs import field

from orkeon.compiler.backends.launchers import LAUNCHERS
from orkeon.compiler.backends.placement import IGNORE_HEADER
from orkeon.compiler.fingerprint import matches
from orkeon.compiler.team_record import RECORD, TEAM_UNREADABLE, record_fields
from orkeon.driver.links import files_under, is_inside, unlinked
from orkeon.driver.transaction import LOCK, WORK, apply, updating
from orkeon.grammar.errors import OrkeonError, system_fault
from orkeon.grammar.frozen import frozen
from orkeon.grammar.texts import Wording

_BACKUPS = "backups"


@frozen
class Published:
    """What was done, or with `check` what would be. Paths are relative to the team folder."""

    written: tuple[str, ...] = ()
    unchanged: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    # A launcher that the user adapted, and the new one beside it.
    kept: Mapping[str, str] = field(factory=dict)
    # A file that the user edited or added to crew/, and where it went.
    backups: Mapping[str, str] = field(factory=dict)
    # Whether the folder already held a team.
    updated: bool = False

    @property
    def changed(self) -> bool:
        return bool(self.written or self.removed)


def publish(
    folder: Path, files: Mapping[str, bytes], *, check: bool = False, leave_crew: bool = False
) -> Published:
    """Make `folder` hold what `render_team` gave, all or nothing. `check` only says what would change."""
    try:
        if folder.exists() and not folder.is_dir():
            raise _refusal(Wording("folders.is_a_file", folder=folder))
        if check:
            return _plan(folder, files, leave_crew)[0]
        return _update(folder, files, leave_crew) if folder.exists() else _create(folder.resolve(), files)
    except OSError as error:
        raise _refusal(Wording("folders.unwritable", folder=folder, cause=system_fault(error))) from None


def recorded(folder: Path) -> dict[str, Any]:
    """The fields of the folder's forge.json; none when it is absent or damaged."""
    text = (_content(folder / RECORD) or b"{}").decode("utf-8-sig", "replace")
    try:
        return record_fields(text, str(folder / RECORD))
    except OrkeonError as error:
        if error.code != TEAM_UNREADABLE:
            raise
        return {}


def orkeon_path() -> str:
    """The `orkeon` program of this installation."""
    for scheme in (sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user")):
        if found := shutil.which("orkeon", path=sysconfig.get_path("scripts", scheme)):
            return found
    return str(Path(shutil.which("orkeon") or sys.argv[0]).absolute())


def _create(folder: Path, files: Mapping[str, bytes]) -> Published:
    """A new folder is built beside its place, so that it appears whole or not at all."""
    site = folder.with_name(f".{folder.name}{WORK}")
    unlinked(site.parent, site.name)
    try:
        with updating(site):
            if folder.exists():
                return _update(folder, files)
            draft = site / "team"
            shutil.rmtree(draft, ignore_errors=True)
            try:
                published = _update(draft, files)
                draft.rename(folder)
            finally:
                shutil.rmtree(draft, ignore_errors=True)
            return published
    finally:
        with suppress(OSError):
            site.rmdir()


def _update(folder: Path, files: Mapping[str, bytes], leave_crew: bool = False) -> Published:
    with updating(folder):
        published, wanted = _plan(folder, files, leave_crew)
        if published.changed:
            changes: dict[str, bytes | Path | None] = {
                **{backup: folder / path for path, backup in published.backups.items()},
                **dict.fromkeys(_with_emptied(folder, published.removed, wanted)),
                **{path: wanted[path] for path in published.written},
            }
            # A new folder has nothing to lose in a power cut, and may have a thousand files.
            apply(folder, changes, flush=published.updated)
    return published


def _with_emptied(folder: Path, removed: tuple[str, ...], wanted: Mapping[str, bytes]) -> list[str]:
    """The files to remove, then the folders that they leave empty."""
    parents = {parent.as_posix() for path in removed for parent in Path(path).parents[:-1]} - {WORK}
    emptied = [
        parent
        for parent in sorted(parents, reverse=True)
        if set(files_under(folder, parent)) <= set(removed)
        and not any(path.startswith(f"{parent}/") for path in wanted)
    ]
    return [*removed, *emptied]


def _plan(folder: Path, files: Mapping[str, bytes], leave_crew: bool) -> tuple[Published, dict[str, bytes]]:
    """What to do, and the contents by the paths where they belong in this folder."""
    _refuse_obstacles(folder, files)
    known = _fingerprints(folder)
    known |= {_beside(name): known.get(name) for name in LAUNCHERS}

    def is_users(path: str) -> bool:
        content = _content(folder / path)
        return os.path.lexists(folder / path) and not (content and matches(content, known.get(path)))

    adapted = [name for name in LAUNCHERS if name in files and _content(folder / name) != files[name]]
    kept = {name: _beside(name) for name in adapted if is_users(name)}
    wanted = {kept.get(path, path): data for path, data in files.items()}
    if IGNORE_HEADER not in (_content(folder / ".gitignore") or IGNORE_HEADER):
        # It belongs to the project that the team shares its folder with.
        wanted.pop(".gitignore", None)

    written = [path for path, data in wanted.items() if not _holds(folder, path, data)]
    stale = [path for path in known if path not in wanted and path not in files and is_inside(folder, path)]
    # Anything else in crew/ would change what runs; elsewhere, only our own files are removed.
    # What is left of an update that began elsewhere may hold someone's edits, and goes to the backups.
    removed = sorted(
        {path for path in files_under(folder, "crew") if path not in wanted}
        | {path for path in files_under(folder, WORK) if path != LOCK}
        | {path for path in stale if _content(folder / path) and not is_users(path)}
    )
    if leave_crew:
        written = [path for path in written if not path.startswith("crew/")]
        removed = [path for path in removed if not path.startswith("crew/")]
    edited = [path for path in written + removed if not path.endswith("/") and is_users(path)]
    backup = next_backup(folder) if edited else ""
    published = Published(
        written=tuple(written),
        unchanged=tuple(sorted(wanted.keys() - written)),
        removed=tuple(removed),
        kept=kept,
        backups={path: f"{backup}/{path}" for path in edited},
        updated=(folder / RECORD).exists() or (folder / "crew").exists(),
    )
    return published, wanted


def _fingerprints(folder: Path) -> dict[str, Any]:
    """What the last publication wrote. Without a readable record, every file counts as the user's."""
    files = recorded(folder).get("files")
    return files if isinstance(files, dict) else {}


def _refuse_obstacles(folder: Path, files: Mapping[str, bytes]) -> None:
    parents = {path.rpartition("/")[0] for path in files if not path.endswith("/")}
    for parent in sorted(parents):
        if not is_inside(folder, f"{parent or '.'}/file"):
            raise _refusal(Wording("folders.not_plain", path=folder / parent))
    for path in files:
        if not path.endswith("/") and (folder / path).is_dir():
            raise _refusal(Wording("folders.in_the_way", path=folder / path))


def _holds(folder: Path, path: str, data: bytes) -> bool:
    if path.endswith("/"):
        return (folder / path).is_dir()
    runnable = not path.endswith(".sh") or os.access(folder / path, os.X_OK)
    return runnable and _content(folder / path) == data


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def _beside(launcher: str) -> str:
    return launcher.replace(".", ".new.")


def next_backup(folder: Path) -> str:
    taken = (int(path.name) for path in folder.glob(f"{_BACKUPS}/*") if path.name.isdecimal())
    return f"{_BACKUPS}/{max(taken, default=0) + 1}"


def _refusal(message: str) -> OrkeonError:
    return OrkeonError("FORGE-PROMOTE-FAILED", message)
