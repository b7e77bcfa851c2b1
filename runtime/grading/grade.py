"""From a brief and what a run produced to a verdict. Code alone computes the score and the conformity."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from attrs import evolve

from orkeon.compiler.graph import ordered
from orkeon.grammar.checks.syntax import CheckError, parse_check
from orkeon.grammar.frozen import frozen
from orkeon.grammar.ir import Brief, Crew, Criterion
from orkeon.grammar.languages import language_of
from orkeon.grammar.phrases.criteria import with_checks
from orkeon.grammar.words import words
from orkeon.runtime.engine.log import RunLog
from orkeon.runtime.events import Emit, silent
from orkeon.runtime.grading.binding import bound_late
from orkeon.runtime.grading.check_context import Context
from orkeon.runtime.grading.checks.evaluate import evaluate
from orkeon.runtime.grading.demands import leaves_counting
from orkeon.runtime.grading.outcome import Outcome, Translator
from orkeon.runtime.grading.run_faults import Fault, is_blank, run_faults
from orkeon.runtime.grading.self_praise import without_statement
from orkeon.runtime.grading.verdict import (
    PASS_MARK,
    RECIPE,
    CriterionResult,
    Finding,
    Suggestion,
    Verdict,
    Voucher,
    conforms,
)
from orkeon.runtime.models.base import Model

if TYPE_CHECKING:
    from orkeon.runtime.grading.model_judge import Judge
    from orkeon.runtime.sandbox.mounts import Mounts


@frozen
class _Graded:
    row: CriterionResult
    advice: tuple[str, ...] = ()


def grade(
    brief: Brief,
    log: RunLog,
    judge: Model | None,
    crew: Crew | None = None,
    emit: Emit = silent,
    voucher: Voucher | None = None,
    mounts: "Mounts | None" = None,
) -> Verdict:
    """With `mounts`, a check can open a file that the run did not read."""
    asked = "\n".join([brief.goal, *(criterion.statement for criterion in brief.acceptance)])
    context = Context(log, brief.language or language_of(asked), asked, mounts)
    faults = list(run_faults(context))
    reader = None
    if judge:
        from orkeon.runtime.grading.model_judge import Judge

        reader = Judge(judge, brief, context, emit)
    graded = [_grade(criterion, context, reader) for criterion in bound_late(brief.acceptance, context)]
    if any(step.kind == "query" for step in log.steps):
        graded.append(_grade_recipe(context, reader, voucher))
    rows = tuple(item.row for item in graded)

    # When nothing came out, that is the one thing to report and to mend.
    reported = [] if log.error or is_blank(log) else graded
    findings = [fault.finding for fault in faults]
    findings += filter(None, (_finding(item.row, context.say) for item in reported))
    score = round(_score(rows) / (2 if faults else 1), 3)
    return Verdict(
        score,
        conforms(score, findings),
        "llm" if any(row.by == "model" for row in rows) else "deterministic",
        tuple(findings),
        _suggestions(faults, reported, crew),
        rows,
    )


def can_improve(verdict: Verdict) -> bool:
    """Whether another plan could help: not when all that blocks is musts with no way to verify them."""
    advised = {suggestion.reason for suggestion in verdict.suggestions}
    stuck = {row.id for row in verdict.criteria if row.result == "unverified" and _reason(row) not in advised}
    faults = [finding for finding in verdict.findings if finding.acceptance not in stuck]
    if len(faults) < len(verdict.findings):
        return any(finding.severity == "blocking" for finding in faults)
    return bool(faults)


def advice_on_criteria(verdict: Verdict) -> list[str]:
    """The suggestions that an agent can follow, unlike those on the run, which are for the planner."""
    reasons = set(map(_reason, verdict.criteria))
    return [suggestion.change for suggestion in verdict.suggestions if suggestion.reason in reasons]


def _grade(criterion: Criterion, context: Context, judge: "Judge | None") -> _Graded:
    say = context.say
    row = CriterionResult(criterion.id, criterion.kind, criterion.statement, "unverified", "none", "")
    reminder = say.advice("make_sure", check=criterion.statement.rstrip("."))
    if context.log.error:
        return _Graded(evolve(row, evidence=say("run_failed")))

    outcomes = _run_checks(criterion, context)
    if failed := [outcome for outcome in outcomes if outcome.result == "unmet"]:
        advice = tuple(outcome.advice or reminder for outcome in failed)
        return _Graded(evolve(row, result="unmet", by="check", evidence=say.all_of(failed).evidence), advice)
    if is_blank(context.log):
        return _Graded(evolve(row, evidence=say("empty")))
    if undecided := [outcome for outcome in outcomes if outcome.result == "unverified" and outcome.applies]:
        return _Graded(evolve(row, evidence=say.all_of(undecided).evidence), _advice(undecided))
    gap = say("no_check")
    if outcomes:
        found = say.all_of(outcomes)
        if found.result == "met" and not criterion.partial:
            return _Graded(evolve(row, result="met", by="check", evidence=found.evidence))
        gap = say("partly_checked", evidence=found.evidence) if found.applies else found.evidence

    if judge is None:
        ruling = say.unverified("no_judge")
    elif leaves_counting(criterion.statement, _understood(criterion)):
        ruling = say.unverified("judge_cannot_count")
    else:
        ruling = judge.rule(criterion.statement)
    if ruling.result == "unverified":
        return _Graded(
            evolve(row, evidence=say("gap_and", gap=gap, reason=ruling.evidence)), _advice([ruling])
        )
    advice = (reminder,) if ruling.result == "unmet" else ()
    return _Graded(evolve(row, result=ruling.result, by="model", evidence=ruling.evidence), advice)


def _grade_recipe(context: Context, judge: "Judge | None", voucher: Voucher | None) -> _Graded:
    say = context.say
    row = CriterionResult(RECIPE, "must", say("recipe"), "unverified", "none", say("recipe_unconfirmed"))
    if voucher:
        return _Graded(evolve(row, result="met", by=voucher.by, evidence=voucher.evidence))
    if judge is None or context.log.error:
        return _Graded(row)
    ruling = judge.rule_on_recipe()
    if ruling.result == "unverified":
        return _Graded(row)
    advice = (say.advice("mend_recipe", reason=ruling.evidence),) if ruling.result == "unmet" else ()
    return _Graded(evolve(row, result=ruling.result, by="model", evidence=ruling.evidence), advice)


def _run_checks(criterion: Criterion, context: Context) -> list[Outcome]:
    try:
        checks = [parse_check(source) for source in criterion.checks]
    except CheckError as error:
        return [context.say.unverified("unreadable_check", reason=error)]
    outcomes = [evaluate(check, context) for check in checks]
    log = context.log
    if log.shown or not outcomes or any(outcome.result != "met" for outcome in outcomes):
        return outcomes
    # An output that copies out `Mentions "Ana"` holds the word, and has done nothing.
    texts = {path: without_statement(criterion.statement, text) for path, text in log.deliverables.items()}
    bare = evolve(log, output=without_statement(criterion.statement, log.output), deliverables=texts)
    if (bare.output, texts) != (log.output, dict(log.deliverables)) and _understood(criterion):
        rest = "".join(texts.values() or [bare.output])
        if not words(rest) or any(evaluate(c, evolve(context, log=bare)).result == "unmet" for c in checks):
            return [context.say.unmet("only_repeats")]
    return outcomes


def _understood(criterion: Criterion) -> tuple[str, ...]:
    """The checks that the statement's own words give."""
    return with_checks(evolve(criterion, checks=(), partial=False)).checks


