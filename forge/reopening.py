"""From a team's folder back to a session."""

from contextlib import suppress
from pathlib import Path

from attrs import evolve

from orkeon.compiler.team_record import TeamRecord
from orkeon.driver.loading import Loaded, load
from orkeon.driver.permissions import allowed_hosts, proven_claims, recipe_claims
from orkeon.driver.transaction import recover
from orkeon.forge import announce
from orkeon.forge.session.folder import (
    BLUEPRINT,
    COMMON_CREW,
    CREW,
    FEEDBACK,
    SESSION,
    SET_ASIDE,
    VERDICT,
    Session,
    create_session,
    crew_fingerprint,
    open_session,
    program_files,
    title_of,
)
from orkeon.forge.session.hand_edits import Files, merged
from orkeon.forge.session.listing import session_folders
from orkeon.forge.session.machine import RESTING, State
from orkeon.forge.session.session_record import Record
from orkeon.forge.session.trials import return_to_pause
from orkeon.forge.stages.interview.other_inputs import implied_by
from orkeon.forge.starting import point_at
from orkeon.forge.store import Changes, Store, replacing, stamped
from orkeon.forge.survey import is_too_wide
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.ir import Brief, Crew, Criterion, Program
from orkeon.grammar.languages import language_of
from orkeon.grammar.steps import connections_named, is_connection
from orkeon.grammar.texts import Wording
from orkeon.runtime.connections.access import not_allowed
from orkeon.runtime.events import Emit
from orkeon.runtime.grading.binding import bind


def reopen(path: Path, read: Path | None, emit: Emit) -> str:
    loaded, crew = _load_team(path.expanduser().resolve())
    folder = (loaded.team or loaded.crew_folder or path).resolve()
    team, files = loaded.record or TeamRecord(), _crew_files(loaded, crew)
    # Promoting it again would make someone else's confirmation the user's own.
    if proven_claims(folder, team.verdict) != recipe_claims(team.verdict):
        team = evolve(team, verdict=None)
    found = find_session(folder, team)
    brief = loaded.program.brief or derived_brief(crew)
    brief = evolve(brief, hosts=allowed_hosts(folder, brief.hosts))
    # A session may read whatever its crew or its brief names.
    named = [*connections_named(crew), *filter(is_connection, brief.files)]
    unsaid = set(named) - set(allowed_hosts(folder, named))
    if foreign := unsaid.intersection(connections_named(crew)):
        raise not_allowed(min(foreign))
    brief = evolve(brief, files=tuple(name for name in brief.files if name not in unsaid))
    slug = found or create_session(_record(folder, team, brief, loaded), program_files(Program(brief)))

    with open_session(slug) as session:
        record, mark = session.record, crew_fingerprint(files)
        taken_in = mark not in (record.promoted_crew, crew_fingerprint(session.tree(CREW)))
        if record.read == str(Path(record.promoted_to, "input")):
            record.read = str(folder / "input")
        if read or record.read:
            point_at(session, read, emit)
        common = _common_crew(session)
        record.promoted_to, record.promoted_crew = str(folder), mark
        if not found and team.verdict and team.verdict.get("crew") == mark:
            record.state, record.status = State.PROMOTED, State.PROMOTED.value
            session.save({**_crew_changes(files, files, crew), VERDICT: stamped(team.verdict)})
        elif taken_in:
            _take_in(session, common, files, loaded, emit)
        elif record.state in RESTING and not session.verdict():
            return_to_pause(session)
        else:
            session.save()
        announce.started(emit, session, resumed=bool(found))
        emit(
            "team.reopened",
            slug=slug,
            dir=str(session.folder),
            path=str(folder),
            state=session.record.state.lower(),
            rebuilt=not found,
            brief=None if found else "recorded" if loaded.program.brief else "derived",
            edited=bool(found and taken_in),
        )
    return "paused"


def _common_crew(session: Session) -> Files | None:
    """The crew that the session and the team last shared, if the session still has it."""
    trees = (session.tree(name) for name in (CREW, COMMON_CREW))
    return next((tree for tree in trees if crew_fingerprint(tree) == session.record.promoted_crew), None)


