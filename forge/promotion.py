"""From a ready session to a plain folder."""

import sys
from pathlib import Path

from attrs import evolve

from orkeon.compiler.backends.placement import Placement
from orkeon.compiler.backends.schedule_files import parse_schedule, switch_command
from orkeon.compiler.backends.team import render_team
from orkeon.compiler.team_record import RECORD, TeamRecord, read_record
from orkeon.driver.permissions import allow_hosts, recipe_claims
from orkeon.driver.publish import Published, orkeon_path, publish
from orkeon.driver.scheduling import follow, installed_jobs, standing
from orkeon.driver.sources import read_text
from orkeon.driver.transaction import commit, recover
from orkeon.forge import announce
from orkeon.forge.known_answers import TRIAL_ANSWERS, case_files
from orkeon.forge.promotion_defaults import check_destinations, defaults
from orkeon.forge.session.folder import CREW, VERDICT, Session, crew_fingerprint, open_session
from orkeon.forge.session.machine import TABLE, Trigger
from orkeon.forge.stages.building import load_valid
from orkeon.forge.survey import choose_folder
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.steps import connections_named
from orkeon.grammar.texts import Wording
from orkeon.runtime.connections.access import Connections
from orkeon.runtime.events import Emit, now
from orkeon.runtime.service.request import needs_model
from orkeon.runtime.service.state import ANSWERS
from orkeon.runtime.settings import Settings
from orkeon.runtime.settings_layers import load_settings


def promote(
    slug: str,
    to: Path,
    schedule: str,
    read: Path | None,
    settings_file: Path | None,
    emit: Emit,
    send: tuple[str, ...] = (),
    keep_case: bool = False,
) -> str:
    folder = to.expanduser().resolve()
    if schedule not in ("", "none"):
        parse_schedule(schedule)
    with open_session(slug) as session:
        record = session.record
        announce.started(emit, session, resumed=True)
        if (record.state, Trigger.PROMOTE) not in TABLE:
            message = Wording("setup.not_ready", slug=slug, state=record.state)
            raise OrkeonError("FORGE-INVALID-STATE", message)
        earlier = _earlier_team(folder, session)
        loaded, crew_files, verdict = load_valid(session, emit), session.tree(CREW), session.verdict()
        if session.has(VERDICT) and not verdict:
            emit("warning", message=Wording("setup.verdict_dropped"))
        settings = load_settings(settings_file or record.promoted_settings or None)
        if not (folder / RECORD).exists():
            schedule, send = defaults(session.brief(), schedule, send, settings.destinations, emit)
        if send and send != ("none",):
            check_destinations(send, settings, emit)
        live = str(choose_folder(read)) if read else record.promoted_read
        workspace = live or record.read
        placement = Placement(
            record.slug,
            record.title,
            record.format,
            str(folder),
            orkeon_path(),
            date=now(),
            id=record.id,
            # A team's own input/ moves with it.
            workspace="" if workspace == str(Path(record.promoted_to, "input")) else workspace,
            verdict=verdict,
            earlier=earlier,
            accepted_on_sight=bool(verdict and not verdict.get("passing")),
            settings=str(settings_file.resolve()) if settings_file else record.promoted_settings,
        )
        placement = timed(placement, schedule, send)
        files = render_team(loaded.program, placement, crew_files)
        case = case_files(session, verdict, folder) if keep_case else {}
        # To change only when the team runs or who hears of it is no reason to undo hand edits.
        same_crew = earlier.id == record.id and crew_fingerprint(crew_files) == record.promoted_crew
        leave_crew = same_crew and bool(schedule or send) and (folder / CREW).is_dir()
        if placement.schedule and loaded.runnable and needs_model(loaded.runnable):
            _warn_of_schedule(settings, emit)
        sources = connections_named(loaded.runnable) if loaded.runnable else ()
        if placement.schedule:
            _warn_of_sources(sources, settings, emit)
        # The id is stored first: it is how the folder is recognised if the process dies in between.
        session.save()
        published = publish(folder, files, leave_crew=leave_crew)
        answers = {f"{ANSWERS}/{name}": data for name, data in session.tree(TRIAL_ANSWERS).items()}
        if kept := {**case, **{name: data for name, data in answers.items() if not (folder / name).exists()}}:
            commit(folder, kept)
        allow_hosts(folder, (*session.brief().hosts, *sources, *recipe_claims(verdict)))
        with session.moving(Trigger.PROMOTE) as record:
            record.promoted_to, record.promoted_read = str(folder), live
            record.promoted_settings = placement.settings
            record.promoted_crew = crew_fingerprint(crew_files)
    announce_team(emit, placement, published, folder)
    return "ready"


def timed(placement: Placement, schedule: str, send: tuple[str, ...]) -> Placement:
    """What is not given stays as the team had it, and `none` removes it."""
    earlier = placement.earlier or TeamRecord()
    return evolve(
        placement,
        schedule="" if schedule == "none" else schedule or earlier.schedule,
        send=() if send == ("none",) else tuple(dict.fromkeys(send)) or earlier.send,
    )


def announce_team(emit: Emit, placement: Placement, published: Published, former: Path) -> None:
    """`former` is where the team was, which is where a schedule that is on still points."""
    folder, is_off = Path(placement.folder), bool(placement.schedule)
    if placement.earlier and placement.earlier.schedule:
        try:
            if (former, placement.earlier.schedule) != (folder, placement.schedule):
                follow(placement, str(former))
        except OrkeonError as error:
            emit("warning", code=error.code, message=error.message)
        is_off = is_off and standing(placement, installed_jobs()) != "on"
    emit(
        "promoted",
        path=str(folder),
        launcher=str(folder / ("run.cmd" if sys.platform == "win32" else "run.sh")),
        updated=published.updated,
        schedule=str(folder / "schedule") if placement.schedule else None,
        install=switch_command(placement, "--on", sys.platform) if is_off else None,
        remove=switch_command(placement, "--off", sys.platform) if is_off else None,
        send=list(placement.send) or None,
        kept=dict(published.kept),
        backups=dict(published.backups),
        removed=list(published.removed),
    )


def _earlier_team(folder: Path, session: Session) -> TeamRecord:
    """What an earlier promotion of this session left in the folder. Anyone else's files are refused."""
    if folder.is_relative_to(session.folder.parent.resolve()):
        raise OrkeonError("FORGE-PROMOTE-FAILED", Wording("setup.among_sessions", folder=folder))
    recover(folder)
    if not folder.is_dir() or not any(folder.iterdir()):
        return TeamRecord()
    file = folder / RECORD
    team = read_record(read_text(file), str(file)) if file.is_file() else TeamRecord()
    if team.id == session.record.id or (not team.id and str(folder) == session.record.promoted_to):
        return team
    raise OrkeonError("FORGE-PROMOTE-FAILED", Wording("setup.other_team", folder=folder))


def _warn_of_sources(sources: tuple[str, ...], settings: Settings, emit: Emit) -> None:
    for source in sources:
        if Connections.of(settings).secret(source).only_in_environment:
            message = Wording("setup.secret_in_shell", source=source)
            emit("warning", code="SETTINGS-SHELL-ONLY", message=message)


def _warn_of_schedule(settings: Settings, emit: Emit) -> None:
    if settings.key_only_in_environment:
        message = Wording("setup.key_in_shell")
        emit("warning", code="SETTINGS-SHELL-ONLY", message=message)
    if settings.path is None:
        emit(
            "warning",
            code="SETTINGS-SHELL-ONLY",
            message=Wording("setup.no_scheduled_model"),
        )