def _advice(outcomes: Sequence[Outcome]) -> tuple[str, ...]:
    return tuple(outcome.advice for outcome in outcomes if outcome.advice)


def _suggestions(
    faults: Sequence[Fault], graded: Sequence[_Graded], crew: Crew | None
) -> tuple[Suggestion, ...]:
    """The gravest first, and each change once."""
    wanted = [(fault.task, fault.advice, fault.finding.statement) for fault in faults]
    for item in sorted(graded, key=lambda item: item.row.kind != "must"):
        wanted += [("", advice, _reason(item.row)) for advice in item.advice]
    last = ordered(crew)[-1].key if crew and crew.tasks else ""
    by_change: dict[str, Suggestion] = {}
    for task, change, reason in wanted:
        target = f"task:{task or last}" if task or last else "crew"
        by_change.setdefault(change, Suggestion(target, change, reason))
    return tuple(by_change.values())


def _reason(row: CriterionResult) -> str:
    return f"{row.id}: {row.statement}"


def _finding(row: CriterionResult, say: Translator) -> Finding | None:
    if row.result == "met" or (row.result, row.kind) == ("unverified", "should"):
        return None
    statement = say(f"finding_{row.result}", statement=row.statement)
    return Finding(
        f"F-{row.id}", "blocking" if row.kind == "must" else "minor", statement, row.evidence, row.id
    )


def _score(rows: Sequence[CriterionResult]) -> float:
    """The musts carry the pass mark and the shoulds the rest. With no must, decided shoulds stand in."""

    def share_met(group: Sequence[CriterionResult]) -> float:
        return sum(row.result == "met" for row in group) / len(group) if group else 0.0

    musts = [row for row in rows if row.kind == "must"]
    shoulds = [row for row in rows if row.kind != "must"]
    decisive = musts or [row for row in shoulds if row.result != "unverified"]
    return PASS_MARK * share_met(decisive) + (1 - PASS_MARK) * share_met(shoulds or musts)
