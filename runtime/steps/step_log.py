"""What one step came to."""

from typing import Any, Literal

from orkeon.grammar.frozen import frozen
from orkeon.grammar.texts import wording_to_json
from orkeon.runtime.data.values import Table, Value

StepKind = Literal["table", "query", "each", "task", "report"]


@frozen
class Usage:
    model_calls: int = 0
    tool_calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.model_calls + other.model_calls,
            self.tool_calls + other.tool_calls,
            self.prompt_tokens + other.prompt_tokens,
            self.completion_tokens + other.completion_tokens,
        )

    def metrics(self, duration_ms: int) -> dict[str, int]:
        return {
            "durationMs": duration_ms,
            "tokens": self.prompt_tokens + self.completion_tokens,
            "promptTokens": self.prompt_tokens,
            "completionTokens": self.completion_tokens,
        }


@frozen
class Excerpt:
    """Where an item's own text gives a value that an agent took from it."""

    # The output's row, from 0.
    row: int
    field: str
    # The item's line, from 1, and what stands there.
    line: int
    text: str


@frozen
class StepLog:
    key: str
    kind: StepKind
    # None when the step failed or was skipped.
    output: Value | None = None
    # The keys of the steps and tasks whose outputs it was given.
    inputs: tuple[str, ...] = ()
    # What it did, in plain words and with row counts, a sentence each.
    recipe: tuple[str, ...] = ()
    # What the reader should know, such as that the items are a sample, a sentence each.
    notes: tuple[str, ...] = ()
    # How many rows the output had, which a saved log may not hold in full.
    row_count: int | None = None
    # For a table of changes, the source as it is now.
    whole: Table | None = None
    excerpts: tuple[Excerpt, ...] = ()
    # The agent who did it. Empty: code did.
    role: str = ""
    error: str = ""
    error_code: str = ""
    skipped: bool = False
    usage: Usage = Usage()
    duration_ms: int = 0

    @property
    def is_cut(self) -> bool:
        return isinstance(self.output, Table) and len(self.output.rows) < (self.row_count or 0)

    def to_json(self) -> dict[str, Any]:
        details = {
            "wording": wording_to_json(self.error),
            "recipe": list(self.recipe),
            "notes": list(self.notes),
            "rows": self.row_count,
        }
        return {
            "taskId": self.key,
            "agentRole": self.role,
            "step": self.kind,
            "success": not self.error,
            **({"error": self.error, "skipped": self.skipped} if self.error else {}),
            **{name: value for name, value in details.items() if value not in ([], None)},
            "modelCalls": self.usage.model_calls,
            "toolCalls": self.usage.tool_calls,
            **self.usage.metrics(self.duration_ms),
        }
