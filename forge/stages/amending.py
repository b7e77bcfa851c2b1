"""A brief changed after its team was planned. Each change undoes as little of the work as it can."""

from collections.abc import Sequence

from attrs import evolve

from orkeon.forge import announce
from orkeon.forge.session.draft import Draft, draft_file, stored_draft
from orkeon.forge.session.folder import (
    BLUEPRINT,
    BRIEF,
    CREW,
    FEEDBACK,
    RENDERED_BRIEF,
    SET_ASIDE,
    program_files,
)
from orkeon.forge.session.machine import RESTING, State, Trigger
from orkeon.forge.session.session_record import CriteriaChange, Record
from orkeon.forge.session.trials import return_to_pause
from orkeon.forge.stage_context import ForgeContext
from orkeon.forge.stages.interview.changes import changed
from orkeon.forge.store import Changes, stamped
from orkeon.forge.user import Change
from orkeon.forge.vouching import VOUCHER
from orkeon.grammar.ir import Brief, Criterion, Program
from orkeon.runtime.events import now


def amend(changes: Sequence[Change], forge: ForgeContext) -> None:
    session = forge.session
    draft = evolve(stored_draft(session) or Draft(session.brief()), brief=session.brief())
    draft = changed(draft, changes, forge)
    if remarks := [change.value for change in changes if change.part == "plan" and change.value.strip()]:
        take_brief(draft.brief, forge, draft_file(draft, session))
        _refine(" ".join(remarks), forge)
        return
    take_brief(draft.brief, forge, draft_file(draft, session), afresh=Change("plan") in changes)


def _refine(remark: str, forge: ForgeContext) -> None:
    """The plan is changed in the user's words, with no need for a trial first."""
    session = forge.session
    if session.has(BLUEPRINT) and (crew := session.plan()):
        feedback = stamped({"findings": [], "unmet": [], "remark": remark})
        return_to_pause(
            session, {**program_files(Program(crew=crew)), FEEDBACK: feedback}, Trigger.REFINE_REQUESTED
        )


def take_brief(
    brief: Brief, forge: ForgeContext, files: Changes | None = None, *, afresh: bool = False
) -> None:
    """`afresh` plans again even for the same brief, as when the columns of its files have changed."""
    session, old = forge.session, forge.session.brief()
    if brief == old and not afresh:
        session.save(files)
        return
    files = {**(files or {}), **program_files(Program(brief))}
    if session.has(CREW) and not session.has(RENDERED_BRIEF):
        files[RENDERED_BRIEF] = session.content(BRIEF)
    tried = (session.verdict() or {}).get("run", 0)
    note_criteria(session.record, old, brief, session.has("runs"))
    if afresh or _work(brief) != _work(old):
        set_aside = {SET_ASIDE: session.content(BLUEPRINT)} if session.has(BLUEPRINT) else {}
        files |= {**set_aside, BLUEPRINT: None, FEEDBACK: None, VOUCHER: None}
        return_to_pause(session, files, Trigger.BRIEF_CHANGED)
    elif evolve(brief, schedule=old.schedule, destination=old.destination, left_out=old.left_out) == old:
        session.save(files)
    elif brief.sample == old.sample and session.has(f"runs/{tried}") and _awaits_nothing(session.record):
        with session.moving(Trigger.CRITERIA_CHANGED, files) as record:
            record.regrade_due = True
    elif session.record.state is State.BLUEPRINT:
        session.save(files)
    else:
        # The tasks are told of the criteria, so the crew is rendered again.
        return_to_pause(
            session, {**program_files(Program(crew=session.plan())), **files}, Trigger.BLUEPRINT_EDITED
        )
    announce.brief(forge, "brief.ready", brief)


def note_criteria(record: Record, old: Brief, new: Brief, after_trial: bool) -> None:
    before, after = ([_spelt(item) for item in brief.acceptance] for brief in (old, new))
    if after_trial and before != after:
        removed, added = (
            [item for item in before if item not in after],
            [item for item in after if item not in before],
        )
        record.criteria_changes.append(CriteriaChange(record.iteration, now(), removed, added))


def _awaits_nothing(record: Record) -> bool:
    return record.state is State.VERDICT or record.state in RESTING


def _spelt(criterion: Criterion) -> str:
    checks = f" [{'; '.join(criterion.checks)}]" if criterion.checks else ""
    return f"{criterion.id} {criterion.kind}: {criterion.statement}{checks}"


def _work(brief: Brief) -> Brief:
    """The parts that a plan is made from."""
    inputs = tuple(evolve(item, example="") for item in brief.inputs)
    return evolve(brief, acceptance=(), inputs=inputs, variables={}, left_out=(), schedule="", destination="")
