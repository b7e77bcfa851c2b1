"""Where a team folder keeps its runs, and the lock that lets one run at a time."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from attrs import evolve

from orkeon.driver.links import drop_if_shared, files_under, link_refused, lock_file, unlinked
from orkeon.grammar.errors import Exit, OrkeonError
from orkeon.grammar.json.stored import Format
from orkeon.grammar.texts import Wording

STATE, HISTORY, CASES = ".orkeon", "history", "cases"
RUNS, LAST_RUN, MEMORY = f"{STATE}/runs.log", f"{STATE}/last-run.json", f"{STATE}/memory.json"
OUTBOX, ALERTS = f"{STATE}/outbox", f"{STATE}/alerts.json"
JOURNAL, ANSWERS = f"{STATE}/journal", f"{STATE}/answers"
LAST_LOG, AUDIENCES = f"{STATE}/last-log.json", f"{STATE}/audiences.json"

TEAM_STATE = Format("team state", dict, "RUN-STATE-DAMAGED", newer_code="RUN-STATE-NEWER")
RUN_LINE = evolve(TEAM_STATE, name="line of runs")

STATUS = {
    Exit.OK: "ok",
    Exit.REFUSED: "refused",
    Exit.FAILED: "failed",
    Exit.NOT_CONFORMING: "not-conforming",
    Exit.INTERRUPTED: "interrupted",
}


def last_run(folder: Path) -> dict[str, Any] | None:
    """The last run's `Report`, as JSON."""
    return read_state(folder / LAST_RUN)


def read_state(file: Path) -> dict[str, Any] | None:
    """None when the file is absent, damaged or of a later version."""
    try:
        return TEAM_STATE.migrated(json.loads(file.read_bytes()), str(file))
    except (OSError, ValueError, AttributeError, RecursionError, OrkeonError):
        return None


def state_bytes(state: Mapping[str, Any], form: Format[Any] = TEAM_STATE) -> bytes:
    text = json.dumps(form.stamped(state), ensure_ascii=False)
    return text.encode(errors="backslashreplace") + b"\n"


def require_no_links(folder: Path) -> None:
    """A run reads, writes and deletes freely in its state, so all of that must really be in the folder."""
    unlinked(folder, STATE)
    for path in files_under(folder, STATE):
        if (folder / path).is_symlink() or (folder / path).is_dir():
            raise link_refused(folder / path)
        # Kept replies are appended to, and can be asked for again.
        if path.startswith((JOURNAL, ANSWERS)):
            drop_if_shared(folder / path)


@contextmanager
def exclusive(folder: Path, name: str = "run") -> Iterator[None]:
    """The system releases the lock when its process dies, so none is ever stale."""
    from filelock import FileLock, Timeout

    lock = FileLock(lock_file(folder, f"{STATE}/{name}.lock"), blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise OrkeonError("RUN-BUSY", Wording("preflight.busy", folder=folder)) from None
    try:
        yield
    finally:
        lock.release()
