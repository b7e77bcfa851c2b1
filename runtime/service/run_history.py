"""A team's past runs, and whether its schedule is being kept. Nothing here writes."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from attrs import asdict, field

from orkeon.compiler.backends.schedule_files import DAYS, Schedule, parse_schedule
from orkeon.compiler.team_record import RECORD, TeamRecord, read_record
from orkeon.driver.links import files_under, is_inside
from orkeon.driver.sources import read_text
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.frozen import frozen
from orkeon.grammar.texts import Wording, wording_from_json, wording_to_json
from orkeon.runtime.service.state import RUN_LINE, RUNS

# A run is logged when it ends, and may take this long.
_GRACE = timedelta(hours=1)


@frozen
class PastRun:
    time: datetime
    status: str
    exit_code: int
    message: str = ""
    nothing_new: bool = False
    # How many rows were new, changed and gone. Empty for a team that remembers nothing.
    news: Mapping[str, int] = field(factory=dict)
    unverified: bool = False
    tokens: int = 0
    sent: tuple[str, ...] = ()
    # The copies of its result that are still there.
    result: tuple[Path, ...] = ()
    # The destinations for which its message is still in the outbox.
    waiting: tuple[str, ...] = ()
    # That of the error which stopped it.
    code: str = ""

    def to_json(self) -> dict[str, Any]:
        fields = asdict(self) | {
            "time": self.time.isoformat().replace("+00:00", "Z"),
            "result": [str(file) for file in self.result],
        }
        if wording := wording_to_json(self.message):
            fields["wording"] = wording
        return {name[0] + name.title().replace("_", "")[1:]: value for name, value in fields.items()}


def team_record(team: Path) -> TeamRecord:
    if (team / RECORD).is_file():
        return read_record(read_text(team / RECORD), str(team / RECORD))
    if (team / "crew").is_dir():
        return TeamRecord()
    raise OrkeonError("FORGE-TEAM-UNREADABLE", Wording("run.not_a_team", folder=team))


def past_runs(team: Path) -> list[PastRun]:
    """Oldest first. A line that a crash cut short is passed over."""
    return sorted(_runs(team), key=lambda run: run.time)


def missed_run(team: Path, record: TeamRecord, runs: list[PastRun], now: datetime) -> datetime | None:
    """The latest time, in local time like `now`, at which the team should have run and did not."""
    if not record.schedule:
        return None
    due = _last_due(parse_schedule(record.schedule), now - _GRACE)
    last = runs[-1].time.timestamp() if runs else (team / RECORD).stat().st_mtime
    return due if last < due.timestamp() else None


def _last_due(schedule: Schedule, before: datetime) -> datetime:
    if schedule.hour is None:
        return before.replace(minute=0, second=0, microsecond=0)
    due = before.replace(hour=schedule.hour, minute=schedule.minute, second=0, microsecond=0)
    while due > before or (schedule.days and DAYS[due.weekday()] not in schedule.days):
        due -= timedelta(days=1)
    return due


def _runs(team: Path) -> Iterator[PastRun]:
    for text in (team / RUNS).read_bytes().splitlines() if (team / RUNS).is_file() else ():
        try:
            line = RUN_LINE.migrated(json.loads(text), str(team / RUNS))
            run = _run(team, line)
            if "process" not in line or not _is_going_on(int(line["process"]), run.time):
                yield run
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            continue
        except OrkeonError as error:
            if error.code != RUN_LINE.code:
                raise


def _is_going_on(process: int, started: datetime) -> bool:
    """A process that began later only has the same number."""
    import psutil

    with suppress(psutil.Error):
        found = psutil.Process(process)
        return bool(found.status() != psutil.STATUS_ZOMBIE and found.create_time() < started.timestamp() + 2)
    return False


def _run(team: Path, line: Mapping[str, Any]) -> PastRun:
    kept = line.get("history", "")
    return PastRun(
        datetime.fromisoformat(line["time"]).astimezone(UTC),
        str(line["status"]),
        int(line["exitCode"]),
        wording_from_json(str(line.get("message", "")), line.get("wording")),
        bool(line.get("nothingNew")),
        {str(kind): int(count) for kind, count in line.get("news", {}).items()},
        bool(line.get("unverified")),
        int(line.get("tokens", 0)),
        tuple(map(str, line.get("sent", ()))),
        tuple(team / path for path in files_under(team, kept)) if is_inside(team, kept) else (),
        tuple(map(str, line.get("waiting", ()))),
        str(line.get("code", "")),
    )
