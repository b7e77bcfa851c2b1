"""Starting a session, and taking one up again."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from attrs import evolve, field

from orkeon.driver import script
from orkeon.driver.loading import load
from orkeon.driver.user_language import locale_language
from orkeon.forge import announce
from orkeon.forge.cycle import drive
from orkeon.forge.session.folder import (
    BRIEF,
    CREW,
    LAST_RUN,
    VERDICT,
    Session,
    create_session,
    open_session,
    program_files,
    title_of,
)
from orkeon.forge.session.machine import RESTING, State, Trigger
from orkeon.forge.session.session_record import ACTIVE, Budget, Record
from orkeon.forge.session.trials import cancel_retry, restore
from orkeon.forge.stage_context import ForgeContext, Models
from orkeon.forge.stages.amending import amend
from orkeon.forge.stages.arbitration import arbitrate
from orkeon.forge.stages.building import load_valid
from orkeon.forge.stages.editing import edit
from orkeon.forge.survey import choose_folder
from orkeon.forge.user import Change, User
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.frozen import frozen
from orkeon.grammar.ir import CrewFormat, Program
from orkeon.grammar.languages import language_of
from orkeon.grammar.texts import Wording
from orkeon.runtime.events import Emit

MAX_NEED_CHARACTERS = 10_000


@frozen
class Options:
    auto: bool = False
    dry: bool = False
    read: Path | None = None
    max_iterations: int | None = None
    max_tokens: int | None = None
    max_seconds: int | None = None
    variables: Mapping[str, str] = field(factory=dict)

    def limit(self, budget: Budget) -> Budget:
        limits: dict[str, Any] = {
            "max_iterations": self.max_iterations,
            "max_tokens": self.max_tokens,
            "max_wall_seconds": self.max_seconds,
        }
        return evolve(budget, **{name: value for name, value in limits.items() if value is not None})


def start(
    need: str,
    brief: Path | None,
    blueprint: Path | None,
    crew_format: CrewFormat,
    options: Options,
    models: Models,
    user: User,
) -> str:
    """Everything that can be refused is refused before a session exists."""
    emit, given = models.emit, _given(brief, blueprint)
    goal = next((part.goal for part in (given.brief, given.crew) if part), "")
    need = need.strip() or goal
    if (options.auto and not need) or len(need) > MAX_NEED_CHARACTERS:
        raise OrkeonError("FORGE-BRIEF-INCOMPLETE", Wording("sessions.no_need", limit=MAX_NEED_CHARACTERS))
    if not (given.brief and given.crew and (options.dry or not given.crew.agents)):
        models.connect()
    folder = choose_folder(options.read)
    if crew_format == "script" and (missing := script.missing()):
        emit("warning", code="FORGE-ESBUILD-MISSING", message=Wording("sessions.using_yaml", cause=missing))
        crew_format = "yaml"
    record = Record(
        slug=need,
        state=State.BRIEF,
        title=title_of(need),
        format=crew_format,
        budget=options.limit(Budget()),
        need=need,
        language=(given.brief and given.brief.language) or language_of(need, locale_language()),
        read=str(folder),
    )
    with open_session(create_session(record, program_files(given))) as session:
        announce.started(emit, session, resumed=False)
        return drive(ForgeContext(session, models, user, emit, options.auto, options.dry, options.variables))


def resume(
    slug: str, options: Options, models: Models, user: User, *, edits: bool = False, trial: int = 0
) -> str:
    """`trial` is the number of an earlier trial to go back to."""
    with open_session(slug) as session:
        record = session.record
        if record.format == "script" and (missing := script.missing()):
            raise OrkeonError("FORGE-ESBUILD-MISSING", missing)
        record.budget = options.limit(record.budget)
        if record.state not in RESTING:
            record.status, record.error = ACTIVE, ""
        point_at(session, options.read, models.emit)
        if record.state is State.FAILED:
            session.move(Trigger.RESTARTED)
        if not options.auto:
            cancel_retry(session)
        if trial:
            restore(session, trial)
        announce.started(models.emit, session, resumed=True)
        forge = ForgeContext(session, models, user, models.emit, options.auto, options.dry, options.variables)
        _recall(forge)
        return drive(forge, partial(_take_up, edits=edits))


def point_at(session: Session, folder: Path | None, emit: Emit) -> None:
    """Its trials and its team read `folder` from now on. Without one, say so if the old one is gone."""
    record = session.record
    if folder:
        record.read, record.promoted_read = str(choose_folder(folder)), ""
    elif not record.read:
        record.read = str(choose_folder(None))
    elif not session.workspace.is_dir():
        message = Wording("forge.folder_gone", folder=record.read, slug=record.slug)
        emit("warning", code="FORGE-READ-REFUSED", message=message)
    session.save()


def adopt(slug: str, emit: Emit) -> str:
    with open_session(slug) as session:
        announce.started(emit, session, resumed=True)
        if session.record.state is State.PROMOTED:
            return "ready"
        if session.record.state is not State.TEST:
            message = Wording("forge.not_paused", slug=slug, state=session.record.state)
            raise OrkeonError("FORGE-INVALID-STATE", message)
        load_valid(session, emit)
        session.move(Trigger.TRIAL_SKIPPED, {VERDICT: None, LAST_RUN: None})
    return "ready"


def _given(brief: Path | None, blueprint: Path | None) -> Program:
    paths = [path for path in (brief, blueprint) if path]
    program = load(*paths, sandbox=True).require().program if paths else Program()
    for path, part, name in ((brief, program.brief, "brief"), (blueprint, program.crew, "blueprint")):
        if path and part is None:
            raise OrkeonError("FORGE-USAGE", Wording("sessions.part_missing", path=path, name=name))
    return program if blueprint else Program(program.brief)


def _take_up(forge: ForgeContext, *, edits: bool) -> None:
    session = forge.session
    if session.record.state is State.BRIEF:
        if edits:
            raise OrkeonError("FORGE-INVALID-STATE", Wording("forge.no_plan"))
        return
    if forge.variables:
        amend([Change("variable", value, name) for name, value in forge.variables.items()], forge)
    if edits:
        edit(forge)
    elif session.record.state in (State.PROMOTED, State.ABANDONED):
        if not session.has(CREW):
            raise OrkeonError("FORGE-INVALID-STATE", Wording("forge.given_up"))
        arbitrate(forge)


def _recall(forge: ForgeContext) -> None:
    """Tell a view that has just started what the session already holds."""
    session = forge.session
    if session.record.state is not State.BRIEF and session.has(BRIEF):
        announce.brief(forge, "brief.ready", session.brief())
        if session.record.state is not State.BLUEPRINT and (plan := session.plan()):
            announce.plan(forge, plan)
