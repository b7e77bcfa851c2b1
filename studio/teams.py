"""A team's folder as the page shows it."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from orkeon.compiler.backends.launchers import LAUNCHERS
from orkeon.compiler.backends.placement import folder_of
from orkeon.compiler.backends.team import team_roots
from orkeon.compiler.fingerprint import matches
from orkeon.compiler.team_record import RECORD, TeamRecord
from orkeon.driver.loading import load
from orkeon.driver.permissions import allowed_hosts
from orkeon.driver.relocation import placement_of
from orkeon.driver.schedulers import Job
from orkeon.driver.scheduling import installed_jobs, standing
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.frozen import frozen
from orkeon.grammar.ir import Brief, Crew
from orkeon.grammar.paths import WORKSPACE
from orkeon.grammar.steps import connections_named
from orkeon.runtime.sandbox.mounts import Mount
from orkeon.runtime.service.run_history import PastRun, missed_run, past_runs, team_record
from orkeon.runtime.service.state import last_run
from orkeon.studio.cards import plan_view
from orkeon.studio.deliverables import inside
from orkeon.studio.live import Live
from orkeon.studio.messages import Fault
from orkeon.studio.offers import Offers
from orkeon.studio.results import result_view

_MOST_RUNS = 100


@frozen
class Team:
    folder: Path
    record: TeamRecord
    brief: Brief | None
    crew: Crew

    def mounts(self) -> list[Mount]:
        """Those of its launchers. A link among its own folders is left for the run to refuse."""
        workspace = self.folder / (self.record.workspace or folder_of(WORKSPACE))
        return [
            Mount(workspace.resolve(), root, writable=False)
            if root == WORKSPACE
            else Mount(self.folder / folder_of(root), root, writable=rights == "rw")
            for root, rights in team_roots(self.brief, self.crew).items()
        ]

    def has_foreign_launcher(self) -> bool:
        """A schedule runs the launcher, which may have been edited or may name someone else's settings."""
        launchers = [self.folder / name for name in LAUNCHERS]
        is_ours = (matches(file.read_bytes(), self.record.files.get(file.name)) for file in launchers)
        return bool(self.record.settings) or not all(is_ours)


def open_team(folder: Path) -> Team:
    loaded = load(folder).require()
    if loaded.program.crew is None or not folder.is_dir():
        raise OrkeonError("FORGE-TEAM-UNREADABLE", f"{folder} holds no crew; choose a team's folder")
    home = (loaded.team or folder).resolve()
    return Team(home, loaded.record or TeamRecord(), loaded.program.brief, loaded.program.crew)


def team_row(folder: Path, jobs: Callable[[], list[Job]] | None) -> dict[str, Any]:
    """A damaged team is still listed; its own page says what is wrong. `jobs` asks the scheduler."""
    row: dict[str, Any] = {"path": str(folder), "title": folder.name, "send": ()}
    with suppress(OrkeonError, OSError):
        record, last = team_record(folder), last_run(folder) or {}
        row |= {name: last.get(name) for name in ("status", "time", "nothingNew", "unverified")}
        row |= {"title": record.title or folder.name, "schedule": record.schedule, "send": record.send}
        row |= {"read": record.workspace, "placeable": (folder / RECORD).is_file()}
        if jobs:
            row["standing"] = standing(placement_of(folder), jobs())
    return row


def team_view(team: Team, live: Live, offers: Offers, language: str) -> dict[str, Any]:
    runs, brief, mounts = past_runs(team.folder), team.brief or Brief(""), team.mounts()
    good = [number for number, run in enumerate(runs) if run.status == "ok" and run.result]
    # The last good result stays within reach, however many quiet or failed days have followed it.
    listed = sorted({*range(len(runs))[-_MOST_RUNS:], *good[-1:]}, reverse=True)
    due = missed_run(team.folder, team.record, runs, datetime.now())
    view = {
        **team_row(team.folder, None if live.busy else installed_jobs),
        **plan_view(team.crew, brief.language or "en", language),
        "live": live.view(),
        "mounts": [{"folder": str(mount.folder), "writable": mount.writable} for mount in mounts],
        "folderGone": any(not (m.folder.is_dir() or m.folder.is_relative_to(team.folder)) for m in mounts),
        "sources": connections_named(team.crew),
        "hosts": allowed_hosts(team.folder, brief.hosts),
        "variables": {item.name: "" for item in brief.inputs} | brief.sample,
        "runs": [_run_row(runs[number]) | {"number": number} for number in listed],
        "lastGood": good[-1] if good else None,
        "overdue": due and due.isoformat(),
    }
    if not runs and live.report:
        view["result"] = result_view(live.report, _delivered(team, live.report), offers)
    return view


def run_view(folder: Path, number: int, offers: Offers) -> dict[str, Any]:
    """From the run's dated copy, which later runs and edits to the deliverable leave alone."""
    runs, last = past_runs(folder), last_run(folder) or {}
    if number not in range(len(runs)):
        raise OrkeonError("STUDIO-BAD-REQUEST", "the team has no such run")
    run = runs[number]
    # Only the last run's checks are kept.
    checked = {name: last.get(name) for name in ("verdict", "fingerprints")} if run is runs[-1] else {}
    return result_view(checked | {"tokens": run.tokens}, inside([folder], run.result), offers)


def _run_row(run: PastRun) -> dict[str, Any]:
    has_failed = run.code or run.status in ("failed", "refused")
    return run.to_json() | {"error": Fault(run.code, run.message) if has_failed else None}


def _delivered(team: Team, report: dict[str, Any]) -> list[Path]:
    """A bare crew keeps no history, so its child's report says what it wrote."""
    return inside(
        [team.folder], map(Path, {**report.get("deliverables", {}), **report.get("rejected", {})}.values())
    )
