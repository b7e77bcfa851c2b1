"""A changes table as a digest: what is new, what changed and by how much, and what is gone."""

from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal

from attrs import evolve

from orkeon.compiler.recipe.display_names import heading_of
from orkeon.grammar.ir import Column, Section
from orkeon.grammar.steps import CHANGE, DOUBT
from orkeon.grammar.texts import say
from orkeon.runtime.data.headings import is_label
from orkeon.runtime.data.values import Cell, Row, Table
from orkeon.runtime.steps.report.listings import chart_of, listing_of
from orkeon.runtime.steps.report.model import Block, Heading, Listing, Paragraph, Tone, is_number

_KINDS: tuple[Tone, ...] = ("new", "changed", "gone")


def is_changes(table: Table) -> bool:
    if CHANGE.name not in table.names or table.is_grouped:
        return False
    place = table.names.index(CHANGE.name)
    # With only figures beside it, it sums the changes up rather than listing them.
    names_rows = any(is_label(c) or not is_number(c) for c in table.columns if c.name != CHANGE.name)
    return (
        names_rows and table.columns[place].type == "text" and all(row[place] in _KINDS for row in table.rows)
    )


def with_kinds_in_words(table: Table, language: str) -> Table:
    """Groups of changes are an ordinary table, in which `gone` is a word like any other."""
    at = table.names.index(CHANGE.name)
    words: dict[Cell, str] = {kind: say(language, f"report.{kind}") for kind in _KINDS}
    return evolve(
        table, rows=[(*row[:at], words.get(row[at], row[at]), *row[at + 1 :]) for row in table.rows]
    )


def starting_list(table: Table) -> Table:
    """A first run's rows, without the columns that compare them with nothing."""
    places = _Places(table).own
    columns = tuple(table.columns[place] for place in places)
    return evolve(table, columns=columns, rows=_picked(table.rows, places))


def digest(table: Table, section: Section, language: str) -> list[Block]:
    if not len(table.rows):
        return [Paragraph.of(say(language, "report.no_change"), "lead")]
    places = _Places(table)
    rows: dict[Cell, list[Row]] = {kind: [] for kind in _KINDS}
    for row in table.rows:
        rows[row[places.change]].append(row)
    counts = [say(language, f"report.count_{kind}", count=len(rows[kind])) for kind in _KINDS if rows[kind]]
    blocks: list[Block] = [Paragraph.of(", ".join(counts) + ".", "lead")]
    for kind, listed in zip(_KINDS, (_new, _changed, _gone), strict=True):
        if rows[kind]:
            blocks.append(Heading(say(language, f"report.{kind}"), 3, kind))
            for listing in listed(places, rows[kind], section, language):
                charts = chart_of(listing, section, language) if listing.signed else []
                blocks += [*charts, evolve(listing, tone=kind)]
    return blocks


class _Places:
    """Where each column stands. A query may have dropped some, and added others."""

    def __init__(self, table: Table) -> None:
        at = {name: place for place, name in enumerate(table.names)}
        self.columns = table.columns
        self.change = at[CHANGE.name]
        self.before = {at[name]: at[f"{name}_before"] for name in at if f"{name}_before" in at}
        differences = [at.get(f"{table.names[place]}_difference") for place in self.before]
        derived = {self.change, *self.before.values(), *differences}
        # An agent may have read the changes, and had no doubt.
        if DOUBT.name in at and not any(row[at[DOUBT.name]] for row in table.rows):
            derived.add(at[DOUBT.name])
        self.own = [place for place in at.values() if place not in derived]

    def naming(self, changed: int | None) -> list[int]:
        """What tells the reader which row this is: its key, and the first text, which is mostly a name."""
        texts = [place for place in self.before if self.columns[place].type == "text"]
        return [p for p in self.own if p not in self.before or (p in texts[:1] and p != changed)]


def _new(places: _Places, rows: list[Row], section: Section, language: str) -> list[Listing]:
    columns = [places.columns[place] for place in places.own]
    return [_without_empty_columns(columns, _picked(rows, places.own), section, language)]


def _gone(places: _Places, rows: list[Row], section: Section, language: str) -> list[Listing]:
    columns = []
    for place in places.own:
        column = places.columns[place]
        if place in places.before and is_number(column):
            column = _headed(column, "report.last", language)
        columns.append(column)
    last_seen = _picked(rows, [places.before.get(place, place) for place in places.own])
    return [_without_empty_columns(columns, last_seen, section, language)]


def _changed(places: _Places, rows: list[Row], section: Section, language: str) -> list[Listing]:
    """One listing for each column that changed, so that every cell of it keeps one type and one unit."""
    listings = []
    for now, before in places.before.items():
        if moved := [row for row in rows if row[now] != row[before]]:
            listings.append(_moves(places, now, moved, section, language))
    # Their change is in a column that the query left out.
    others = [row for row in rows if all(row[now] == row[before] for now, before in places.before.items())]
    return listings + (_new(places, others, section, language) if others else [])


def _moves(places: _Places, now: int, rows: list[Row], section: Section, language: str) -> Listing:
    column, naming = places.columns[now], places.naming(now)
    before = evolve(_headed(column, "report.before", language), name=f"{column.name}_before")
    columns = [*(places.columns[place] for place in naming), before, _headed(column, "report.now", language)]
    rows = _picked(rows, [*naming, places.before[now], now])
    if not is_number(column):
        return listing_of(columns, rows, section, language)
    signed = (
        evolve(column, name=f"{column.name}_difference", heading=say(language, "report.difference")),
        Column("%", "decimal", "%", "%"),
    )
    rows = [(*row, *_difference(row[-2], row[-1])) for row in rows]
    listing = listing_of([*columns, *signed], rows, section, language)
    return evolve(listing, signed=tuple(column.name for column in signed))


def _difference(before: Cell, now: Cell) -> tuple[Cell, Cell]:
    if not isinstance(before, int | Decimal) or not isinstance(now, int | Decimal):
        return None, None
    if not before:
        return now, None
    tenths = (Decimal(now - before) * 1000 / abs(Decimal(before))).to_integral_value(ROUND_HALF_UP)
    return now - before, Decimal(int(tenths)).scaleb(-1)


def _without_empty_columns(
    columns: list[Column], rows: list[Row], section: Section, language: str
) -> Listing:
    places = [place for place in range(len(columns)) if any(row[place] is not None for row in rows)] or [0]
    return listing_of([columns[place] for place in places], _picked(rows, places), section, language)


def _headed(column: Column, text: str, language: str) -> Column:
    return evolve(column, heading=say(language, text, column=heading_of(column)))


def _picked(rows: Sequence[Row], places: Sequence[int]) -> list[Row]:
    return [tuple(row[place] for place in places) for row in rows]
