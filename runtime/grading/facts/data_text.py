"""An output that is JSON, CSV, or the text of a workbook."""

import csv
import io
import json
from itertools import groupby
from typing import Any

from orkeon.runtime.data.values import Grid
from orkeon.runtime.grading.facts.markdown import outline
from orkeon.runtime.models.fences import fenced_blocks


def fenced_body(text: str) -> str | None:
    """What a fence holds, if the text is nothing else."""
    return next((fence.body for fence in fenced_blocks(text.strip()) if fence.is_whole), None)


class MalformedError(ValueError):
    def __init__(self, kind: str, reason: object) -> None:
        super().__init__(kind, reason)
        self.kind, self.reason = kind, str(reason)


def read_json(text: str) -> Any:
    def refuse(constant: str) -> None:
        raise ValueError(constant)

    try:
        return json.loads(text, parse_constant=refuse)
    except (ValueError, RecursionError) as error:
        raise MalformedError("json", error) from None


def read_csv(text: str) -> Grid:
    """Strict, unlike the reader of inputs: a program will take this file as it is."""
    delimiter = max(",;\t", key=text.strip().partition("\n")[0].count)
    try:
        reader = csv.reader(
            io.StringIO(text.strip()), delimiter=delimiter, strict=True, skipinitialspace=True
        )
        header, *rows = [tuple(row) for row in reader if row] or [()]
    except csv.Error as error:
        raise MalformedError("csv", error) from None
    for number, row in enumerate(rows, 2):
        if len(row) != len(header):
            raise MalformedError("csv_row", number)
    return Grid("", header, tuple(rows))


def csv_table(text: str) -> Grid | None:
    try:
        table = read_csv(text)
    except MalformedError:
        return None
    return table if table.columns[1:] else None


def labelled_cells(line: str) -> list[tuple[str, str]]:
    """A row of a workbook or a Word table as its reader writes it, `client: Acme | amount: 12`."""
    cells = [cell.partition(": ") for cell in line.split(" | ")]
    return [(label, value) for label, _, value in cells] if cells[1:] and all(c[1] for c in cells) else []


def tables_of(text: str) -> list[Grid]:
    """The Markdown tables, those that a reader wrote out, or the one table that the whole text is."""
    if tables := list(outline(text).tables.values()):
        return tables
    rows = ((labelled_cells(line), tuple(line.split(" | "))) for line in text.split("\n"))
    for (labels, width), run in groupby(rows, lambda row: (tuple(dict(row[0])), len(row[1]))):
        found = list(run)
        if labels:
            tables.append(Grid("", labels, tuple(tuple(dict(cells).values()) for cells, _ in found)))
        elif width > 1 and found[1:]:
            tables.append(Grid("", found[0][1], tuple(cells for _, cells in found[1:])))
    return tables or list(filter(None, [csv_table(text)]))
