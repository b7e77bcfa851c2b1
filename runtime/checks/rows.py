"""Whether each value that stands beside a row's name belongs to that row."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

from attrs import frozen

from orkeon.runtime.checks.figures import Figure, Key, cell_figures
from orkeon.runtime.checks.layout import split_sentences
from orkeon.runtime.checks.names import LONGEST_NAME, Mention, NameFinder, Words, words_of
from orkeon.runtime.documents.content import Table
from orkeon.runtime.documents.numbers import parse_number

_IDENTIFIER = frozenset(
    {"id", "no", "n", "num", "number", "numero", "ref", "reference", "sku", "code", "ticket"}
)
# What makes a value look forward to its name: `2.40 EUR for the hinge`.
_FOR = re.compile(
    r"\S*(?: \S+)? (?:for|pour) (?:(?:the|an?|each|le|la|les|une?) |l['’])?[*_\"]*", re.IGNORECASE
)


@frozen
class Misplaced:
    figure: Figure
    name: str
    # False when the sentence or the inputs allow another reading.
    sure: bool


def naming_columns(table: Table, only_unique: bool = False) -> list[int]:
    """The columns that tell rows apart, unlike a status or a currency."""
    variety = {}
    for index, name in enumerate(table.columns):
        cells = {row[index] for row in table.rows} - {""}
        is_identifier = not _IDENTIFIER.isdisjoint(words_of(name))
        if sum(_is_name(cell, is_identifier) for cell in cells) * 2 > len(cells):
            variety[index] = len(cells)
    most = max(variety.values(), default=0)
    first = min(variety, default=0)
    return [
        index
        for index, size in variety.items()
        if size == most or (not only_unique and (size * 4 >= most * 3 or (index == first and size > 1)))
    ]


def _is_name(cell: str, is_identifier: bool) -> bool:
    if cell.isdigit():
        return is_identifier and len(cell) > 2
    return len(cell) > 1 and bool(re.search(r"[^\W\d_]", cell)) and parse_number(cell) is None


class Rows:
    """The rows of every input table, numbered as one, by the names and the values that they hold."""

    def __init__(self, tables: Iterable[Table]) -> None:
        self.figures: list[Figure] = []
        self._of_name: dict[Words, set[int]] = defaultdict(set)
        self._of_value: dict[Key, set[int]] = defaultdict(set)
        self._tables_of: dict[Words | Key, set[int]] = defaultdict(set)
        self._main_names: set[Words] = set()
        self._shared: dict[frozenset[Words], set[int]] = {}
        first_row = 0
        for number, table in enumerate(tables):
            self._add(table, number, first_row)
            first_row += len(table.rows)
        self._finder = NameFinder(self._of_name)

    def _add(self, table: Table, number: int, first_row: int) -> None:
        main = naming_columns(table)
        for index in range(len(table.columns)):
            rows_of_cell = defaultdict(list)
            for row, cells in enumerate(table.rows, first_row):
                rows_of_cell[cells[index]].append(row)
            for cell, rows in rows_of_cell.items():
                for figure in cell_figures(cell, table.decimal_mark):
                    self.figures.append(figure)
                    for key in figure.keys:
                        self._of_value[key].update(rows)
                        self._tables_of[key].add(number)
                if _is_name(cell, index in main) and len(name := words_of(cell)) <= LONGEST_NAME:
                    self._of_name[name].update(rows)
                    self._tables_of[name].add(number)
                    if index in main:
                        self._main_names.add(name)

    def misplaced(self, text: str, claims: list[Figure], elsewhere: set[Key]) -> Iterator[Misplaced]:
        """`claims` are in the order of the text. `elsewhere` holds the values that inputs give outside tables."""
        for names, figure, sure in self._pairs(text, claims):
            if not self._belongs(figure, names):
                tables = {table for name in names for table in self._tables_of[name.name]}
                homes = {table for key in figure.keys for table in self._tables_of.get(key, ())}
                if homes & tables:
                    only_here = homes <= tables and elsewhere.isdisjoint(figure.keys)
                    label = ", ".join(dict.fromkeys(text[name.start : name.end] for name in names))
                    yield Misplaced(figure, label, sure and only_here)

    def _rows_of(self, names: list[Mention]) -> set[int]:
        """The rows that hold all these names."""
        key = frozenset(mention.name for mention in names)
        if key not in self._shared:
            first, *others = sorted((self._of_name[name] for name in key), key=len)
            self._shared[key] = first.intersection(*others) if others else first
        return self._shared[key]

    def _belongs(self, figure: Figure, names: list[Mention]) -> bool:
        rows = self._rows_of(names)
        return any(not rows.isdisjoint(self._of_value.get(key, ())) for key in figure.keys)

    def _pairs(self, text: str, claims: list[Figure]) -> Iterator[tuple[list[Mention], Figure, bool]]:
        """Each value, the names that it is given for, and whether that is sure."""
        mentions = list(self._finder.find(text))
        starts = [mention.start for mention in mentions]
        # The 8 of `Bolt M8` is part of a name.
        free = [
            f for f in claims if (at := bisect_right(starts, f.start)) == 0 or mentions[at - 1].end <= f.start
        ]
        events: list[Mention | Figure] = sorted([*mentions, *free], key=lambda event: event.start)
        positions = [event.start for event in events]
        topic: list[Mention] = []
        topic_line, topic_is_label, previous = "", False, ""
        for line in re.finditer(r".*\n?", text):
            if line[0].startswith("#") or not _continues(topic_line, topic_is_label, previous, line[0]):
                topic = []
            previous, start = line[0], line.start()
            for sentence in split_sentences(line[0]):
                start = text.index(sentence, start)
                found = events[
                    bisect_right(positions, start - 1) : bisect_right(positions, start + len(sentence) - 1)
                ]
                start += len(sentence)
                names = [event for event in found if isinstance(event, Mention)]
                values = [event for event in found if isinstance(event, Figure)]
                main = [name for name in names if name.name in self._main_names]
                if main:
                    yield from self._within_sentence(text, found, names, main)
                    topic, topic_line = main, line[0]
                    topic_is_label = not values and len(words_of(sentence)) <= 4 + sum(
                        len(n.name) for n in names
                    )
                elif topic:
                    yield from self._share(topic, values, topic_is_label or line[0] != topic_line)

    def _within_sentence(
        self, text: str, events: list[Mention | Figure], names: list[Mention], main: list[Mention]
    ) -> Iterator[tuple[list[Mention], Figure, bool]]:
        values = [event for event in events if isinstance(event, Figure)]
        if self._rows_of(main):
            yield from self._share(main, values, True)
            if self._rows_of(names) and len(names) > len(main):
                # `Norda's bolt is 0.30, against 0.34 elsewhere` names one supplier and is right.
                sure = not any(self._belongs(value, names) for value in values)
                yield from ((names, value, sure) for value in values if self._belongs(value, main))
            return
        kept = [event for event in events if isinstance(event, Figure) or event.name in self._main_names]
        runs = [list(run) for _, run in groupby(kept, key=type)]
        backward = isinstance(kept[0], Figure) and isinstance(kept[-1], Mention)
        for index, run in enumerate(runs):
            before = [name for name in runs[index - 1] if isinstance(name, Mention)] if index else []
            after = [
                name for near in runs[index + 1 : index + 2] for name in near if isinstance(name, Mention)
            ]
            values = [event for event in run if isinstance(event, Figure)]
            if values and after and not backward and _FOR.fullmatch(text, values[-1].start, after[0].start):
                yield from self._share(after[:1], [values.pop()], True)
            owners, rivals = (after, before) if backward or not before else (before, after)
            for group, value, sure in self._share(owners, values, True):
                yield (
                    group,
                    value,
                    sure and not (rivals and len(values) > 1 and self._belongs(value, rivals[:1])),
                )

    def _share(
        self, names: list[Mention], values: list[Figure], sure: bool
    ) -> Iterator[tuple[list[Mention], Figure, bool]]:
        """Values go to the one row that the names make up, else one to each name, else to the nearest name."""
        if not values:
            return
        if self._rows_of(names):
            yield from ((names, value, sure) for value in values)
        elif len(names) == len(values):
            yield from (([name], value, sure) for name, value in zip(names, values, strict=True))
        else:
            for value in values:
                nearest = names[-1] if names[-1].start < value.start else names[0]
                is_anyones = any(self._belongs(value, [name]) for name in names[-20:])
                yield [nearest], value, sure and not is_anyones


def _continues(topic_line: str, is_label: bool, previous: str, line: str) -> bool:
    """Whether a line is still about the row that an earlier one named."""
    if len(line) - len(line.lstrip()) > len(topic_line) - len(topic_line.lstrip()):
        return True
    return is_label and (topic_line.startswith("#") or bool(previous.strip()) or line.startswith(("-", "*")))
