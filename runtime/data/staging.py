"""A large CSV, rewritten in the one plain form that DuckDB is told to read.

Python's own parser decides where the cells end, as it does for a small file.
"""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import TextIO

from attrs import define, field

from orkeon.grammar.texts import Wording
from orkeon.runtime.data.grids import plain
from orkeon.runtime.data.headers import SEARCH_ROWS
from orkeon.runtime.data.limits import MAX_ROWS, Unreadable, require_time
from orkeon.runtime.data.readers.decoding import encoding_of
from orkeon.runtime.data.readers.delimited import broken, opening, records
from orkeon.runtime.data.totals import TOTAL_STEMS

# Between cells, and for a line break within one.
SEPARATOR, LINE_BREAK = "\x1f", "\x1e"
_ROW_END = "\x1d"
_CHUNK = 1 << 20
# After the first, chunks are small enough to stay in the processor's cache from one search to the next.
_LATER_CHUNK = 1 << 16
# The second is slow, so the first tells whether it is needed.
_OUTER_SPACE = re.compile(r" (?:[\x1f\n]|(?<![^\x1f\n] ))")
_OUTER_SPACES = re.compile(r"[ \t\x1e]+(?=[\x1f\n])|(?<![^\x1f\n])[ \t\x1e]+")
_STEMS = [stem.encode() for stem in TOTAL_STEMS]
_EMPTY_LINE = re.compile("\n\n")
_FIGURES = b"0123456789.,-/"


@define
class Staged:
    """What the text has shown so far."""

    delimiter: str = ","
    first_rows: list[list[str]] = field(factory=list)
    length: int = 0
    ends_a_line: bool = True
    # Below the first rows.
    mentions_totals: bool = False

    @property
    def names(self) -> list[str]:
        """Those of its columns in the database."""
        return [f"c{at}" for at in range(max([2, *map(len, self.first_rows)]))]


def stage(file: Path, staged: Staged) -> Iterator[str]:
    """The file in pieces of whole rows. `staged` is brought up to date with each."""
    with file.open(encoding=encoding_of(_telling_bytes(file))) as source:
        chunks = _chunks(source)
        first, staged.delimiter = opening(next(chunks, "").lstrip("\ufeff"))
        for chunk in chain([first], chunks):
            require_time()
            if "\0" in chunk:
                raise Unreadable(Wording("refusals.not_text"))
            text, staged.ends_a_line = _rows(chunk, source, staged.delimiter, staged.length)
            rest = text
            if not staged.length:
                *lines, rest = text.split("\n", SEARCH_ROWS)
                staged.first_rows = [line.replace(LINE_BREAK, "\n").split(SEPARATOR) for line in lines]
            if not staged.mentions_totals:
                staged.mentions_totals = _mentions_totals(rest)
            staged.length += text.count("\n")
            if staged.length > MAX_ROWS:
                raise Unreadable(Wording("refusals.too_many_rows", limit=MAX_ROWS))
            yield text


def _mentions_totals(text: str) -> bool:
    letters = text.encode().translate(None, _FIGURES).lower()
    # A single letter is looked for many times faster than a word.
    return any(all(letter in letters for letter in stem) and stem in letters for stem in _STEMS)


def _telling_bytes(file: Path) -> bytes:
    """The first part that is not plain ASCII, in whole lines."""
    with file.open("rb") as source:
        while chunk := source.read(_CHUNK) + source.readline(_CHUNK):
            if not chunk.isascii():
                return chunk + b"\0" * (len(chunk) % 2) if chunk.startswith(b"\xff\xfe") else chunk
    return b""


def _chunks(source: TextIO) -> Iterator[str]:
    size = _CHUNK
    while chunk := source.read(size) + source.readline(_CHUNK):
        yield chunk
        size = _LATER_CHUNK


def _rows(chunk: str, source: TextIO, delimiter: str, above: int) -> tuple[str, bool]:
    """A row a line, and whether the last was ended. A quoted cell may run on into the source."""
    is_ended = chunk.endswith("\n")
    if any(mark in chunk for mark in (SEPARATOR, LINE_BREAK, _ROW_END)):
        chunk = re.sub("[\x1d-\x1f]", " ", chunk)
    if '"' in chunk:
        lines = io.StringIO(chunk).readlines()
        reader = records(chain(lines, iter(source.readline, "")), delimiter)
        rows = []
        try:
            while reader.line_num < len(lines):
                rows.append(SEPARATOR.join(next(reader)))
        except csv.Error as error:
            raise broken(above + len(rows) + 1, error) from None
        text = _ROW_END.join(rows).replace("\n", LINE_BREAK).replace(_ROW_END, "\n") + "\n"
    else:
        text = chunk.replace(delimiter, SEPARATOR) + ("" if is_ended else "\n")
    text = plain(text)
    if "\t" in text or LINE_BREAK in text or _OUTER_SPACE.search(text):
        text = _OUTER_SPACES.sub("", text)
    # DuckDB would skip an empty line, and the rows would lose their numbers.
    if text.startswith("\n") or _EMPTY_LINE.search(text):
        text = re.sub(r"(?<![^\n])\n", SEPARATOR + "\n", text)
    return text, is_ended
