"""A verdict, as stored in verdict.json."""

from typing import Literal

from attrs import frozen

from orkeon.grammar.ir import Kind

Result = Literal["met", "unmet", "unverified"]


@frozen
class CriterionResult:
    id: str
    kind: Kind
    statement: str
    result: Result
    by: Literal["check", "model", "none"]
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
