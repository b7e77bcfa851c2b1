"""The Verdict stage: what happens next."""

from orkeon.forge import announce
from orkeon.forge.session.folder import FEEDBACK, LAST_RUN, VERDICT, Session, program_files
from orkeon.forge.session.machine import RESTING, Trigger
from orkeon.forge.session.trials import require_iteration, restore, return_to_pause, summaries, verdicts
from orkeon.forge.stage_context import ForgeContext
from orkeon.forge.stages.amending import amend
from orkeon.forge.stages.editing import edit
from orkeon.forge.stages.trial import regrade
from orkeon.forge.store import stamped
from orkeon.forge.user import DECISIONS, Decision
from orkeon.forge.vouching import vouching
from orkeon.grammar.errors import Exit, OrkeonError
from orkeon.grammar.ir import Program
from orkeon.grammar.texts import Wording, translated
from orkeon.runtime.grading.grade import advice_on_criteria, can_improve
from orkeon.runtime.grading.verdict import RECIPE, Verdict, Voucher, from_json

# After one of these, nothing has changed and the question is put again.
_REFUSALS = ("FORGE-BLUEPRINT-INVALID", "FORGE-CHANGE-REFUSED", "FORGE-STALE")


def arbitrate(forge: ForgeContext) -> None:
    """A session at rest stays so until the user decides something, so that looking changes nothing."""
    session = forge.session
    if session.verdict() is None:
        return_to_pause(session)
        return
    if session.record.regrade_due:
        regrade(forge)
        session.record.regrade_due = False
        session.save()
    stored = session.verdict() or {}
    announce.verdict(forge, stored)
    verdict, revision = from_json(stored), session.revision()
    while True:
        before = session.record.state, revision
        decision = _decide(forge, verdict, revision)
        try:
            _carry_out(decision, verdict, forge)
        except OrkeonError as error:
            if error.code not in _REFUSALS:
                raise
            forge.emit("error", code=error.code, message=error.message, recoverable=True)
        if decision.value in ("accept", "abort") or (session.record.state, session.revision()) != before:
            return


def _decide(forge: ForgeContext, verdict: Verdict, revision: str) -> Decision:
    session = forge.session
    if forge.auto:
        return _decide_alone(verdict, session)
    trials, options = summaries(session), list(DECISIONS)
    if session.has("runs") and any(
        row.id == RECIPE and row.result == "unverified" for row in verdict.criteria
    ):
        options.append("confirm")
    if len(trials) > 1:
        options.append("restore")
    forge.tally()
    session.save()
    forge.emit("decision.needed", options=options, revision=revision, trials=trials)
    with forge.meter.paused():
        return forge.user.decide(options, revision)


def _decide_alone(verdict: Verdict, session: Session) -> Decision:
    if verdict.passing:
        return Decision("accept")
    unverified = [row.id for row in verdict.criteria if row.result == "unverified" and row.kind == "must"]
    blocking = [finding for finding in verdict.findings if finding.severity == "blocking"]
    only_unverified = bool(blocking) and all(finding.acceptance in unverified for finding in blocking)
    if can_improve(verdict) and not only_unverified:
        return Decision("refine")
    open_ids = ", ".join(unverified or [row.id for row in verdict.criteria if row.result == "unverified"])
    message = Wording("forge.unverified", ids=open_ids)
    raise OrkeonError("FORGE-UNVERIFIED", message, Exit.NOT_CONFORMING)


def _carry_out(decision: Decision, verdict: Verdict, forge: ForgeContext) -> None:
    session = forge.session
    match decision.value:
        case "edit":
            edit(forge)
            return
        case "change":
            amend(decision.changes, forge)
            return
        case "restore":
            restore(session, decision.run)
            forge.emit("iteration.restored", run=decision.run, asked=True)
            announce.plan(forge, session.blueprint())
            return
        case "refine" if not forge.models.settings().model:
            message = Wording("forge.refine_needs_model")
            raise OrkeonError("FORGE-LLM-UNAVAILABLE", message, Exit.NOT_CONFORMING)
        case "retry" | "refine":
            require_iteration(session)
    if session.record.state in RESTING:
        session.move(Trigger.REOPEN)
    match decision.value:
        case "accept":
            session.move(Trigger.ACCEPTED)
        case "abort":
            session.move(Trigger.ABANDON)
        case "confirm":
            _confirm_recipe(session)
        case "retry":
            with session.moving(Trigger.RETRY_REQUESTED) as record:
                record.next_iteration()
        case "refine":
            # The planner starts from crew/ as it stands, hand edits included.
            plan = program_files(Program(crew=session.plan()))
            changes = {
                **plan,
                FEEDBACK: _feedback(session, verdict, decision.remark),
                VERDICT: None,
                LAST_RUN: None,
            }
            with session.moving(Trigger.REFINE_REQUESTED, changes) as record:
                record.next_iteration()


def _confirm_recipe(session: Session) -> None:
    voucher = Voucher("user", translated(Wording("forge.confirmed"), session.record.language))
    tried = session.load().runnable if session.verdict() else None
    if tried:
        with session.moving(Trigger.RECIPE_CONFIRMED, vouching(tried, voucher)) as record:
            record.regrade_due = True


def _feedback(session: Session, verdict: Verdict, remark: str) -> bytes:
    unverified = {row.id for row in verdict.criteria if row.result == "unverified"}
    faults = [finding for finding in verdict.findings if finding.acceptance not in unverified]
    findings = [": ".join(filter(None, [finding.statement, finding.evidence])) for finding in faults]
    findings += [suggestion.change for suggestion in verdict.suggestions]
    # What an earlier trial got wrong stays in the plan, or mending one fault would bring back another.
    wanted = {row.statement for row in verdict.criteria}
    earlier = map(from_json, verdicts(session).values())
    tried = [*(past for past in earlier if {row.statement for row in past.criteria} <= wanted), verdict]
    unmet = {row.statement: None for past in tried for row in past.criteria if row.result == "unmet"}
    advice = {line: None for past in tried for line in advice_on_criteria(past)}
    return stamped({"findings": findings, "unmet": list(unmet), "advice": list(advice), "remark": remark})
