"""Writing what a run leaves behind. Deliverables, history, memory and log change together or not at all."""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path

from orkeon.driver.files import write_atomic
from orkeon.driver.links import unlinked
from orkeon.driver.transaction import apply, commit, updating
from orkeon.grammar.errors import Exit, OrkeonError, system_cause
from orkeon.grammar.texts import Wording
from orkeon.runtime.engine.log import RunLog
from orkeon.runtime.service.run_report import Report
from orkeon.runtime.service.state import (
    HISTORY,
    LAST_LOG,
    LAST_RUN,
    RUN_LINE,
    RUNS,
    STATUS,
    state_bytes,
)

_LOGGED = (
    "id",
    "time",
    "status",
    "exitCode",
    "code",
    "message",
    "wording",
    "tokens",
    "nothingNew",
    "news",
    "unverified",
    "sent",
    "waiting",
)

# By absolute path, since any of these folders may be a disk of its own.
Files = dict[str, bytes | None]


def keep(report: Report) -> None:
    """Only a run with status 0 replaces the deliverables. Any other result is put where it can be read."""
    run = report.outcome.run if report.outcome else None
    results, places = (run.deliverables, run.places) if run else ({}, {})
    good = report.status is Exit.OK
    report.deliverables = {path: places[path] for path in results} if good else {}
    report.rejected, report.history = {}, None
    try:
        if report.team:
            files: Files = {str(real): results[path] for path, real in report.deliverables.items()}
            files |= _dated_copy(report, report.team, results)
            if good and report.memory and report.request:
                from orkeon.runtime.service.audiences import noted

                state = noted(report.team, report.memory_file, report.request)
                state[report.memory_file] = report.memory
                files |= {str(unlinked(report.team, path)): data for path, data in state.items()}
            if run:
                files[str(unlinked(report.team, LAST_LOG))] = _log_bytes(run.log)
            log_run(report, files)
        elif results:
            report.rejected = {} if good else {path: rejected_name(places[path]) for path in results}
            files = delivery({places[path]: data for path, data in results.items()}, good)
            assert report.request is not None
            outputs = (mount.folder.resolve() for mount in report.request.mounts if mount.writable)
            commit(next(folder for folder in outputs if places[min(results)].is_relative_to(folder)), files)
    except OSError as error:
        report.deliverables, report.rejected, report.history = {}, {}, None
        place = error.filename2 or (
            Path(error.filename).parent if error.filename else Wording("folders.result")
        )
        message = Wording("folders.result_unwritable", place=place, cause=system_cause(error))
        raise OrkeonError("OUTPUT-UNWRITABLE", message, Exit.FAILED) from None


def _log_bytes(log: RunLog) -> bytes:
    from orkeon.runtime.engine.saving import log_to_json

    return json.dumps(log_to_json(log)).encode()


def delivery(results: Mapping[Path, bytes], good: bool) -> Files:
    """Where there is no history, a rejected result lies beside the last good one until the next."""
    if not good:
        return {str(rejected_name(real)): data for real, data in results.items()}
    stale: Files = {str(old): None for old in map(rejected_name, results) if old.is_file()}
    return stale | {str(real): data for real, data in results.items()}


def rejected_name(real: Path) -> Path:
    return real.with_name(f"{real.stem}.orkeon-rejected{real.suffix}")


def log_start(report: Report) -> None:
    """The line that stays if the run is killed. Any other ending replaces it."""
    assert report.team is not None
    ending = {"status": STATUS[Exit.INTERRUPTED], "exitCode": int(Exit.INTERRUPTED)}
    line = state_bytes({"id": report.id, "time": report.time, **ending, "process": os.getpid()}, RUN_LINE)
    log = unlinked(report.team, RUNS)
    # A folder that cannot be written is reported when the run ends.
    with suppress(OSError), updating(report.team):
        lines = log.read_bytes().splitlines() if log.is_file() else []
        write_atomic(log, b"".join(old + b"\n" for old in lines) + line)


def log_run(report: Report, files: Files | None = None) -> None:
    """Log the run along with its changes and `files`. Logging it again replaces its line."""
    team, fields = report.team, report.to_json()
    assert team is not None
    line = {name: fields[name] for name in _LOGGED if name in fields}
    if report.history:
        # From the team folder, which may move.
        line["history"] = report.history.relative_to(team).as_posix()
    log, files = unlinked(team, RUNS), dict(files or {})
    files |= {str(unlinked(team, path)): data for path, data in report.changes.items()}
    with updating(team):
        lines = log.read_bytes().splitlines() if log.is_file() else []
        earlier = b"".join(old + b"\n" for old in lines if f'"id": "{report.id}"'.encode() not in old)
        files[str(log)] = earlier + state_bytes(line, RUN_LINE)
        # A run that the lock turned away must not hide the result of the one that holds it.
        if report.code != "RUN-BUSY":
            files[str(unlinked(team, LAST_RUN))] = state_bytes(fields)
        apply(team, files)
    report.changes = {}


def log_sent(team: Path, run: str, destination: str, entry: str) -> None:
    """Take an entry out of the outbox, and note on its run's line that it went."""

    def with_sent(text: bytes) -> bytes:
        with suppress(ValueError, TypeError, AttributeError):
            if f'"id": "{run}"'.encode() in text:
                line = json.loads(text)
                line["sent"] = list(dict.fromkeys([*line.get("sent", ()), destination]))
                line["waiting"] = [name for name in line.get("waiting", ()) if name != destination]
                return state_bytes(line, RUN_LINE)
        return text + b"\n"

    log = unlinked(team, RUNS)
    with updating(team):
        lines = log.read_bytes().splitlines() if log.is_file() else []
        apply(team, {entry: None, RUNS: b"".join(map(with_sent, lines))})


def _dated_copy(report: Report, team: Path, results: Mapping[str, bytes]) -> Files:
    good = report.status is Exit.OK
    if not results and report.outcome and report.status in (Exit.OK, Exit.NOT_CONFORMING):
        log = report.outcome.run.log
        results = {} if log.nothing_new else {"/output.md": log.output.encode(errors="replace")}
    if not results:
        return {}
    home = unlinked(team, HISTORY if good else f"{HISTORY}/rejected")
    stamp = report.time.replace(":", "-")
    names = (stamp if number == 1 else f"{stamp}-{number}" for number in count(1))
    folder = next(home / name for name in names if not ((home / name).exists() or (home / name).is_symlink()))
    copies = {path: folder / path.lstrip("/") for path in results}
    report.history, report.rejected = folder, {} if good else copies
    return {str(copy): results[path] for path, copy in copies.items()}
