"""Cutting inputs that are too large for one request into slices that each stand alone."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from attrs import evolve

from orkeon.grammar.frozen import frozen
from orkeon.rules.catalogue import suffix
from orkeon.runtime.data.grid_text import table_text
from orkeon.runtime.data.values import Grid
from orkeon.runtime.models.token_estimate import estimate_tokens
from orkeon.runtime.steps.task.material import Material, fenced, paragraphs

MAX_LINE = 1200
# A line, or as much of a long one as fits, ending at a space if it has any.
_LINE = re.compile(rf".{{0,{MAX_LINE}}}(?:\n|\Z)|.{{1,{MAX_LINE}}} |.{{{MAX_LINE}}}")


@frozen
class Unit:
    """A row of a table, or a line of text."""

    source: str
    position: int
    text: str
    # The table's name and columns, without its rows.
    head: Grid | None = None
    cells: tuple[str, ...] = ()


# Units that must stay together: one, or the rows that several tables hold under the same key.
Item = list[Unit]


def items_of(materials: Sequence[Material]) -> list[Item]:
    keys = _shared_keys(materials)
    items: list[Item] = []
    by_key: dict[tuple[tuple[str, str], ...], Item] = {}
    lines = ((material.name, *line) for material in materials for line in _lines(material))
    for position, (source, text, head, cells) in enumerate(lines):
        key = keys.get((source, head.name), {}) if head else {}
        twins = by_key.setdefault(tuple((name, cells[at]) for name, at in key.items()), []) if key else []
        if not twins:
            items.append(twins)
        twins.append(Unit(source, position, text, head, cells))
    return items


def _shared_keys(materials: Sequence[Material]) -> dict[tuple[str, str], dict[str, int]]:
    """For each table whose key another table has too, the names and positions of its key columns."""
    grids = [(material.name, grid) for material in materials for grid in material.document.grids]
    if len(grids) < 2:
        return {}
    from orkeon.runtime.data.tables import typed

    tables = {(source, grid.name): typed(grid) for source, grid in grids}
    uses = Counter(table.key for table in tables.values())
    return {
        place: {name: table.names.index(name) for name in table.key}
        for place, table in tables.items()
        if uses[table.key] > 1
    }


def cut(items: Sequence[Item], max_tokens: int, max_rows: int) -> Iterator[list[Item]]:
    batch: list[Item] = []
    named: set[tuple[str, Grid | None]] = set()
    tokens = rows = 0
    for item in items:
        size = sum(estimate_tokens(unit.text) + 1 for unit in item)
        # A source costs its fence and header once in each slice.
        opening = estimate_tokens(render([item])) - size if (item[0].source, item[0].head) not in named else 0
        if batch and (tokens + size + opening > max_tokens or rows >= max_rows):
            yield batch
            batch, named, tokens, rows = [], set(), 0, 0
            opening = estimate_tokens(render([item])) - size
        batch.append(item)
        named.add((item[0].source, item[0].head))
        tokens += size + opening
        rows += item[0].head is not None
    if batch:
        yield batch


def render(items: Sequence[Item]) -> str:
    units = sorted((unit for item in items for unit in item), key=lambda unit: unit.position)
    blocks = []
    for source, own in groupby(units, key=lambda unit: unit.source):
        texts = [
            table_text(evolve(head, rows=tuple(unit.cells for unit in run)))
            if head
            else "".join(unit.text for unit in run)
            for head, run in groupby(own, key=lambda unit: unit.head)
        ]
        blocks.append(fenced(source, "\n".join(text.strip("\n") for text in texts)))
    return paragraphs(*blocks)


def _lines(material: Material) -> Iterator[tuple[str, Grid | None, tuple[str, ...]]]:
    document = material.document
    rest = document.text
    if suffix(material.name) == ".json" and document.grids and rest.lstrip().startswith("["):
        rest = table_text(document.grids[0])
    for table in document.grids:
        before, found, after = rest.partition(table_text(table))
        if found and table.rows:
            rest = after
            yield from _prose(before)
            head = evolve(table, rows=())
            for row in table.rows:
                if len(text := table_text(evolve(head, rows=(row,))).rpartition("\n")[2]) <= MAX_LINE:
                    yield text, head, row
                else:
                    named = zip(table.columns, row, strict=False)
                    yield from _prose("".join(f"{column}: {cell}\n" for column, cell in named))
    yield from _prose(rest)


def _prose(text: str) -> Iterator[tuple[str, None, tuple[str, ...]]]:
    if text.strip():
        yield from ((line, None, ()) for line in _LINE.findall(text) if line)
