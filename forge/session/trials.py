"""A session's trials: listing them, going back to one, and waiting for the next."""

from typing import Any

from orkeon.forge.session.folder import (
    BLUEPRINT,
    CREW,
    FEEDBACK,
    LAST_RUN,
    RENDERED_BRIEF,
    SET_ASIDE,
    VERDICT,
    Session,
)
from orkeon.forge.session.machine import State, Trigger
from orkeon.forge.store import Changes, replacing
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.texts import Wording
from orkeon.runtime.grading.verdict import from_json
from orkeon.runtime.models.meter import BudgetExhausted


def verdicts(session: Session) -> dict[int, dict[str, Any]]:
    """By trial. The original's runs keep no crew, so there is nothing to take from them."""
    names = (path.parent.name for path in session.folder.glob(f"runs/*/{VERDICT}"))
    numbers = sorted(
        int(name) for name in names if name.isdecimal() and int(name) >= session.record.first_trial
    )
    return {n: session.json(f"runs/{n}/{VERDICT}") for n in numbers if session.has(f"runs/{n}/{CREW}")}


def summaries(session: Session) -> list[dict[str, Any]]:
    current = (session.verdict() or {}).get("run")
    return [
        {
            "run": number,
            "score": stored.get("score", 0),
            "passing": bool(stored.get("passing")),
            "current": number == current,
            "files": [
                item["file"] for item in session.json(f"runs/{number}/run.json").get("deliverables", ())
            ],
        }
        for number, stored in verdicts(session).items()
    ]


def best_trial(session: Session) -> int | None:
    stored = verdicts(session)
    return max(stored, key=lambda number: (*_merit(stored[number]), number), default=None)


def restore(session: Session, number: int, trigger: Trigger = Trigger.TRIAL_RESTORED) -> None:
    known = verdicts(session)
    if number not in known:
        raise OrkeonError("FORGE-CHANGE-REFUSED", Wording("forge.no_such_trial", run=number))
    run = f"runs/{number}"
    untried = session.record.iteration not in known or not session.verdict()
    changes = {
        **session.before_rendering(),
        **({SET_ASIDE: session.content(BLUEPRINT)} if untried and session.has(BLUEPRINT) else {}),
        **replacing(CREW, session.tree(f"{run}/{CREW}")),
        BLUEPRINT: session.content(f"{run}/{BLUEPRINT}"),
        VERDICT: session.content(f"{run}/{VERDICT}"),
        LAST_RUN: session.content(f"{run}/run.json"),
        FEEDBACK: None,
    }
    if session.has(f"{run}/{RENDERED_BRIEF}"):
        changes[RENDERED_BRIEF] = session.content(f"{run}/{RENDERED_BRIEF}")
    with session.moving(trigger, changes) as record:
        record.regrade_due = any(change.run != number for change in record.criteria_changes)
        # The journal still holds the replies of an iteration that got no verdict.
        if record.iteration not in known:
            record.give_back_iteration()


def cancel_retry(session: Session) -> None:
    """A retry that was cut short leaves the verdict from before it, and costs no iteration."""
    if session.record.state in (State.TEST, State.DIAGNOSE) and session.verdict():
        with session.moving(Trigger.RETRY_CANCELLED) as record:
            record.give_back_iteration()


def return_to_pause(
    session: Session, changes: Changes | None = None, trigger: Trigger = Trigger.REBUILT
) -> None:
    """The crew awaits a trial. That trial is always allowed, and never overwrites an earlier one."""
    with session.moving(trigger, {**(changes or {}), VERDICT: None, LAST_RUN: None}) as record:
        if session.has(f"runs/{record.iteration}/{VERDICT}"):
            record.next_iteration()
        if trigger is Trigger.BRIEF_CHANGED:
            record.first_trial = record.iteration
        budget = record.budget
        budget.max_iterations = max(budget.max_iterations, budget.consumed_iterations)


def require_iteration(session: Session) -> None:
    budget = session.record.budget
    if budget.consumed_iterations >= budget.max_iterations:
        raise BudgetExhausted(Wording("forge.iterations_spent", count=budget.max_iterations))


def _merit(stored: dict[str, Any]) -> tuple[bool, int, float]:
    verdict = from_json(stored)
    failed = any(finding.id in ("F-RUN", "F-EMPTY") for finding in verdict.findings)
    blocking = sum(finding.severity == "blocking" for finding in verdict.findings)
    return verdict.passing, -1_000 if failed else -blocking, verdict.score