def _take_in(session: Session, common: Files | None, theirs: Files, loaded: Loaded, emit: Emit) -> None:
    """The team's hand edits, on top of whatever the session changed since they last shared a crew."""
    record, ours = session.record, session.tree(CREW)
    files, clashes = merged(
        ours if common is None or record.format != loaded.format else common, ours, theirs
    )
    if clashes:
        emit(
            "warning",
            message=Wording("forge.edits_clash", files=", ".join(clashes), kept=SET_ASIDE),
        )
    record.format = loaded.format
    in_hand = {SET_ASIDE: session.content(BLUEPRINT)} if session.has(BLUEPRINT) else {}
    changes = _crew_changes(files, theirs, loaded.program.crew)
    return_to_pause(session, {**in_hand, **changes, FEEDBACK: None})


def _crew_changes(files: Files, teams: Files, plan: Crew | None) -> Changes:
    # blueprint.json holds what crew/ has no key for, and the session's own is newer if it has edits.
    notes = program_files(Program(crew=plan)) if files == teams else {}
    return {**replacing(CREW, files), **replacing(COMMON_CREW, teams), **notes}


def derived_brief(crew: Crew) -> Brief:
    criteria = [Criterion("A1", crew.goal)]
    criteria += [Criterion(f"A{n}", task.expected_output, "should") for n, task in enumerate(crew.tasks, 2)]
    brief = evolve(implied_by(crew), acceptance=tuple(criteria), language=language_of(crew.goal, "en"))
    return bind(brief, {})


def _load_team(folder: Path) -> tuple[Loaded, Crew]:
    try:
        if not folder.is_dir():
            raise OrkeonError("", Wording("folders.not_a_folder", folder=folder))
        recover(folder)
        loaded = load(folder).require()
    except OrkeonError as error:
        code = (
            error.code
            if error.code in ("FORGE-FORMAT-NEWER", "FORGE-ESBUILD-MISSING")
            else "FORGE-TEAM-UNREADABLE"
        )
        raise OrkeonError(code, error.message) from None
    if loaded.program.crew is None or loaded.crew_folder is None:
        raise OrkeonError("FORGE-TEAM-UNREADABLE", Wording("folders.holds_no_crew", folder=folder))
    return loaded, loaded.program.crew


def _crew_files(loaded: Loaded, crew: Crew) -> Files:
    """A crew/ folder whole; from any other folder, only the crew's own files."""
    assert loaded.crew_folder is not None
    folder = loaded.crew_folder.resolve()
    schemas = (task.deliverable.schema_path.removeprefix("/crew/") for task in crew.tasks if task.deliverable)
    paths = (
        [*folder.rglob("*")]
        if folder.name == CREW
        else [*map(Path, loaded.sources), *map(folder.joinpath, schemas)]
    )
    inside = (
        path for path in map(Path.absolute, paths) if path.is_file() and path.resolve().is_relative_to(folder)
    )
    return {path.resolve().relative_to(folder).as_posix(): path.read_bytes() for path in sorted(inside)}


def find_session(folder: Path, team: TeamRecord) -> str:
    for candidate in session_folders():
        with suppress(OrkeonError, OSError):
            stored = Store(candidate).json(SESSION)
            if stored.get("id") == team.id if team.id else stored.get("promotedTo") == str(folder):
                return candidate.name
    return ""


def _record(folder: Path, team: TeamRecord, brief: Brief, loaded: Loaded) -> Record:
    read = Path(team.workspace or folder / "input")
    record = Record(
        slug=team.slug or folder.name,
        title=team.title or title_of(brief.goal),
        format=loaded.format,
        state=State.BRIEF,
        need=brief.goal,
        language=brief.language,
        read=str(read) if (team.workspace or read.is_dir()) and not is_too_wide(read.resolve()) else "",
        promoted_to=str(folder),
    )
    return evolve(record, id=team.id) if team.id else record
