"""What every reader starts from and ends with."""

from orkeon.grammar.bounds import MAX_FAULTS, MAX_NESTING, MAX_SOURCE_BYTES, MAX_TOKENS
from orkeon.grammar.diagnostics import Diagnostic
from orkeon.grammar.frozen import frozen
from orkeon.grammar.ir import Program, Span


@frozen
class Parsed:
    program: Program
    diagnostics: tuple[Diagnostic, ...] = ()


class Report:
    """The faults of one source, each once."""

    def __init__(self) -> None:
        self._found: dict[Diagnostic, None] = {}
        self._warned: set[str] = set()

    @property
    def full(self) -> bool:
        return len(self._found) > MAX_FAULTS

    def error(self, code: str, message: str, span: Span, help: str = "") -> None:
        if len(self._found) == MAX_FAULTS:
            code, message, help = (
                "over-limit",
                f"reading stops after {MAX_FAULTS:,} faults",
                "mend these first",
            )
        if not self.full:
            self._found[Diagnostic(code, "error", message, span, help)] = None

    def warn_once(self, code: str, message: str, span: Span, help: str) -> None:
        if message not in self._warned and len(self._found) < MAX_FAULTS:
            self._warned.add(message)
            self._found[Diagnostic(code, "warning", message, span, help)] = None

    def within_size(self, text: str, file: str) -> bool:
        if len(text) > MAX_SOURCE_BYTES:
            message = f"the source is larger than {MAX_SOURCE_BYTES // 2**20} MiB"
            self.error(
                "over-limit", message, Span(file, 1, 1, 1, 1), "keep data in files that the tasks read"
            )
        return len(text) <= MAX_SOURCE_BYTES

    def too_deep(self, span: Span) -> None:
        message = f"the source is nested more than {MAX_NESTING} levels deep"
        self.error("over-limit", message, span, "look for brackets that are never closed")

    def too_long(self, span: Span) -> None:
        message = f"the source holds more than {MAX_TOKENS:,} tokens"
        self.error("over-limit", message, span, "keep data in files that the tasks read")

    def parsed(self, program: Program | None = None) -> Parsed:
        order = sorted(self._found, key=lambda item: (item.span.file, item.span.line, item.span.column))
        return Parsed(program or Program(), tuple(order))
