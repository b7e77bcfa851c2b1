"""From the options of `orkeon run --each` to a batch."""

from contextlib import ExitStack
from functools import partial
from pathlib import Path

from orkeon.grammar.texts import Wording, joined
from orkeon.runtime.events import Emit
from orkeon.runtime.models.connect import connect
from orkeon.runtime.service.batch.batch_inputs import find_items
from orkeon.runtime.service.batch.batch_run import Workforce, check_batch, run_each
from orkeon.runtime.service.batch.work import work_on, work_on_cluster
from orkeon.runtime.service.cluster import cluster_executor
from orkeon.runtime.service.request import RunRequest, job_for, needs_model
from orkeon.runtime.service.run_options import RunOptions
from orkeon.runtime.service.run_report import Report
from orkeon.runtime.service.single_run import announce_start, model_for
from orkeon.runtime.threads import Threads


def run_batch(options: RunOptions, source: Path, request: RunRequest, report: Report, emit: Emit) -> None:
    settings = options.settings()
    job = job_for(request, settings)
    items = find_items(source, request, settings.private_files)
    as_typed = check_batch(request, job, items)
    with ExitStack() as stack:
        if options.cluster:
            executor, threads = stack.enter_context(cluster_executor(options.cluster))
            workforce = Workforce(executor, work_on_cluster, options.jobs or threads)
        else:
            model = model_for(options, request, lambda: connect(settings.model, emit, options.unattended))
            work = partial(work_on, settings=settings, model=model)
            name = settings.model.name if settings.model and needs_model(request.crew) else ""
            workforce = Workforce(Threads(), work, options.jobs or settings.max_parallel, name)
        announce_start(emit, request, as_typed, len(items))
        for line in items.set_aside:
            emit("warning", message=Wording("errors.about", name=source.name, message=line))
        summary = run_each(request, job, items, workforce, emit)
    report.batch, report.status = summary, summary.status
    counted = ((status, count) for status, count in summary.statuses.items() if count)
    report.message = joined((Wording(f"batch.{status}", count=count) for status, count in counted), ", ")
