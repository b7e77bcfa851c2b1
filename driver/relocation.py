"""Bringing schedule/ up to date in a team folder that was moved, or came from someone else."""

import os
from pathlib import Path

from orkeon.compiler.backends.placement import Placement
from orkeon.compiler.backends.schedule_files import render_schedule
from orkeon.compiler.backends.team import refuse_unfit
from orkeon.compiler.fingerprint import matches
from orkeon.compiler.team_record import RECORD, TEAM_UNREADABLE, TeamRecord, read_record
from orkeon.driver.publish import next_backup
from orkeon.driver.sources import read_text
from orkeon.driver.transaction import commit
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.texts import Wording

_CRON = "schedule/cron.txt"


def placement_of(team: Path) -> Placement:
    """As much as its schedule needs. A folder that is gone has only its path."""
    record = _record(team)
    folder = os.path.abspath(team)  # noqa: PTH100 (links are kept: they may be what lasts)
    return Placement(
        record.slug,
        record.title,
        record.format,
        folder,
        "",
        date=record.promoted_at,
        schedule=record.schedule,
    )


def relocate_schedule(team: Path) -> dict[str, str]:
    """Gives the backups of files that may hold edits. In a team that has not moved, edits stay."""
    if not (team / RECORD).is_file():
        raise OrkeonError(TEAM_UNREADABLE, Wording("setup.not_a_team", folder=team))
    record, placement = _record(team), placement_of(team)
    if not record.schedule:
        message = Wording("folders.no_schedule", folder=team)
        raise OrkeonError("FORGE-SCHEDULE-INVALID", message)
    refuse_unfit(placement)
    wanted = {f"schedule/{name}": data for name, data in render_schedule(placement).items()}
    present = {path: (team / path).read_bytes() for path in wanted if (team / path).is_file()}
    # The line's command, whose five times the user may have edited, tells where the team was.
    has_moved = wanted[_CRON].split(b" ", 5)[5].strip() not in present.get(_CRON, b"")
    stale = [path for path in wanted if path not in present or (has_moved and present[path] != wanted[path])]
    edited = [
        path for path in stale if path in present and not matches(present[path], record.files.get(path))
    ]
    backups = {path: f"{next_backup(team)}/{path}" for path in edited}
    if stale:
        saved = {backup: present[path] for path, backup in backups.items()}
        commit(team, saved | {path: wanted[path] for path in stale})
    return backups


def _record(team: Path) -> TeamRecord:
    file = team / RECORD
    return read_record(read_text(file), str(file)) if file.is_file() else TeamRecord()
