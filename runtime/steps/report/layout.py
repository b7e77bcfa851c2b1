"""Decides what a report says, whatever its format."""

import json
from collections.abc import Iterator, Mapping, Sequence
from datetime import date

from attrs import evolve

from orkeon.compiler.recipe.display_names import count_text, date_text, heading_of, source_name
from orkeon.grammar.ir import Column, ReportStep, Section
from orkeon.grammar.steps import CHANGE, DOUBT
from orkeon.grammar.texts import LANGUAGES, say
from orkeon.runtime.data.values import Json, Origin, Table, Text, Value
from orkeon.runtime.steps.report.digest import digest, is_changes, starting_list, with_kinds_in_words
from orkeon.runtime.steps.report.listings import chart_of, listing_of, totals_of
from orkeon.runtime.steps.report.model import Block, Figure, Heading, Listing, Note, Paragraph, Part, Report

_NAMED_SOURCES = 5
# Fewer rows are counted at a glance.
_COUNTED_ROWS = 6


def lay_out(
    step: ReportStep,
    outputs: Mapping[str, Value],
    title: str,
    today: date,
    language: str,
    notes: Sequence[Note],
    preview_rows: int | None,
) -> Report:
    language = step.language or language
    language = language if language in LANGUAGES else "en"
    origins = list(dict.fromkeys(o for section in step.sections for o in outputs[section.step].origins))
    notes = [note for note in notes if note.kind != "start" or _is_about(note, origins)]
    if any(origin.recognised for origin in origins):
        notes.append(Note("scan"))
    remarks = tuple(dict.fromkeys(remark_of(note, language) for note in notes))
    blocks: list[Block] = [Paragraph.of(_dateline(origins, today, language), "quiet")]
    blocks += [Paragraph.of(remark, "note") for remark in remarks]
    parts = []
    for section in step.sections:
        value = outputs[section.step]
        is_start = any(note.kind == "start" and _is_about(note, value.origins) for note in notes)
        if is_start and isinstance(value, Table) and is_changes(value):
            value = starting_list(value)
        heading = section.title or heading_of(Column(section.step))
        body = _body(value, section, language)
        if not section.title and body and isinstance(body[0], Heading):
            body[0] = evolve(body[0], level=2)
        elif section.title or (len(step.sections) > 1 and not (body and isinstance(body[0], Figure))):
            blocks.append(Heading(heading))
        blocks += body if preview_rows is None else preview(body, preview_rows, language)
        totals = totals_of(value.columns, value.rows, section.totals) if isinstance(value, Table) else {}
        parts.append(Part(section.step, heading, value, totals))
    sources = tuple(dict.fromkeys(source_name(origin.source) for origin in origins))
    return Report(step.title or title, today, language, sources, remarks, tuple(blocks), tuple(parts))


def _is_about(note: Note, origins: Sequence[Origin]) -> bool:
    return not note.source or any(origin.source == note.source for origin in origins)


def remark_of(note: Note, language: str) -> str:
    if note.kind == "sample" and note.total:
        shown, total = count_text(note.count, language), count_text(note.total, language)
        return say(language, "report.sample_of", shown=shown, total=total)
    return note.text or say(language, f"report.{note.kind}")


def _dateline(origins: Sequence[Origin], today: date, language: str) -> str:
    names = list(dict.fromkeys(_origin_text(origin, today, language) for origin in origins))
    if not names:
        return date_text(today, language)
    listed = ", ".join(names[:_NAMED_SOURCES])
    if len(names) > _NAMED_SOURCES:
        listed = say(language, "report.more_files", files=listed, count=len(names) - _NAMED_SOURCES)
    return say(language, "report.dateline", date=date_text(today, language), files=listed)


def old_sources(origins: Sequence[Origin], today: date, language: str) -> str:
    """The dateline of those that last changed before yesterday, for a result that has none of its own."""
    old = [origin for origin in origins if _age(origin, today) > 1]
    return _dateline(old, today, language) if old else ""


def _age(origin: Origin, today: date) -> int:
    return (today - origin.modified.astimezone().date()).days if origin.modified else 0


def _origin_text(origin: Origin, today: date, language: str) -> str:
    details = [origin.part] if origin.part else []
    if (days := _age(origin, today)) > 0:
        details.append(say(language, "report.age", count=days))
    name = source_name(origin.source)
    return f"{name} ({', '.join(details)})" if details else name


def _body(value: Value, section: Section, language: str) -> list[Block]:
    if isinstance(value, Text):
        from orkeon.runtime.steps.report.from_markdown import prose

        return prose(value.text)
    if isinstance(value, Json):
        return [Paragraph.of(json.dumps(value.data, ensure_ascii=False, indent=2, default=str), "code")]
    if is_changes(value):
        return digest(value, section, language)
    if value.is_grouped and CHANGE.name in value.names:
        value = with_kinds_in_words(value, language)
    if not len(value.rows):
        return [Paragraph.of(say(language, "report.no_row"), "lead")]
    if DOUBT.name in value.names[1:] and value.columns[value.names.index(DOUBT.name)].type == "text":
        return _items(value, section, language)
    if len(value.rows) == len(value.columns) == 1:
        label = say(language, "report.label", label=heading_of(value.columns[0]))
        cell = value.rows[0][0]
        return [Figure(label, say(language, "report.no_value") if cell is None else cell, value.columns[0])]
    return _listed(listing_of(value.columns, value.rows, section, language), section, language)


def _listed(listing: Listing, section: Section, language: str) -> list[Block]:
    blocks: list[Block] = [*chart_of(listing, section, language), listing]
    if (count := len(listing.rows)) >= _COUNTED_ROWS:
        blocks.append(Paragraph.of(say(language, "report.rows", rows=count_text(count, language)), "quiet"))
    return blocks


def _items(table: Table, section: Section, language: str) -> list[Block]:
    """What an agent read from each item. Doubtful ones are marked, then listed with their reason."""
    at = table.names.index(DOUBT.name)
    columns = [*table.columns[:at], *table.columns[at + 1 :]]
    rows = [(*row[:at], *row[at + 1 :]) for row in table.rows]
    doubts = [(row[0], row[at]) for row in table.rows if row[at]]
    if doubts:
        columns.append(Column(DOUBT.name, heading=say(language, "report.doubt")))
        marks = (say(language, "report.doubtful") if row[at] else "" for row in table.rows)
        rows = [(*row, mark) for row, mark in zip(rows, marks, strict=True)]
    listing = listing_of(columns, rows, section, language)
    blocks = _listed(evolve(listing, missing=say(language, "report.not_found")), section, language)
    if doubts:
        reasons = [table.columns[0], Column(DOUBT.name, heading=say(language, "report.reason"))]
        blocks.append(Heading(say(language, "report.to_check", count=len(doubts)), 3, "changed"))
        blocks.append(listing_of(reasons, doubts, Section(section.step), language))
    return blocks


def preview(blocks: Sequence[Block], limit: int, language: str) -> Iterator[Block]:
    for block in blocks:
        if isinstance(block, Listing) and len(block.rows) > limit:
            yield Paragraph.of(say(language, "report.preview", shown=count_text(limit, language)), "note")
            yield evolve(block, rows=block.rows[:limit])
        else:
            yield block
