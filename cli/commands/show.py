"""orkeon show"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from orkeon.cli.safe_text import inert
from orkeon.driver.user_language import locale_language
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.ir import Column
from orkeon.grammar.paths import WORKSPACE
from orkeon.grammar.texts import Wording, say, translated
from orkeon.runtime.data.documents import read_document
from orkeon.runtime.data.formats import cell_text, set_aside_lines
from orkeon.runtime.data.tables import TABLE_SUFFIXES, read_tables, tables_in
from orkeon.runtime.data.values import Table
from orkeon.runtime.sandbox.mounts import Mount, Mounts

_WIDEST_CELL = 40
_MAX_SET_ASIDE = 20
_SPELLINGS = ("day_first", "month_first", "decimal_comma")


@click.command("show")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--rows", metavar="N", type=click.IntRange(0), default=10, help="Show this many rows (10).")
def command(file: Path, rows: int) -> None:
    """Print what a team would see of a file.

    For a table, that is its columns and their types, its key, what was set aside and its first rows.
    For any other document, it is the text.

    \b
    Example:
      orkeon show invoices.xlsx
    """
    if not file.is_file():
        raise OrkeonError("INPUT-UNREADABLE", Wording("commands.not_a_file", path=file))
    real, language = file.resolve(), locale_language()
    if file.suffix.lower() in TABLE_SUFFIXES:
        tables = read_tables(file.name, real)
        parts = [] if tables else [say(language, "show.no_table", name=file.name)]
    else:
        data = Mounts([Mount(real.parent, WORKSPACE, writable=False)]).read_bytes(f"{WORKSPACE}/{real.name}")
        document = read_document(file.name, data)
        tables = tables_in(document, file.name)
        parts = [document.text, *(say(language, "show.not_read", gap=gap) for gap in document.gaps)]
    parts += ["\n".join(_described(table, rows, language)) for table in tables]
    click.echo(inert("\n\n".join(filter(None, parts))))


def _described(table: Table, shown: int, language: str) -> Iterator[str]:
    count = len(table.rows)
    yield say(language, "show.table", name=table.name, count=count)
    yield say(language, "show.key", key=" + ".join(table.key) or Wording("show.no_key"))
    yield ""
    columns = [(column.heading, column.name, _holds(column, language)) for column in table.columns]
    headings = [say(language, key) for key in ("show.column", "show.in_a_query", "show.holds")]
    yield from _aligned([headings, *columns], ())
    aside = set_aside_lines(table, language)
    if len(aside) > _MAX_SET_ASIDE:
        aside[_MAX_SET_ASIDE:] = [say(language, "show.more_aside", count=len(aside) - _MAX_SET_ASIDE)]
    if remarks := [*(translated(fault, language) for fault in table.faults.values()), *aside]:
        yield from ["", *remarks]
    rows = [
        [_short(cell_text(cell, column, language)) for cell, column in zip(row, table.columns, strict=True)]
        for row in table.rows[:shown]
    ]
    if rows:
        numbers = [at for at, column in enumerate(table.columns) if column.type in ("integer", "decimal")]
        yield from ["", *_aligned([[_short(column.heading) for column in table.columns], *rows], numbers)]
        if count > len(rows):
            yield say(language, "show.more", count=count - len(rows))


def _holds(column: Column, language: str) -> str:
    spelling = say(language, f"show.{column.written}") if column.written in _SPELLINGS else ""
    details = ", ".join(filter(None, [say(language, f"show.{column.type}"), column.unit, spelling]))
    if not column.values:
        return details
    return say(language, "errors.about", name=details, message=", ".join(column.values))


def _short(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _WIDEST_CELL else f"{text[: _WIDEST_CELL - 1]}…"


def _aligned(rows: Sequence[Sequence[str]], to_the_right: Sequence[int]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (
            cell.rjust(widths[at]) if at in to_the_right else cell.ljust(widths[at])
            for at, cell in enumerate(row)
        )
        yield "  ".join(cells).rstrip()
