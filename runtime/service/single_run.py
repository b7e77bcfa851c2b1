"""A single run, and the model that it uses."""

import shutil
from collections.abc import Callable
from contextlib import ExitStack
from functools import cache

from attrs import evolve

from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.steps import remembers
from orkeon.grammar.texts import Wording, joined
from orkeon.runtime.engine.preflight import preflight, unfilled
from orkeon.runtime.events import Emit, noting
from orkeon.runtime.models.base import Model, ModelError
from orkeon.runtime.models.connect import connect
from orkeon.runtime.models.meter import BudgetExhausted
from orkeon.runtime.service.execution import Connect, carry_out
from orkeon.runtime.service.request import RunRequest, capped, job_for, needs_model
from orkeon.runtime.service.run_options import RunOptions
from orkeon.runtime.service.run_report import Report
from orkeon.runtime.service.state import ANSWERS, JOURNAL


def run_once(options: RunOptions, request: RunRequest, report: Report, emit: Emit) -> None:
    settings, team = options.settings(), request.team
    job = job_for(request, settings)
    preflight(request.crew, job)
    if options.resume and not team:
        raise OrkeonError("RUN-NO-TEAM", Wording("run.no_team"))
    memory = None
    if remembers(request.crew):
        from orkeon.runtime.service.run_memory import first_memory

        memory = first_memory(request, options.replay, report)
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
    if memory is not None:
        from orkeon.runtime.service.run_memory import note_memory

        note_memory(options, request, job.owner, outcome, report)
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
