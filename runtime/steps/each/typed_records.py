"""From the model's records for one item to typed cells, each with its place or its doubt."""

from collections.abc import Sequence

from attrs import define, field

from orkeon.grammar.ir import Column, EachStep
from orkeon.grammar.texts import say
from orkeon.grammar.words import words
from orkeon.runtime.data.column_types import parse_cell
from orkeon.runtime.data.values import Cell
from orkeon.runtime.steps.each.answering import Record
from orkeon.runtime.steps.each.locating import Found, ItemText
from orkeon.runtime.steps.each.question import ABSENT, is_copied

_LONGEST_NAME = 6


@define
class Checked:
    """One row of the output, by field."""

    cells: dict[str, Cell] = field(factory=dict)
    # The item's line, and what stands there.
    places: dict[str, tuple[int, str]] = field(factory=dict)
    currencies: dict[str, str] = field(factory=dict)
    doubts: list[str] = field(factory=list)


def checked(records: Sequence[Record], text: str, step: EachStep, language: str) -> list[Checked]:
    """At least one, so that no item is ever dropped."""
    item = ItemText(text, language)
    rows = [_checked(record, item, step, language) for record in records]
    rows = [row for row in rows if row.cells or row.doubts]
    if not rows:
        return [Checked(doubts=[say(language, "each.nothing_found")])]
    if not step.many:
        rows = [_merged(rows, step.fields, language)]
    for row in rows:
        unchosen = (own for own in step.fields if own.values and own.name not in row.cells)
        row.doubts += [say(language, "each.no_choice", field=heading(own)) for own in unchosen]
        # A model that finds no name may copy the whole message in its place.
        for own in step.fields if len(words(text)) > _LONGEST_NAME and not step.many else ():
            if is_copied(own) and set(words(text)) <= set(words(str(row.cells.get(own.name, "")))):
                row.doubts.append(say(language, "each.whole_text", field=heading(own)))
        if not row.doubts and 2 * len(row.cells) < len(step.fields):
            row.doubts.append(say(language, "each.little_found"))
    return rows


def heading(column: Column) -> str:
    return column.heading or column.name


def _checked(record: Record, item: ItemText, step: EachStep, language: str) -> Checked:
    row = Checked()
    for column in step.fields:
        said = record[column.name]
        if isinstance(said, bool):
            row.cells[column.name] = said
            continue
        said = (said or "").strip()
        if not said or (said.casefold() == ABSENT and said not in column.values):
            continue
        if is_copied(column):
            found = item.find(" ".join(said.split()), column)
        else:
            cell = parse_cell(said, column.type, language)
            found = Found(cell, doubt="unreadable_value" if cell is None else "")
        if found.doubt:
            row.doubts.append(say(language, f"each.{found.doubt}", field=heading(column), value=said[:80]))
        if found.cell is not None:
            row.cells[column.name], row.currencies[column.name] = found.cell, found.currency
            if found.position is not None:
                row.places[column.name] = item.line_at(found.position)
                # The lines of an invoice are all parts of its total.
                if not step.many and (other := item.rival(found, column)):
                    values = {"field": heading(column), "value": said[:80], "other": other}
                    row.doubts.append(say(language, "each.rival", **values))
    return row


def _merged(rows: list[Checked], fields: Sequence[Column], language: str) -> Checked:
    """One record from those of a long item's parts. The first value stands, and another is a doubt."""
    merged = Checked(doubts=list(dict.fromkeys(doubt for row in rows for doubt in row.doubts)))
    for row in reversed(rows):
        merged.cells |= row.cells
        merged.places |= row.places
        merged.currencies |= row.currencies
    for column in fields:
        values = list(dict.fromkeys(row.cells[column.name] for row in rows if column.name in row.cells))
        if len(values) > 1 and column.composed and column.type == "text":
            merged.cells[column.name] = " ".join(map(str, values))
        elif len(values) > 1:
            listed = ", ".join(str(value)[:40] for value in values[:5])
            merged.doubts.append(say(language, "each.several_values", field=heading(column), values=listed))
    return merged
