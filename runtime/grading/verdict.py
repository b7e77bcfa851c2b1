"""A verdict, as stored in verdict.json."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypeVar

from attrs import asdict, evolve

from orkeon.grammar.errors import Exit, OrkeonError
from orkeon.grammar.frozen import frozen
from orkeon.grammar.ir import Kind
from orkeon.grammar.texts import Wording, wording_from_json, wording_to_json

Result = Literal["met", "unmet", "unverified"]

PASS_MARK = 0.7
# The id of the must that every crew with a query gets.
RECIPE = "RECIPE"


@frozen
class Voucher:
    """Who or what says that a crew's recipe does what was asked."""

    by: Literal["user", "check", "model"]
    evidence: str


@frozen
class CriterionResult:
    id: str
    kind: Kind
    statement: str
    result: Result
    by: Literal["check", "model", "user", "none"]
    evidence: str


@frozen
class Finding:
    id: str
    severity: Literal["blocking", "major", "minor"]
    statement: str
    evidence: str = ""
    acceptance: str = ""


@frozen
class Suggestion:
    target: str
    change: str
    reason: str = ""


@frozen
class Verdict:
    score: float
    passing: bool
    judge: Literal["llm", "deterministic"]
    findings: tuple[Finding, ...] = ()
    suggestions: tuple[Suggestion, ...] = ()
    criteria: tuple[CriterionResult, ...] = ()


Row = TypeVar("Row", CriterionResult, Finding)


def conforms(score: float, findings: Iterable[Finding]) -> bool:
    return score >= PASS_MARK and all(finding.severity != "blocking" for finding in findings)


def to_json(verdict: Verdict) -> dict[str, Any]:
    return {
        "score": verdict.score,
        "passing": verdict.passing,
        "findings": [_worded(asdict(one, filter=lambda _, value: value != "")) for one in verdict.findings],
        "suggestions": [asdict(suggestion) for suggestion in verdict.suggestions],
        "judge": verdict.judge,
        "criteria": [_worded(asdict(criterion)) for criterion in verdict.criteria],
    }


def _worded(row: dict[str, Any]) -> dict[str, Any]:
    """With what lets a page say its texts in another language."""
    wordings = {f"{name}Wording": wording_to_json(row.get(name, "")) for name in ("statement", "evidence")}
    return row | {name: wording for name, wording in wordings.items() if wording}


def _reworded(row: Row, data: Mapping[str, Any]) -> Row:
    return evolve(
        row,
        statement=wording_from_json(row.statement, data.get("statementWording")),
        evidence=wording_from_json(row.evidence, data.get("evidenceWording")),
    )


def from_json(data: Mapping[str, Any]) -> Verdict:
    """Read a stored verdict. The original's files have no `criteria`, and may leave out any text."""
    import cattrs

    def filled(entry: Mapping[str, Any], **defaults: object) -> dict[str, Any]:
        return defaults | {key: value for key, value in entry.items() if value is not None}

    try:
        fields = filled(data, passing=True, judge="deterministic", findings=[], suggestions=[])
        fields["findings"] = [filled(f, id="", severity="major", statement="") for f in fields["findings"]]
        fields["suggestions"] = [filled(s, target="crew", change="") for s in fields["suggestions"]]
        verdict = cattrs.structure(fields, Verdict)
    except (cattrs.BaseValidationError, AttributeError, TypeError) as error:
        raise OrkeonError(
            "FORGE-SESSION-CORRUPT",
            Wording("stored.verdict_damaged"),
            Exit.FAILED,
        ) from error
    verdict = evolve(
        verdict,
        findings=tuple(map(_reworded, verdict.findings, fields["findings"])),
        criteria=tuple(map(_reworded, verdict.criteria, fields.get("criteria", ()))),
    )
    score = min(1.0, max(0.0, verdict.score))
    return evolve(verdict, score=score, passing=verdict.passing and conforms(score, verdict.findings))
