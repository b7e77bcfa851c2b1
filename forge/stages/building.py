"""The Render and Validate stages."""

from orkeon.compiler.backends.crew import render_crew
from orkeon.driver.loading import Loaded
from orkeon.forge import announce
from orkeon.forge.session.folder import CREW, FEEDBACK, LAST_RUN, RENDERED_BRIEF, VERDICT, Session
from orkeon.forge.session.hand_edits import rendered_over
from orkeon.forge.session.machine import Trigger
from orkeon.forge.stage_context import ForgeContext
from orkeon.forge.store import replacing, stamped
from orkeon.grammar.diagnostics import has_errors
from orkeon.grammar.errors import Exit, OrkeonError
from orkeon.grammar.ir import Program
from orkeon.grammar.texts import Wording
from orkeon.runtime.events import Emit

REPAIRS = 2


def render(forge: ForgeContext) -> None:
    session = forge.session
    files = render_crew(Program(session.brief(), session.blueprint()), session.record.format)
    files = rendered_over(session.tree(CREW), files)
    # An imported crew may bring files that its tasks refer to, such as schemas.
    others = {
        path: data for path, data in session.tree(CREW).items() if not path.endswith((".yaml", ".yml", ".ts"))
    }
    crew = {**session.before_rendering(), **replacing(CREW, others | files)}
    session.move(Trigger.RENDERED, {**crew, RENDERED_BRIEF: None, VERDICT: None, LAST_RUN: None})
    for path, data in files.items():
        forge.emit("file.written", path=f"{CREW}/{path}", bytes=len(data))


def validate(forge: ForgeContext) -> None:
    session = forge.session
    loaded, repairs = session.load(), session.record.repair_attempts
    announce.validation(forge.emit, loaded, repairs + 1)
    errors = [f"{item.message}; {item.help}" for item in loaded.diagnostics if item.severity == "error"]
    if not errors:
        session.move(Trigger.VALIDATED, {FEEDBACK: None})
    elif repairs < REPAIRS:
        with session.moving(Trigger.REPAIR_NEEDED, {FEEDBACK: stamped({"errors": errors})}) as record:
            record.repair_attempts += 1
        forge.emit("repair.started", attempt=repairs + 1, reason="validation")
    else:
        message = Wording("forge.still_invalid", count=REPAIRS)
        raise OrkeonError("FORGE-VALIDATION-FAILED", message, Exit.FAILED)


def load_valid(session: Session, emit: Emit) -> Loaded:
    """crew/ may have been edited by hand since it was validated."""
    loaded = session.load()
    if has_errors(loaded.diagnostics):
        announce.validation(emit, loaded)
        message = Wording("forge.crew_has_errors", folder=session.folder / CREW)
        raise OrkeonError("FORGE-VALIDATION-FAILED", message)
    return loaded
