"""Labels that are written once above their rows, as a pivot table does."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import Literal

from attrs import evolve

from orkeon.grammar.words import folded
from orkeon.runtime.data.headers import figure_kind, filled
from orkeon.runtime.data.values import Grid, SetAside


def filled_down(grid: Grid) -> Grid:
    """Each row with the labels of its groups. A label that had a row to itself no longer has."""
    rows, count = list(grid.rows), 0
    has_subtotals = sum(part.reason == "total" for part in grid.set_aside) > 1
    notes, signs = [], set()
    while count < len(grid.columns) - 1:
        if (sign := _sign_of_groups(rows, count, has_subtotals)) == "unfilled":
            notes.append(SetAside(sign, grid.columns[count], grid.lines[0]))
        if sign not in ("filled", "guessed"):
            break
        signs.add(sign)
        label = ""
        for at, row in enumerate(rows):
            label = row[count] or (label if at and row[:count] == rows[at - 1][:count] else "")
            rows[at] = (*row[:count], label, *row[count + 1 :])
        count += 1
    if not count:
        return evolve(grid, set_aside=(*grid.set_aside, *notes))
    kept = [at for at, row in enumerate(rows) if any(row[count:]) or not _heads_next(rows, at, count)]
    note = SetAside(
        "guessed" if "guessed" in signs else "filled", ", ".join(grid.columns[:count]), grid.lines[0]
    )
    return evolve(
        grid,
        rows=tuple(rows[at] for at in kept),
        lines=tuple(grid.lines[at] for at in kept),
        set_aside=(*grid.set_aside, note, *notes),
    )


def _heads_next(rows: Sequence[tuple[str, ...]], at: int, count: int) -> bool:
    own = tuple(filter(None, rows[at][:count]))
    return at + 1 < len(rows) and rows[at + 1][: len(own)] == own


def _sign_of_groups(
    rows: Sequence[tuple[str, ...]], place: int, has_subtotals: bool
) -> Literal["filled", "guessed", "unfilled", ""]:
    """A column that is merely often empty must stay so. Gaps alone leave it in doubt, likely or unlikely."""
    rows = [row for row in rows if any(row[place:])]
    starts = [at for at, row in enumerate(rows) if row[place]]
    if len(starts) < 2 or starts[0] or len(starts) == len(rows):
        return ""
    labels = [rows[at][: place + 1] for at in starts]
    groups = [rows[start:end] for start, end in pairwise([*starts, len(rows)])]
    long = [group for group in groups if group[1:]]
    if len(set(labels)) < len(labels) or any(len({row[:place] for row in group}) > 1 for group in groups):
        return ""
    # A row that has lost its reference, or a fee that is charged once, is no group.
    is_figure = all(figure_kind(label[-1]) == "number" for label in labels)
    if place and is_figure:
        return ""
    if len(long) < 2 or len(long) * 3 < len(groups):
        return "unfilled" if len(groups) * 3 <= len(rows) * 2 else ""
    members = [[row[place + 1] for row in group if row[place + 1]] for group in groups]
    everyone = [member for group in members for member in group]
    are_alike = len(set(everyone)) < len(everyone) and all(len(set(own)) == len(own) for own in members)
    names = [[folded(label[-1]) for label in own] for _, own in groupby(labels, lambda label: label[:-1])]
    if (
        has_subtotals
        or (are_alike and not any(figure_kind(member) == "number" for member in everyone))
        or (
            len(labels) > 2
            and not is_figure
            and all(own == sorted(own) for own in names)
            and len(long) * 2 >= len(groups)
        )
        or all(max(filled(group[0])) == place for group in long)
    ):
        return "filled"
    return "guessed" if len(long) == len(groups) else "unfilled"
