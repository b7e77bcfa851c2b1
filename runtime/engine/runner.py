"""Running one step at a time, whatever its kind, and keeping what each came to."""

import time
from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import cast

from attrs import define, evolve, field

from orkeon.compiler.graph import in_order
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.ir import EachStep, Step, Task
from orkeon.grammar.steps import KINDS, inputs_of
from orkeon.grammar.texts import Wording
from orkeon.runtime.data.values import Table
from orkeon.runtime.engine.overlap import overlap
from orkeon.runtime.models.base import BadReply, ModelError, PromptTooLong
from orkeon.runtime.sandbox.mounts import SandboxError
from orkeon.runtime.steps.failure import StepFailed
from orkeon.runtime.steps.step_context import Run, StepContext, StepResult
from orkeon.runtime.steps.step_log import StepKind, StepLog
from orkeon.runtime.steps.task.step import agents_of

Node = Step | Task
# Each has `run(step, context) -> StepResult`, and is imported only for a crew that needs it.
_MODULES = {
    "table": "table.step",
    "query": "querying",
    "each": "each.step",
    "task": "task.step",
    "report": "reporting",
}


@define(eq=False, repr=False)
class Runner:
    run: Run
    # Each after those that it reads.
    nodes: dict[str, Node] = field(init=False)
    inputs: dict[str, tuple[str, ...]] = field(init=False)
    results: dict[str, StepResult] = field(factory=dict)
    logs: dict[str, StepLog] = field(factory=dict)
    contexts: dict[str, StepContext] = field(factory=dict)
    _outage: ModelError | None = None

    def __attrs_post_init__(self) -> None:
        self.nodes = {node.key: node for node in in_order(self.run.crew)}
        self.inputs = {
            key: tuple(name for name in dict.fromkeys(_reads(node)) if name in self.nodes)
            for key, node in self.nodes.items()
        }

    @property
    def failures(self) -> list[StepLog]:
        logs = (self.logs[key] for key in self.nodes if key in self.logs)
        return [log for log in logs if log.error and not log.skipped]

    def downstream(self, keys: Iterable[str]) -> set[str]:
        """These steps, and all that are worked out from them."""
        found = set(keys)
        for key, inputs in self.inputs.items():
            if not found.isdisjoint(inputs):
                found.add(key)
        return found

    def do_all(self, keys: Iterable[str]) -> None:
        waits = {key: (*self.inputs[key], *self._after(key)) for key in keys}
        overlap(waits, self.do, max(1, self.run.job.max_parallel))
        if self._outage:
            raise self._outage

    def context_for(self, key: str, objections: Sequence[str] = ()) -> StepContext:
        inputs = {name: self.results[name] for name in self.inputs[key] if name in self.results}
        chain: list[str] = []
        while not self.inputs[key] and (before := self._after(chain[-1] if chain else key)):
            chain.append(before[0])
        earlier = {name: self.results[name] for name in reversed(chain) if name in self.results}
        return StepContext(key, self.run, inputs, earlier, tuple(objections), self._role(self.nodes[key]))

    def do(self, key: str, objections: Sequence[str] = ()) -> None:
        node, context = self.nodes[key], self.context_for(key, objections)
        kind = cast("StepKind", KINDS[type(node)])
        log = StepLog(key, kind, inputs=self.inputs[key])
        started = time.monotonic()
        if blocker := next((name for name in self.inputs[key] if self.logs[name].error), None):
            log = evolve(log, error=Wording("run.skipped", step=blocker), skipped=True)
        else:
            self.run.emit("task.started", taskId=key, agentRole=context.role, step=kind)
            try:
                result = import_module(f"orkeon.runtime.steps.{_MODULES[kind]}").run(node, context)
                self.results[key], log = result, _with_result(log, result)
            except OrkeonError as error:
                log = evolve(log, error=self._fault(error, node), error_code=error.code)
        usage = context.usage + self.logs[key].usage if key in self.logs else context.usage
        self.contexts[key] = context
        self.logs[key] = evolve(log, role=context.role, usage=usage, duration_ms=since(started))
        self.run.emit("task.completed", **self.logs[key].to_json())

    def _fault(self, error: OrkeonError, node: Node) -> str:
        """What failed this step alone. Anything that would fail the others too is raised."""
        if not isinstance(node, Task | EachStep):
            return error.message
        if isinstance(error, StepFailed | BadReply | PromptTooLong | SandboxError):
            return error.message
        # The server may have refused this request alone. A second failure settles it.
        if self._outage or not isinstance(error, ModelError):
            raise error
        self._outage = error
        return Wording("run.no_answer")

    def _after(self, key: str) -> tuple[str, ...]:
        node = self.nodes[key]
        return node.after if isinstance(node, Task) else ()

    def _role(self, node: Node) -> str:
        crew = self.run.crew
        if isinstance(node, EachStep):
            return next((agent.role for agent in crew.agents if agent.key == node.agent), node.agent)
        return agents_of(node, crew)[0].role if isinstance(node, Task) else ""


def _reads(node: Node) -> tuple[str, ...]:
    return node.dependencies if isinstance(node, Task) else inputs_of(node)


def _with_result(log: StepLog, result: StepResult) -> StepLog:
    return evolve(
        log,
        output=result.output,
        recipe=result.recipe,
        notes=result.notes,
        row_count=len(result.output.rows) if isinstance(result.output, Table) else None,
        whole=result.whole,
        excerpts=result.excerpts,
    )


def since(started: float) -> int:
    return round(1000 * (time.monotonic() - started))
