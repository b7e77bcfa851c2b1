"""A single run, with what its team remembers."""

import os
import re
import shutil
from collections.abc import Callable
from contextlib import ExitStack
from functools import cache
from pathlib import Path

from attrs import evolve

from orkeon.driver.files import write_atomic
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.texts import Wording, joined
from orkeon.runtime.engine.preflight import preflight, unfilled
from orkeon.runtime.events import Emit, noting
from orkeon.runtime.models.base import Model, ModelError
from orkeon.runtime.models.connect import connect
from orkeon.runtime.models.meter import BudgetExhausted
from orkeon.runtime.service.audiences import audience_of, memory_for
from orkeon.runtime.service.execution import Connect, carry_out
from orkeon.runtime.service.options import RunOptions
from orkeon.runtime.service.request import RunRequest, anywhere, capped, job_for, needs_model
from orkeon.runtime.service.run_report import Report
from orkeon.runtime.service.state import ANSWERS, JOURNAL, MEMORY, RUNS
from orkeon.runtime.steps.memory import Memory, memory_bytes, read_memory, remembers

_HOME = re.compile(r'"history": "(?:[A-Za-z]:)?[/\\]+(?:home|Users)[/\\]+([^/\\"]+)')


def run_once(options: RunOptions, request: RunRequest, report: Report, emit: Emit) -> None:
    settings, team = options.settings(), request.team
    job = job_for(request, settings)
    preflight(request.crew, job)
    if options.resume and not team:
        raise OrkeonError("RUN-NO-TEAM", Wording("run.no_team"))
    memory = _memory(request, options.replay, report) if remembers(request.crew) else None
    # A recording must hold every reply, so it takes none from earlier runs.
    answers = team / ANSWERS if team and not (options.record or options.replay) else None
    request = evolve(request, memory=memory, cache=answers)
    journal = team / JOURNAL if team and not options.replay else None

    with ExitStack() as stack:
        remote = None
        if options.cluster and needs_model(request.crew):
            from orkeon.runtime.service.cluster import ClusterModel, cluster_executor

            executor, threads = stack.enter_context(cluster_executor(options.cluster))
            remote = ClusterModel(executor)
            request = evolve(request, max_parallel=options.max_parallel or threads)

        def live() -> Model:
            paid = capped(
                remote or connect(settings.model, emit, options.unattended), request, settings, emit
            )
            if journal is None:
                return paid
            from orkeon.runtime.models.recording import resume

            return resume(paid, journal)

        model = model_for(options, request, live)
        if not (options.resume or options.replay):
            forget_replies(report)
        announce_start(emit, request, unfilled(request.crew, job))
        if remembers(request.crew) and memory is None:
            emit("warning", message=Wording("run.no_memory"))
        try:
            outcome = carry_out(request, settings, model, noting(emit, "task.completed", report.tasks))
        except (ModelError, BudgetExhausted):
            if journal and journal.exists():
                emit("warning", message=Wording("run.resume"))
            raise

    log = outcome.run.log
    if options.record and memory is not None and not log.nothing_new:
        write_atomic(_beside(options.record), memory_bytes(memory.of(job.owner)))
    if team and memory is not None and log.memory is not None and not (outcome.status or options.replay):
        report.memory = memory_bytes(evolve(log.memory, audience=audience_of(request.variables)))
    report.outcome, report.status, report.code = outcome, outcome.status, log.error_code
    if outcome.problems:
        report.message = joined(outcome.problems)
    elif log.nothing_new:
        report.message = log.output
    if verdict := outcome.verdict_json():
        emit("verdict.ready", **verdict, **log.metrics)


def model_for(options: RunOptions, request: RunRequest, live: Callable[[], Model]) -> Connect:
    """A crew that needs a model is refused at once if there is none. Any other never looks for one."""

    @cache
    def model() -> Model:
        if options.replay:
            from orkeon.runtime.models.recording import replay

            return replay(options.replay)
        if options.record:
            from orkeon.runtime.models.recording import record

            return record(live(), options.record)
        return live()

    if needs_model(request.crew):
        model()
    return model


def announce_start(emit: Emit, request: RunRequest, as_typed: list[str], inputs: int | None = None) -> None:
    """Warnings wait until nothing can refuse the run, so that a refusal is one line."""
    emit("run.started", run=1, target="crew", inputs=inputs, language=request.language)
    for name in as_typed:
        emit("warning", message=Wording("run.as_typed", name=name))


def forget_replies(report: Report) -> None:
    if report.team:
        shutil.rmtree(report.team / JOURNAL, ignore_errors=True)


def _beside(recording: Path) -> Path:
    """Where a recording keeps the memory that its run began with, which a replay needs again."""
    return recording.with_name(recording.name + ".memory")


def _memory(request: RunRequest, recording: Path | None, report: Report) -> Memory | None:
    if recording and _beside(recording).exists():
        return anywhere(read_memory(_beside(recording).read_bytes(), str(_beside(recording))))
    if (team := request.team) is None:
        return None
    report.memory_file, memory = memory_for(team, request)
    return Memory() if memory.snapshots and not memory.owner and _was_run_by_another(team) else memory


def _was_run_by_another(team: Path) -> bool:
    """Version 1 named no owner. The file's own, or the home folder where it last kept a result, may tell."""
    user = os.getuid() if hasattr(os, "getuid") else 0
    if user and (team / MEMORY).stat().st_uid != user:
        return True
    homes = _HOME.findall((team / RUNS).read_text("utf-8", "replace")) if (team / RUNS).is_file() else []
    return bool(homes) and homes[-1].lower() not in (Path.home().name.lower(), "shared", "public")
