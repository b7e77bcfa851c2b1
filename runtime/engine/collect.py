"""Gathering what a run's steps came to into its log."""

from orkeon.grammar.ir import ReportStep, TableStep
from orkeon.grammar.paths import SCRATCH, within
from orkeon.grammar.texts import Wording, joined
from orkeon.rules.catalogue import suffix, writer_for
from orkeon.runtime.data.documents import read_document
from orkeon.runtime.data.values import Document, Table, Text
from orkeon.runtime.engine.log import ReportLog, RunLog
from orkeon.runtime.engine.preflight import promised_files
from orkeon.runtime.engine.runner import Runner
from orkeon.runtime.steps.step_log import StepLog
from orkeon.runtime.steps.task.step import text_of


def log_of(runner: Runner) -> RunLog:
    run = runner.run
    job, toolbox = run.job, run.toolbox
    steps = tuple(runner.logs[key] for key in runner.nodes if key in runner.logs)
    failures = runner.failures
    promised = promised_files(run.crew)
    written = () if failures else job.mounts.written
    delivered = [path for _, path in promised if path in written]
    delivered = delivered or [path for path in sorted(written) if not within(path, SCRATCH)]
    reports = [
        node for key, node in runner.nodes.items() if isinstance(node, ReportStep) and key in runner.results
    ]
    laid_out = {path: report.key for report in reports for path in report.paths if path in written}
    table_files = (
        origin.source
        for key, result in runner.results.items()
        if isinstance(runner.nodes[key], TableStep)
        for origin in result.output.origins
    )
    unread = (*toolbox.unread(), *(gap for step in steps for gap in runner.contexts[step.key].unread))
    results = (runner.results[key] for key in runner.nodes if key in runner.results)
    return RunLog(
        output=_output(steps, runner) if len(steps) == len(runner.nodes) else "",
        deliverables={path: _delivered_text(path, runner, laid_out.get(path)) for path in delivered},
        sources={**dict.fromkeys(table_files, Document("")), **toolbox.sources},
        fresh=run.watch.fresh,
        earlier=run.watch.earlier,
        computed=toolbox.computed,
        given=job.given,
        error=joined(map(_failure, failures)) if failures else "",
        error_code=failures[0].error_code if failures else "",
        missing={key: path for key, path in promised if path not in written},
        unread=tuple(dict.fromkeys(unread)),
        today=job.today,
        steps=steps,
        shown={
            path: tuple(runner.results[name].output for name in runner.inputs[key])
            for path, key in laid_out.items()
        },
        reports=tuple(_report_log(report, runner) for report in reports),
        notes=tuple(dict.fromkeys(note for done in results for note in done.labels)),
        queried=toolbox.queried,
    )


def _failure(step: StepLog) -> str:
    return Wording("run.step_failed", kind=step.kind, step=step.key, cause=step.error)


def _report_log(report: ReportStep, runner: Runner) -> ReportLog:
    from orkeon.runtime.steps.reporting import notes_of, without_false_totals

    run, context = runner.run, runner.contexts[report.key]
    return ReportLog(
        without_false_totals(report, context), run.crew.goal, run.job.language, notes_of(report, context)
    )


def _output(steps: tuple[StepLog, ...], runner: Runner) -> str:
    """A report is the result even when a task that it does not show comes after it."""
    last = next((step for step in reversed(steps) if step.kind == "report"), steps[-1] if steps else None)
    if last is None or last.output is None:
        return ""
    if isinstance(last.output, Table):
        from orkeon.runtime.steps.reporting import preview

        return preview(last.key, runner.results[last.key], runner.run)
    return text_of(last.output)


def _delivered_text(path: str, runner: Runner, report: str | None) -> str:
    is_marked_up = bool(writer_for(path)) or suffix(path) == ".html"
    # A report's other formats say what its Markdown says, and reading a workbook back is slow.
    if report and is_marked_up and isinstance(output := runner.results[report].output, Text):
        return output.text
    data = runner.run.job.mounts.read_bytes(path)
    return read_document(path, data).text if writer_for(path) else data.decode(errors="replace")
