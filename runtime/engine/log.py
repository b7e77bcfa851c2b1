"""What one run did, as plain data: it is all that a verdict may look at."""

from collections.abc import Mapping
from datetime import date
from typing import TYPE_CHECKING, Any

from attrs import field

from orkeon.grammar.frozen import frozen
from orkeon.grammar.ir import ReportStep
from orkeon.runtime.data.values import Document, Table, Text, Value
from orkeon.runtime.steps.step_log import Excerpt, StepLog, Usage

if TYPE_CHECKING:
    from orkeon.runtime.steps.memory import Memory
    from orkeon.runtime.steps.report import Note

__all__ = ["Excerpt", "ReportLog", "RunLog", "StepLog", "Usage"]


@frozen
class ReportLog:
    """With the run's outputs, all that it takes to lay a report out again."""

    step: ReportStep
    title: str
    language: str
    notes: "tuple[Note, ...]" = ()


@frozen
class RunLog:
    # What the last step gave, as text.
    output: str
    # Virtual path to text, for each file that this run delivered.
    deliverables: Mapping[str, str] = field(factory=dict)
    # The files and pages that the run read. One that a `table` step read is empty here: see its output.
    # None when there is no call log, as for an output judged on its own.
    sources: Mapping[str, Document] | None = None
    # For each watched input, only its new and changed part. Coverage applies to this.
    fresh: Mapping[str, Document] = field(factory=dict)
    # For each watched input, its changed rows as they were, and what is gone.
    earlier: Mapping[str, Document] = field(factory=dict)
    # What programs and servers answered to the agents.
    computed: tuple[Text, ...] = ()
    # The variables and initial context that the user gave.
    given: Mapping[str, str] = field(factory=dict)
    # The brief's goal, whose own bounds an output may repeat.
    goal: str = ""
    # Why the run failed, if it did.
    error: str = ""
    error_code: str = ""
    # Task key to the virtual path that it should have delivered.
    missing: Mapping[str, str] = field(factory=dict)
    # One sentence for each input that was left partly unread.
    unread: tuple[str, ...] = ()
    today: date | None = None
    # Tasks included, in the order in which they ran.
    steps: tuple[StepLog, ...] = ()
    # For each deliverable that a report wrote, the outputs that code laid out in it.
    shown: Mapping[str, tuple[Value, ...]] = field(factory=dict)
    reports: tuple[ReportLog, ...] = ()
    # What the reader must know of any step, whether or not a deliverable has room for it.
    notes: "tuple[Note, ...]" = ()
    # What the agents' own queries gave.
    queried: tuple[Table, ...] = ()
    # No source changed, so nothing was delivered.
    nothing_new: bool = False
    # How many items are new, changed and gone. Empty: the crew remembers nothing.
    news: Mapping[str, int] = field(factory=dict)
    duration_ms: int = 0
    # What the team should remember if this run is kept. None: its memory stays as it is.
    memory: "Memory | None" = None

    @property
    def success(self) -> bool:
        return not self.error

    @property
    def read(self) -> tuple[str, ...]:
        return tuple(sorted(self.sources or ()))

    @property
    def metrics(self) -> dict[str, int]:
        return sum((step.usage for step in self.steps), Usage()).metrics(self.duration_ms)

    def to_json(self) -> dict[str, Any]:
        return {
            "success": self.success,
            "output": self.output,
            "taskCount": len(self.steps),
            **({"error": self.error} if self.error else {}),
            **self.metrics,
            "tasks": [step.to_json() for step in self.steps],
            "read": list(self.read),
            "unread": list(self.unread),
        }
