"""Running a crew from its sources to its deliverables."""

import threading
import time
from collections.abc import Callable, Sequence
from functools import cache

from attrs import evolve

from orkeon.compiler.passes import lower
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.ir import Crew, EachStep, ReportStep, TableStep, Task
from orkeon.grammar.texts import Wording, joined, say
from orkeon.runtime.engine.collect import log_of
from orkeon.runtime.engine.log import RunLog
from orkeon.runtime.engine.preflight import filled, output_roots, preflight
from orkeon.runtime.engine.remember import has_nothing_new, remembered
from orkeon.runtime.engine.runner import Runner, since
from orkeon.runtime.events import Emit, silent
from orkeon.runtime.models.base import Model, ModelError
from orkeon.runtime.models.meter import BudgetExhausted
from orkeon.runtime.steps.changes.watch import Watch
from orkeon.runtime.steps.failure import StepFailed
from orkeon.runtime.steps.job import Job
from orkeon.runtime.steps.step_context import Run
from orkeon.runtime.steps.task.perform import tools_of
from orkeon.runtime.steps.task.preload import changes_nothing
from orkeon.runtime.steps.task.step import agents_of, require_size
from orkeon.runtime.tools.toolbox import Toolbox

# Gives the evidence of each must that a run missed.
Review = Callable[[RunLog], Sequence[str]]


def run_graph(
    crew: Crew, job: Job, connect: Callable[[], Model], emit: Emit = silent, review: Review | None = None
) -> RunLog:
    """Run every step, and leave the deliverables staged in the job's mounts.

    A step that fails gives a log with an error. An outage or a spent budget is raised.
    """
    started = time.monotonic()
    written = lower(crew)
    preflight(written, job)
    crew = filled(written, job.values)
    if job.memory is not None:
        job = evolve(job, memory=job.memory.of(job.owner))
    with Toolbox(job.mounts, job.policy, today=job.today) as toolbox:
        toolbox.specs(tool for task in crew.tasks for tool in tools_of(agents_of(task, crew)[0], task))
        try:
            watch = _watched(crew, job, toolbox)
        except OrkeonError as error:
            return RunLog("", error=error.message, error_code=error.code, duration_ms=since(started))
        run = Run(written, crew, job, _once(connect), toolbox, emit, watch, output_roots(crew))
        log = _run(Runner(run), review)
    return evolve(log, duration_ms=since(started))


def _watched(crew: Crew, job: Job, toolbox: Toolbox) -> Watch:
    if not crew.watch:
        return Watch()
    from orkeon.runtime.steps.changes.watched_sources import look

    return look(crew.watch, job, toolbox)


def _run(runner: Runner, review: Review | None) -> RunLog:
    """All that code can do alone comes first, so that a fault in it costs no tokens."""
    nodes = runner.nodes
    runner.do_all(key for key, node in nodes.items() if isinstance(node, TableStep))
    if runner.failures:
        return log_of(runner)
    if has_nothing_new(runner):
        output = say(runner.run.job.language, "steps.nothing_new")
        return remembered(evolve(log_of(runner), output=output, missing={}, nothing_new=True), runner)
    paid = runner.downstream(key for key, node in nodes.items() if isinstance(node, Task | EachStep))
    runner.do_all(key for key in nodes if key not in paid and key not in runner.logs)
    if runner.failures:
        return log_of(runner)
    later = [node for key, node in nodes.items() if key in paid]
    try:
        for node in later:
            # The first task finds out for itself before its first call.
            if isinstance(node, Task) and (node is not later[0] or node.candidates):
                require_size(node, runner.context_for(node.key))
    except StepFailed as error:
        return evolve(log_of(runner), error=error.message, error_code=error.code)
    runner.do_all(node.key for node in later)
    log = log_of(runner)
    if review and log.success and (writers := _writers(runner)) and (objections := review(log)):
        log = _second_try(runner, writers, objections, log)
    return remembered(log, runner)


def _writers(runner: Runner) -> list[str]:
    """The tasks whose words the user reads, if they can be done again with no tool acting twice."""
    nodes = runner.nodes
    shown = {
        name for key, node in nodes.items() if isinstance(node, ReportStep) for name in runner.inputs[key]
    }
    tasks = [node for node in nodes.values() if isinstance(node, Task)]
    writers = [task.key for task in tasks if task.deliverable or task.key in shown]
    if not writers and not shown:
        writers = [task.key for task in tasks[-1:]]
    return [key for key in writers if all(map(changes_nothing, runner.contexts[key].used))]


def _second_try(runner: Runner, writers: list[str], objections: Sequence[str], first: RunLog) -> RunLog:
    """If it cannot be done, the first result stands, with its faults."""
    mounts = runner.run.job.mounts
    files = {path: mounts.read_bytes(path) for path in mounts.written}
    again = runner.downstream(writers)
    message = Wording("steps.second_try", reasons=joined(objections))
    runner.run.emit("warning", message=message)
    try:
        for key, node in runner.nodes.items():
            if key in writers or (key in again and isinstance(node, ReportStep)):
                runner.do(key, objections)
    except (ModelError, BudgetExhausted):
        pass
    else:
        if not runner.failures:
            return log_of(runner)
    for path, data in files.items():
        mounts.write_bytes(path, data)
    return evolve(first, steps=tuple(evolve(step, usage=runner.logs[step.key].usage) for step in first.steps))


def _once(connect: Callable[[], Model]) -> Callable[[], Model]:
    lock, connected = threading.Lock(), cache(connect)

    def model() -> Model:
        with lock:
            return connected()

    return model
