"""The file that a plan delivers, and the report that fills it."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from attrs import evolve

from orkeon.compiler.backends.placement import slugify
from orkeon.forge.known_words import spellings
from orkeon.forge.planning.plan import PlanRequest
from orkeon.forge.stages.interview.parts import FORMATS, named_formats
from orkeon.grammar.ir import Column, ReportStep, Section
from orkeon.grammar.paths import OUTPUT
from orkeon.grammar.phrases.criteria import json_keys
from orkeon.grammar.words import words
from orkeon.rules.catalogue import suffix
from orkeon.rules.mentions import Mentions
from orkeon.rules.planning import phrases, speaks_of

_WITH_CHARTS = (".html", ".xlsx", ".docx")
_LONGEST_TITLE = 120


def result_path(request: PlanRequest) -> str:
    brief, named = request.brief, PurePosixPath(request.result_name)
    # A brief written by hand may name its format only in its words.
    _, worded = named_formats(f"{brief.output_format} {brief.output_description} {brief.goal}")
    ending = FORMATS.get(brief.output_format) or FORMATS.get(worded, ".md")
    if suffix(named.name) in FORMATS.values():
        ending = suffix(named.name)
    elif json_keys(brief.acceptance):
        ending = ".json"
    return f"{OUTPUT}/{slugify(named.stem) or 'result'}{ending}"


def report(request: PlanRequest, sections: Sequence[Section]) -> ReportStep:
    step = ReportStep("result", (), (result_path(request),), _title(request.work), request.brief.language)
    return with_sections(step, sections)


def _title(work: str) -> str:
    """What is asked for, without the asking: "Show me the late orders" gives "Late orders"."""
    orders = sorted(phrases("request_word"), key=len, reverse=True)
    asking = "|".join(phrase.replace(" ", "[ -]") for phrase in orders)
    title = " ".join(work.split()).strip(" .,")
    title = re.sub(rf"(?i)^(?:please )?(?:{asking}) (?:(?:the|les|le|la) |l['’])?", "", title)
    return title[:1].upper() + title[1:] if len(title) <= _LONGEST_TITLE else ""


def retitled(step: ReportStep, request: PlanRequest, before: str, after: str) -> ReportStep:
    """The need's words no longer describe a query that was changed. A title of the user's own stays."""
    return evolve(step, title=after) if after and step.title in (_title(request.work), before) else step


def is_about_layout(change: str, columns: Sequence[str]) -> bool:
    """Whether it asks for a format, a total or a chart, and for nothing that a query does."""
    lists = ("plain_word", "request_word", "total_word", "chart_word", "line_word", "bar_word", "layout_word")
    formats = (phrase for name in FORMATS for phrase in spellings(name))
    totalled = [word for name in columns for word in words(name) if speaks_of(Mentions(change), "total_word")]
    rest = Mentions(change).without(
        [*formats, *totalled, *(phrase for name in lists for phrase in phrases(name))]
    )
    return not speaks_of(rest, "negative_word") and rest.is_idle


def with_sections(step: ReportStep, sections: Sequence[Section]) -> ReportStep:
    """A chart that no deliverable can hold gets a page of its own."""
    paths = step.paths
    if any(section.chart for section in sections) and paths and not any(map(_has_charts, paths)):
        paths += (str(PurePosixPath(paths[0]).with_suffix(".html")),)
    return evolve(step, sections=tuple(sections), paths=paths)


def in_format(step: ReportStep, wish: str) -> ReportStep:
    """Saved in the format that these words ask for, if they ask for one."""
    _, wanted = named_formats(wish)
    if not wanted or not step.paths or FORMATS[wanted] in map(suffix, step.paths):
        return step
    return evolve(
        step, paths=(str(PurePosixPath(step.paths[0]).with_suffix(FORMATS[wanted])), *step.paths[1:])
    )


def dressed(
    section: Section, columns: Sequence[Column], summable: Sequence[str], wish: str, totalling: Sequence[str]
) -> Section:
    """With the total and the chart that these words ask for, and without those that it can no longer have."""
    asked, names = Mentions(wish), [column.name for column in columns]
    totals = tuple(name for name in section.totals if name in names)
    if speaks_of(asked, *totalling):
        totals = tuple(summable)
    chart = section.chart
    if speaks_of(asked, "chart_word"):
        is_over_time = columns[0].type in ("date", "datetime") or speaks_of(asked, "month_word", "week_word")
        chart = (
            "line"
            if speaks_of(asked, "line_word") or (is_over_time and not speaks_of(asked, "bar_word"))
            else "bar"
        )
    can_chart = any(column.type in ("integer", "decimal") for column in columns[1:])
    return evolve(section, totals=totals, chart=chart if can_chart else None)


def _has_charts(path: str) -> bool:
    return suffix(path) in _WITH_CHARTS
