"""`orkeon run` as people read it: the result on stdout, the rest on stderr."""

import os
import sys
from typing import TYPE_CHECKING

import click

from orkeon.cli.plain_output import columns, print_jsonl
from orkeon.cli.progress import Progress
from orkeon.cli.safe_text import inert
from orkeon.grammar.errors import Exit, OrkeonError
from orkeon.grammar.texts import say
from orkeon.runtime.events import EventStream
from orkeon.runtime.service.execution import Outcome
from orkeon.runtime.service.run_options import RunOptions
from orkeon.runtime.service.run_report import Report
from orkeon.runtime.service.running import run
from orkeon.runtime.service.state import STATUS

if TYPE_CHECKING:
    from orkeon.runtime.service.batch_summary import Summary

_RESULTS = ("met", "unmet", "unverified")


def run_shown(options: RunOptions, as_events: bool) -> int:
    progress = Progress()
    emit = EventStream(print_jsonl if as_events else progress.show)
    try:
        report = run(options, emit)
    except OrkeonError as error:
        emit("error", code=error.code, message=error.message, recoverable=False)
        emit("run.finished", run=1, success=False, status=STATUS[error.status], exitCode=int(error.status))
        raise
    finally:
        progress.clear()
    emit("run.finished", run=1, **(report.to_json() | {"verdict": None}))
    if report.outcome:
        if not as_events:
            _show_result(report, report.outcome)
        _show_notes(report, report.outcome)
        _show_checks(report, report.outcome)
    if report.batch and not as_events:
        _show_batch(report, report.batch)
    if report.sent and not as_events:
        key = "delivery.alerted" if report.status else "delivery.sent"
        _note(say(report.language, key, names=", ".join(report.sent)))
    return int(report.exit_code)


def _show_result(report: Report, outcome: Outcome) -> None:
    """A program that reads stdout gets no result that failed its checks."""
    if report.status is not Exit.OK:
        return
    log = outcome.run.log
    if sys.stdout.isatty() and log.reports and not log.nothing_new:
        from orkeon.cli.markdown_view import print_markdown

        print_markdown(inert(log.output))
    else:
        click.echo(inert(log.output))
    for real in report.deliverables.values():
        click.echo(inert(say(report.language, "run.wrote", path=real)))


def _show_notes(report: Report, outcome: Outcome) -> None:
    """What a report would say at its head, where the printed result does not."""
    log = outcome.run.log
    origins = [
        origin for step in log.steps if step.kind == "table" and step.output for origin in step.output.origins
    ]
    if report.status is not Exit.OK or not (origins or log.notes):
        return
    from orkeon.runtime.steps.report.layout import old_sources, remark_of

    # A warning was printed when it arose.
    lines = [remark_of(note, report.language) for note in log.notes if note.kind != "warning"]
    if log.today and not log.reports:
        lines.append(old_sources(origins, log.today, report.language))
    for line in dict.fromkeys(lines):
        if line not in log.output:
            _note(line)


def _show_checks(report: Report, outcome: Outcome) -> None:
    log, language = outcome.run.log, report.language
    if verdict := outcome.verdict_json():
        from orkeon.cli.verdict_view import verdict_lines

        # The lines below say what came of it.
        for line in verdict_lines(verdict | {"suggestions": ()}, language)[1:]:
            click.echo(line, err=True, color=False if os.environ.get("NO_COLOR") else None)
        musts = [row for row in verdict["criteria"] if row["kind"] == "must"]
        open_ones = [row["id"] for row in musts if row["result"] == "unverified"]
        if open_ones and outcome.unverified:
            _note(say(language, "run.unverified", ids=", ".join(open_ones)))
    if log.steps and not log.nothing_new:
        calls, seconds = sum(step.usage.model_calls for step in log.steps), f"{log.duration_ms / 1000:.1f}"
        _note(say(language, "run.cost", calls=calls, tokens=log.metrics["tokens"], seconds=seconds))
    if report.status:
        key = "run.failed" if report.status is Exit.FAILED else "run.not_conforming"
        _note(say(language, key, message=report.message))
    if report.status is Exit.NOT_CONFORMING and not report.rejected:
        _note(log.output)
    for real in report.rejected.values():
        _note(say(language, "run.rejected", path=real))


def _show_batch(report: Report, summary: "Summary") -> None:
    language, brief = report.language, report.request.brief if report.request else None
    criteria = brief.acceptance if brief else ()
    rows = [[say(language, f"run.column_{name}") for name in ("criterion", *_RESULTS)] + [""]]
    for criterion in criteria:
        counts = (f"{summary.criteria[criterion.id][result]}/{summary.total}" for result in _RESULTS)
        rows.append([f"{criterion.id} {criterion.kind}", *counts, criterion.statement])
    for line in columns(rows) if criteria else ():
        click.echo(line)
    totals = say(
        language,
        "run.batch",
        count=summary.total,
        ok=summary.statuses["ok"] - summary.unverified,
        unverified=summary.unverified,
        rejected=summary.statuses["not-conforming"],
        failed=summary.statuses["failed"],
        skipped=summary.skipped,
        tokens=summary.tokens,
    )
    click.echo(totals)
    click.echo(inert(say(language, "run.wrote", path=summary.results)))


def _note(text: str) -> None:
    click.echo(inert(text), err=True)
