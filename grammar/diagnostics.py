"""What the readers and the rules report."""

from collections.abc import Iterable
from typing import Literal

from attrs import Factory

from orkeon.grammar.frozen import frozen
from orkeon.grammar.ir import Span

Severity = Literal["error", "warning"]


@frozen
class Diagnostic:
    code: str
    severity: Severity
    message: str
    span: Span = Factory(Span)
    help: str = ""


def has_errors(diagnostics: Iterable[Diagnostic]) -> bool:
    return any(item.severity == "error" for item in diagnostics)
