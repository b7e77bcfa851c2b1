"""Changing where a team lives, what it reads, when it runs and who is told. Its crew is left as it is."""

import shutil
from contextlib import nullcontext
from pathlib import Path

from attrs import evolve

from orkeon.compiler.backends.placement import Placement
from orkeon.compiler.backends.schedule_files import parse_schedule
from orkeon.compiler.backends.team import render_team
from orkeon.compiler.team_record import RECORD, TEAM_UNREADABLE, TeamRecord, read_record, write_record
from orkeon.driver.loading import load
from orkeon.driver.permissions import allow_hosts, allowed_hosts, proven_claims
from orkeon.driver.publish import orkeon_path, publish
from orkeon.driver.transaction import recover
from orkeon.forge.promotion import announce_team, timed
from orkeon.forge.promotion_defaults import check_destinations
from orkeon.forge.reopening import find_session
from orkeon.forge.session.folder import CREW, Session, crew_fingerprint, open_session
from orkeon.forge.session.listing import sessions_folder
from orkeon.forge.store import Store
from orkeon.forge.survey import choose_folder
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.ir import Program
from orkeon.grammar.texts import Wording
from orkeon.runtime.events import Emit
from orkeon.runtime.service.state import exclusive, require_no_links
from orkeon.runtime.settings_layers import load_settings


def place(
    path: Path, to: Path | None, read: Path | None, schedule: str, send: tuple[str, ...], emit: Emit
) -> str:
    folder = path.expanduser().resolve()
    home = to.expanduser().resolve() if to else folder
    if not (folder / RECORD).is_file():
        raise OrkeonError(TEAM_UNREADABLE, Wording("setup.not_a_team", folder=folder))
    recover(folder)
    loaded = load(folder).require()
    team, brief = loaded.record or TeamRecord(), loaded.program.brief
    if schedule not in ("", "none"):
        parse_schedule(schedule)
    if added := [name for name in send if name not in ("none", *team.send)]:
        check_destinations(added, load_settings(), emit)
    workspace = str(choose_folder(read)) if read else team.workspace
    placement = Placement(
        team.slug,
        team.title,
        team.format,
        str(home),
        orkeon_path(),
        date=team.promoted_at,
        id=team.id,
        workspace=_after_move(workspace, folder, home),
        earlier=team,
        accepted_on_sight=team.accepted_on_sight,
        settings=team.settings,
    )
    placement = timed(placement, schedule, send)
    files = _rendered(loaded.program, placement, team, Store(folder).tree(CREW))
    hosts = allowed_hosts(folder, brief.hosts if brief else ()) + proven_claims(folder, team.verdict)
    slug = find_session(folder, team)
    with open_session(slug) if slug else nullcontext() as session:
        if home != folder:
            _move(folder, home)
        published = publish(home, files, leave_crew=True)
        allow_hosts(home, hosts)
        if session:
            _follow(session, folder, home, placement.workspace if read else "")
    announce_team(emit, placement, published, folder)
    return "ready"


def _rendered(
    program: Program, placement: Placement, team: TeamRecord, crew: dict[str, bytes]
) -> dict[str, bytes]:
    """The record keeps what it knew of crew/, so that a hand edit is still known for one."""
    mark = crew_fingerprint(crew)
    was_tried = team.verdict and team.verdict.get("crew", mark) == mark
    files = render_team(program, evolve(placement, verdict=team.verdict if was_tried else None), crew)
    record = read_record(files[RECORD].decode(), RECORD)
    marks = {path: mark for path, mark in record.files.items() if not path.startswith(f"{CREW}/")}
    marks |= {path: mark for path, mark in team.files.items() if path.startswith(f"{CREW}/")}
    return files | {RECORD: write_record(evolve(record, verdict=team.verdict, files=marks))}


def _move(folder: Path, home: Path) -> None:
    is_taken = home.exists() and (not home.is_dir() or any(home.iterdir()))
    if is_taken or home.is_relative_to(folder) or home.is_relative_to(sessions_folder().resolve()):
        raise OrkeonError("FORGE-PROMOTE-FAILED", Wording("setup.folder_taken", folder=home))
    require_no_links(folder)
    # Windows moves no folder that holds an open file, so the lock only shows that no run is at work.
    with exclusive(folder):
        home.parent.mkdir(parents=True, exist_ok=True)
    if home.exists():
        home.rmdir()
    shutil.move(folder, home)


def _after_move(path: str, folder: Path, home: Path) -> str:
    return str(home / Path(path).relative_to(folder)) if path and Path(path).is_relative_to(folder) else path


def _follow(session: Session, folder: Path, home: Path, read: str) -> None:
    """Or its next promotion would write the old paths back. A copy of the team leaves the session alone."""
    record = session.record
    if record.promoted_to == str(folder) or not Path(record.promoted_to).is_dir():
        record.promoted_to = str(home)
        record.read = read or _after_move(record.read, folder, home)
        record.promoted_read = "" if read else _after_move(record.promoted_read, folder, home)
        session.save()
