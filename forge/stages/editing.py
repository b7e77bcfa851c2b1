"""A plan or a brief amended by hand."""

from attrs import evolve

from orkeon.driver.loading import load_text
from orkeon.forge import announce
from orkeon.forge.session.folder import BLUEPRINT, CREW, FEEDBACK, LAST_RUN, VERDICT, Session, program_files
from orkeon.forge.session.machine import State, Trigger
from orkeon.forge.session.trials import require_iteration
from orkeon.forge.stage_context import ForgeContext
from orkeon.forge.stages.amending import amend, note_criteria, take_brief
from orkeon.forge.stages.interview.brief_criteria import bound
from orkeon.grammar.diagnostics import has_errors
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.ir import Brief, Crew, Program
from orkeon.grammar.ork.writer import write_ork
from orkeon.grammar.texts import Wording

DRAFT = "edit.ork"


class EditRefused(OrkeonError):
    def __init__(self, session: Session, reason: str, code: str = "FORGE-BLUEPRINT-INVALID") -> None:
        super().__init__(code, Wording("forge.edit_kept", reason=reason, file=session.folder / DRAFT))


def edit(forge: ForgeContext) -> None:
    while True:
        try:
            return _edit_once(forge)
        except EditRefused:
            with forge.meter.paused():
                if not forge.user.edits_again():
                    raise


def _edit_once(forge: ForgeContext) -> None:
    session = forge.session
    brief, earlier, began_at = session.brief(), session.plan(), session.revision()
    with forge.meter.paused():
        answer = forge.user.edit(_refused_draft(session) or write_ork(Program(brief, earlier)))
    if answer.text:
        session.write({DRAFT: answer.text.encode(errors="replace")})
    if (answer.revision or began_at) != session.revision():
        raise EditRefused(session, Wording("forge.edit_stale"), "FORGE-STALE")
    if answer.changes:
        amend(answer.changes, forge)
        return

    loaded = load_text(answer.text, DRAFT, brief, sandbox=True)
    crew, new_brief = loaded.program.crew, loaded.program.brief or brief
    if has_errors(loaded.diagnostics):
        announce.validation(forge.emit, loaded)
        raise EditRefused(session, Wording("forge.edit_has_errors"))
    if crew is None:
        raise EditRefused(session, Wording("forge.edit_has_no_crew"))
    if new_brief != brief:
        new_brief = bound(new_brief, forge.survey())
    is_sound = session.has(CREW) and not has_errors(session.load().diagnostics)
    if crew != earlier or not is_sound or _differs_in_work(new_brief, brief):
        _take_plan(crew, earlier, new_brief, forge)
        return
    take_brief(new_brief, forge, {DRAFT: None})
    if new_brief == brief:
        announce.plan(forge, crew, earlier)


def _differs_in_work(new: Brief, old: Brief) -> bool:
    return evolve(new, acceptance=old.acceptance, schedule=old.schedule, destination=old.destination) != old


def _take_plan(crew: Crew, earlier: Crew | None, brief: Brief, forge: ForgeContext) -> None:
    session, old = forge.session, forge.session.brief()
    was_tried = (
        session.has(f"runs/{session.record.iteration}/{VERDICT}") or session.record.state is State.VERDICT
    )
    if was_tried:
        require_iteration(session)
    plan = program_files(Program(brief if brief != old else None, crew))
    changes = {**plan, DRAFT: None, FEEDBACK: None, VERDICT: None, LAST_RUN: None}
    with session.moving(Trigger.BLUEPRINT_EDITED, changes) as record:
        note_criteria(record, old, brief, session.has("runs"))
        if was_tried:
            record.next_iteration()
    if brief != old:
        announce.brief(forge, "brief.ready", brief)
    announce.plan(forge, crew, earlier)


def _refused_draft(session: Session) -> str:
    """An edit that was refused, unless the plan has moved on since."""
    if not session.has(DRAFT):
        return ""
    files = [session.folder / DRAFT, session.folder / BLUEPRINT, *(session.folder / CREW).rglob("*")]
    written = [file.stat().st_mtime_ns for file in files if file.is_file()]
    return session.content(DRAFT).decode(errors="replace") if written[0] == max(written) else ""
