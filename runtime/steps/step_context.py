"""What every kind of step is given, and what it gives back."""

import threading
from collections.abc import Callable, Collection, Mapping
from typing import TYPE_CHECKING

from attrs import define, evolve, field

from orkeon.grammar.frozen import frozen
from orkeon.grammar.ir import Crew
from orkeon.grammar.texts import Wording
from orkeon.runtime.data.values import Table, Value
from orkeon.runtime.events import Emit
from orkeon.runtime.models.base import Model, ModelInfo, Reply, Request, ToolCall
from orkeon.runtime.steps.failure import StepFailed
from orkeon.runtime.steps.job import Job
from orkeon.runtime.steps.step_log import Excerpt, Usage
from orkeon.runtime.tools.toolbox import Toolbox, ToolResult

if TYPE_CHECKING:
    from orkeon.runtime.steps.changes.news import News
    from orkeon.runtime.steps.changes.watch import Watch
    from orkeon.runtime.steps.report import Note


@frozen
class StepResult:
    output: Value
    recipe: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    # What a report must say of this output and of all that it was worked out from.
    labels: "tuple[Note, ...]" = ()
    excerpts: tuple[Excerpt, ...] = ()
    # For a table of changes: the source as it is now, and what there is to remember of it.
    whole: Table | None = None
    news: "News | None" = None


@frozen
class Run:
    """What the steps of one run share."""

    # Before and after its variables were filled in.
    written: Crew
    crew: Crew
    job: Job
    connect: Callable[[], Model]
    toolbox: Toolbox
    emit: Emit
    watch: "Watch"
    # Roots where the team writes: what an earlier run left there is no input.
    output_roots: Collection[str]


@define(eq=False, repr=False)
class StepContext:
    """The run as one step uses it: every call is counted against that step. Safe across threads."""

    key: str
    run: Run
    # The results of the steps that it reads, by key.
    inputs: Mapping[str, StepResult] = field(factory=dict)
    # Those of the tasks that merely ran before it, oldest first.
    earlier: Mapping[str, StepResult] = field(factory=dict)
    # Why its first answer would not do.
    objections: tuple[str, ...] = ()
    role: str = ""
    usage: Usage = field(factory=Usage)
    # The tools that it called with success.
    used: set[str] = field(factory=set)
    # One sentence for each input that was not seen whole.
    unread: list[str] = field(factory=list)
    _lock: threading.Lock = field(factory=threading.Lock, init=False)

    @property
    def job(self) -> Job:
        return self.run.job

    @property
    def toolbox(self) -> Toolbox:
        return self.run.toolbox

    @property
    def emit(self) -> Emit:
        return self.run.emit

    @property
    def info(self) -> ModelInfo:
        return self.run.connect().info

    @property
    def labels(self) -> "tuple[Note, ...]":
        return tuple(dict.fromkeys(label for given in self.inputs.values() for label in given.labels))

    def table(self, key: str) -> Table:
        output = self.inputs[key].output
        if not isinstance(output, Table):
            raise StepFailed(Wording("tasks.no_table", step=key))
        return output

    def complete(self, request: Request) -> Reply:
        reply = self.run.connect().complete(evolve(request, temperature=self.job.temperature))
        self._count(Usage(1, 0, reply.prompt_tokens, reply.completion_tokens))
        return reply

    def use(self, call: ToolCall, granted: Collection[str]) -> ToolResult:
        outcome = self.toolbox.call(call.name, call.arguments, granted)
        self.count_tool(call.name, outcome.ok)
        if outcome.ok:
            self.used.add(call.name)
        return outcome

    def count_tool(self, name: str, ok: bool) -> None:
        self._count(Usage(tool_calls=1))
        self.emit("tool.called", taskId=self.key, tool=name, ok=ok)

    def _count(self, usage: Usage) -> None:
        with self._lock:
            self.usage += usage
