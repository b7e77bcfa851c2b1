"""What a run has to tell: its result, why there is none, or that it works again."""

import re
from collections import Counter
from collections.abc import Iterable
from datetime import date
from hashlib import sha256
from pathlib import PurePosixPath
from textwrap import shorten

from attrs import evolve

from orkeon.compiler.backends.markup import one_line
from orkeon.compiler.recipe.display_names import date_text
from orkeon.grammar.errors import Exit
from orkeon.grammar.frozen import frozen
from orkeon.grammar.ir import ReportStep, Section
from orkeon.grammar.texts import say, translated
from orkeon.runtime.data.values import Table, Text, Value
from orkeon.runtime.engine.log import RunLog
from orkeon.runtime.service.delivery.message import Notice
from orkeon.runtime.service.execution import Outcome
from orkeon.runtime.service.run_report import Report
from orkeon.runtime.steps.report import model
from orkeon.runtime.steps.report.layout import lay_out
from orkeon.runtime.steps.report.model import Paragraph

# It leaves room for the remedy in a short message.
_DETAIL_CHARS = 500
# By how its code begins, each error has a cause and a remedy in the catalogue.
_CAUSES = {
    "missing": ("INPUT-MISSING", "RUN-INPUT-MISSING", "RUN-MOUNT-", "MOUNT-", "RUN-EACH-EMPTY"),
    "suspect": ("RUN-EXPORT-SUSPECT",),
    "unreadable": (
        "INPUT-",
        "RUN-INPUT-",
        "RUN-SOURCE-",
        "RUN-CONTRACT-",
        "COLUMN-",
        "QUERY-",
        "TOOL-FAILED",
    ),
    "server": ("SOURCE-UNREACHABLE",),
    "model": ("MODEL-", "FORGE-LLM-"),
    "budget": ("FORGE-BUDGET-",),
    "unwritable": ("OUTPUT-UNWRITABLE",),
    "settings": ("SETTINGS-", "SEND-", "MCP-", "TOOL-REFUSED", "SOURCE-REFUSED", "SOURCE-NOT-ALLOWED"),
    "team": ("FORGE-", "FOLDER-", "RUN-STATE-"),
}


@frozen
class Letterhead:
    title: str
    language: str
    today: date

    def say(self, key: str, **values: object) -> str:
        return say(self.language, f"delivery.{key}", **values)

    def page(self, title: str, paragraphs: Iterable[Paragraph]) -> model.Report:
        blocks = (Paragraph.of(date_text(self.today, self.language), "quiet"), *paragraphs)
        return model.Report(title, self.today, self.language, (), (), blocks, ())


def result(report: Report, head: Letterhead) -> Notice | None:
    """None when there is nothing new."""
    if report.outcome:
        return _outcome(report.outcome, head)
    batch = report.batch
    if batch is None or batch.results is None or batch.skipped == batch.total:
        return None
    page = head.page(head.title, [Paragraph.of(head.say("batch", count=batch.total))])
    files = {batch.results.name: batch.results.read_bytes()}
    return Notice(head.title, page, files=files, place=str(batch.results.parent))


def alert(report: Report, head: Letterhead) -> Notice:
    causes = (name for name, codes in _CAUSES.items() if report.code.startswith(codes))
    cause = next(causes, "not_conforming" if report.status is Exit.NOT_CONFORMING else "other")
    subject = head.say("alert_subject", title=head.title)
    detail = translated(report.message, head.language) or report.code
    paragraphs = [
        Paragraph.of(head.say(f"cause_{cause}"), "lead"),
        Paragraph.of(shorten(detail, _DETAIL_CHARS, placeholder=" …"), "quote"),
        Paragraph.of(head.say(f"remedy_{cause}")),
        Paragraph.of(head.say("alert_end", place=report.team) if report.team else "", "quiet"),
    ]
    return Notice(subject, head.page(subject, filter(lambda one: one.text, paragraphs)), "failure")


def recovery(head: Letterhead, has_result: bool) -> Notice:
    subject = head.say("recovered_subject", title=head.title)
    text = head.say("recovered" if has_result else "recovered_quiet")
    return Notice(subject, head.page(subject, [Paragraph.of(text)]), "success")


def failure_mark(report: Report) -> str:
    """The same for the same failure, though its times, counts and a model's words vary from run to run."""
    verdict = report.outcome.verdict if report.outcome else None
    unmet = [row.id for row in verdict.criteria if row.result == "unmet"] if verdict else []
    cause = unmet or re.sub(r"\w*\d\w*", "", report.message)
    return sha256(ascii((int(report.status), report.code, cause)).encode()).hexdigest()[:16]


def _outcome(outcome: Outcome, head: Letterhead) -> Notice | None:
    run, log = outcome.run, outcome.run.log
    if log.nothing_new:
        return None
    step, outputs = _shown(log)
    values = [outputs[section.step] for section in step.sections]
    # A source changed, but in no way that the team was asked to report.
    if log.news and all(isinstance(value, Table) and not len(value.rows) for value in values):
        return None
    notes = [*log.notes, *(note for one in log.reports for note in one.notes)]
    page = lay_out(step, outputs, head.title, head.today, head.language, notes, None)
    if outcome.unverified:
        page = evolve(page, blocks=(*page.blocks, Paragraph.of(head.say("unverified"), "quiet")))
    names = Counter(PurePosixPath(path).name for path in run.deliverables)
    files = {}
    for path, data in run.deliverables.items():
        name = PurePosixPath(path).name
        files[one_line(name if names[name] == 1 else path.strip("/").replace("/", "-"))] = data
    place = str(run.places[min(run.deliverables)].parent) if files else ""
    subject = head.say("subject", title=page.title, date=date_text(head.today, head.language))
    return Notice(subject, page, files=files, place=place)


def _shown(log: RunLog) -> tuple[ReportStep, dict[str, Value]]:
    """All the crew's reports as one. Without any, what its last step gave."""
    outputs = {step.key: step.output for step in log.steps if step.output is not None}
    if log.reports:
        sections = dict.fromkeys(section for one in log.reports for section in one.step.sections)
        return evolve(log.reports[0].step, sections=tuple(sections)), outputs
    key, value = next(reversed(outputs.items()), ("result", Text(log.output)))
    return ReportStep(key, (Section(key),)), {key: value}
