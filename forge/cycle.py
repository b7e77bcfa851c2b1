"""Driving a session through the table until it rests, pauses or fails."""

from collections.abc import Callable
from contextlib import suppress

from orkeon.forge.session.folder import JOURNAL, VERDICT
from orkeon.forge.session.machine import RESTING, TABLE, State, Trigger
from orkeon.forge.session.session_record import EXHAUSTED, FAILED
from orkeon.forge.session.trials import best_trial, cancel_retry, restore
from orkeon.forge.stage_context import ForgeContext
from orkeon.forge.stages.arbitration import arbitrate
from orkeon.forge.stages.building import render, validate
from orkeon.forge.stages.interview.stage import settle_brief
from orkeon.forge.stages.trial import diagnose, run_trial
from orkeon.grammar.errors import Exit, OrkeonError
from orkeon.runtime.models.meter import BudgetExhausted


def _settle_plan(forge: ForgeContext) -> None:
    # The planner is slow to load, and most decisions do not need it.
    from orkeon.forge.planning.stage import settle_plan

    settle_plan(forge)


STAGES: dict[State, Callable[[ForgeContext], None]] = {
    State.BRIEF: settle_brief,
    State.BLUEPRINT: _settle_plan,
    State.RENDER: render,
    State.VALIDATE: validate,
    State.TEST: run_trial,
    State.DIAGNOSE: diagnose,
    State.VERDICT: arbitrate,
}


def drive(forge: ForgeContext, first: Callable[[ForgeContext], None] | None = None) -> str:
    """Returns how the session finished: ready, abandoned or paused."""
    session = forge.session
    try:
        if first:
            first(forge)
        while (state := session.record.state) not in RESTING:
            if forge.dry and state in (State.TEST, State.DIAGNOSE):
                return "paused"
            forge.emit("stage.entered", stage=state.lower(), iteration=session.record.iteration)
            STAGES[state](forge)
    except BaseException as error:
        # The error that stopped the work matters more than one met while noting it.
        with suppress(OSError):
            _note(forge, error)
        raise
    return "abandoned" if state is State.ABANDONED else "ready"


def _note(forge: ForgeContext, error: BaseException) -> None:
    session = forge.session
    forge.tally()
    if not forge.auto and not isinstance(error, BudgetExhausted):
        cancel_retry(session)
    if session.record.state in RESTING:
        session.save()
        return
    if isinstance(error, BudgetExhausted):
        _restore_best(forge)
        session.record.status, session.record.error = EXHAUSTED, error.coded
    elif isinstance(error, OrkeonError) and error.status is Exit.FAILED:
        session.record.status, session.record.error = FAILED, error.coded
    # Replies that led nowhere must not be played again.
    unusable = isinstance(error, OrkeonError) and error.code in ("FORGE-BLUEPRINT-INVALID", "MODEL-BAD-REPLY")
    session.save({JOURNAL: None} if unusable else None)


def _restore_best(forge: ForgeContext) -> None:
    session = forge.session
    best, state = best_trial(session), session.record.state
    is_at_hand = state is State.VERDICT and session.json(VERDICT).get("run") == best
    if best and not is_at_hand and (state, Trigger.BEST_RESTORED) in TABLE:
        restore(session, best, Trigger.BEST_RESTORED)
        forge.emit("iteration.restored", run=best)
