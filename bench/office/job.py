"""A job, and the folder that holds its need, two days of files and each day's right answer."""

import csv
import json
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path
from random import Random
from typing import Any

Row = dict[str, Any]
Files = dict[str, list[Row]]

TODAY = date(2026, 11, 16)


@dataclass
class Answer:
    # The values that must stand together on one line, for each line.
    rows: list[list[Any]]
    absent: list[str] = field(default_factory=list)
    ordered: bool = False
    figures: list[Any] = field(default_factory=list)


@dataclass
class Job:
    name: str
    need: str
    files: Callable[[Random], Files]
    # Takes each file's rows, in the order of `files`.
    answer: Callable[..., Answer]
    french: bool = False

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True)
        (folder / "need.txt").write_text(self.need, "utf-8")
        for day in (1, 2):
            files = self.files(Random(f"{self.name} {day}"))
            (folder / f"day{day}").mkdir()
            for name, rows in files.items():
                with (folder / f"day{day}" / name).open("w", encoding="utf-8", newline="") as file:
                    writer = csv.writer(file, delimiter=";" if self.french else ",")
                    writer.writerows([rows[0], *(map(self._spelt, row.values()) for row in rows)])
            answer = vars(self.answer(*files.values()))
            (folder / f"expected{day}.json").write_text(json.dumps(answer, default=float), "utf-8")

    def _spelt(self, cell: Any) -> Any:
        if self.french and isinstance(cell, date):
            return f"{cell:%d/%m/%Y}"
        return str(cell).replace(".", ",") if self.french and isinstance(cell, Decimal) else cell


def money(dice: Random, low: int, high: int) -> Decimal:
    return Decimal(dice.randint(100 * low, 100 * high)).scaleb(-2)


def day(dice: Random, first: int, last: int) -> date:
    """Some day between those offsets from today."""
    return TODAY + timedelta(dice.randint(first, last))


def grouped(rows: Iterable[Row], by: str | Callable[[Row], Any]) -> dict[Any, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row[by] if isinstance(by, str) else by(row)].append(row)
    return groups


def total(rows: Iterable[Row], *columns: str) -> Any:
    """The sum of a column, or of the product of two."""
    return sum(row[columns[0]] * (row[columns[1]] if columns[1:] else 1) for row in rows)


def having(rows: Iterable[Row], column: str, value: Any) -> list[Row]:
    return [row for row in rows if row[column] == value]


def summed(*columns: str) -> Callable[[list[Row]], Any]:
    return lambda rows: total(rows, *columns)


def mean(column: str) -> Callable[[list[Row]], Any]:
    return lambda rows: round(total(rows, column) / len(rows), 2)


def per(rows: Iterable[Row], by: str, figure: Callable[[list[Row]], Any]) -> Answer:
    return Answer([[name, figure(group)] for name, group in grouped(rows, by).items()])


def only(rows: list[Row], keep: Callable[[Row], Any], *shown: str, order: Any = None) -> Answer:
    """The rows to keep, named by the first of the columns shown."""
    kept = sorted(filter(keep, rows), key=order) if order else list(filter(keep, rows))
    names = {row[shown[0]] for row in kept}
    absent = sorted({row[shown[0]] for row in rows} - names)
    return Answer([[row[column] for column in shown] for row in kept], absent, ordered=bool(order))


def top(answer: Answer, count: int, sign: int = -1) -> Answer:
    ranked = sorted(answer.rows, key=lambda row: sign * row[-1])
    return Answer(ranked[:count], [row[0] for row in ranked[count:]], ordered=True)


def where(answer: Answer, keep: Callable[[Any], bool]) -> Answer:
    kept = [row for row in answer.rows if keep(row[-1])]
    return Answer(kept, [row[0] for row in answer.rows if row not in kept])
