"""Driving a session through the table until it rests, pauses or fails."""

from collections.abc import Callable
from contextlib import suppress

from orkeon.forge.arbitration import arbitrate, restore_best
from orkeon.forge.building import render, validate
from orkeon.forge.interview.stage import settle_brief
from orkeon.forge.machine import RESTING, State
from orkeon.forge.planning.stage import settle_plan
from orkeon.forge.record import EXHAUSTED, FAILED
from orkeon.forge.session import JOURNAL
from orkeon.forge.trial import diagnose, run_trial
from orkeon.forge.workshop import Workshop
from orkeon.grammar.errors import Exit, OrkeonError
from orkeon.runtime.models.meter import BudgetExhausted

STAGES: dict[State, Callable[[Workshop], None]] = {
    State.BRIEF: settle_brief,
    State.BLUEPRINT: settle_plan,
    State.RENDER: render,
    State.VALIDATE: validate,
    State.TEST: run_trial,
    State.DIAGNOSE: diagnose,
    State.VERDICT: arbitrate,
}


def drive(shop: Workshop, first: Callable[[Workshop], None] | None = None) -> str:
    """Returns how the session finished: ready, abandoned or paused."""
    session = shop.session
    try:
        if first:
            first(shop)
        while (state := session.record.state) not in RESTING:
            if shop.dry and state in (State.TEST, State.DIAGNOSE):
                return "paused"
            shop.emit("stage.entered", stage=state.lower(), iteration=session.record.iteration)
            STAGES[state](shop)
    except BaseException as error:
        # The error that stopped the work matters more than one met while noting it.
        with suppress(OSError):
            _note(shop, error)
        raise
    return "abandoned" if state is State.ABANDONED else "ready"


def _note(shop: Workshop, error: BaseException) -> None:
    session = shop.session
    shop.tally()
    if isinstance(error, BudgetExhausted):
        restore_best(shop)
        session.record.status, session.record.error = EXHAUSTED, str(error)
    elif isinstance(error, OrkeonError) and error.status is Exit.FAILED:
        session.record.status, session.record.error = FAILED, str(error)
    # Replies that led nowhere must not be played again.
    unusable = isinstance(error, OrkeonError) and error.code in ("FORGE-BLUEPRINT-INVALID", "MODEL-BAD-REPLY")
    session.save({JOURNAL: None} if unusable else None)
