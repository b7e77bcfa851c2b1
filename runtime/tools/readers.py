"""The tools that read tables, Office files, PDFs and e-mails."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Any

from orkeon.rules.catalogue import catalogue, reader_for, suffix
from orkeon.runtime.data.capping import capped
from orkeon.runtime.data.documents import named, reader_of, reading
from orkeon.runtime.data.grid_text import table_text
from orkeon.runtime.data.grids import joined
from orkeon.runtime.data.limits import office_archive
from orkeon.runtime.data.values import Document
from orkeon.runtime.tools.arguments import BadArguments
from orkeon.runtime.tools.passage import Passage, lines_of
from orkeon.runtime.tools.tool_context import ToolContext, ToolError


def csv_reader(
    bench: ToolContext, path: str, has_header: bool = True, delimiter: str = "", max_rows: int | None = None
) -> Passage:
    from orkeon.runtime.data.readers import delimited

    delimiter = "\t" if delimiter.lower() in ("\\t", "tab") else delimiter
    if len(delimiter) > 1 or delimiter in ('"', "\n", "\r"):
        raise BadArguments("the delimiter must be one character; leave it out to have it detected")
    with bench.opened(path) as (path, data), reading(path):
        _require_format("csv_reader", path)
        document = bench.parse_with(delimited.read, PurePosixPath(path).stem, data, delimiter, has_header)
    bench.record(path, document := named(path, document))
    if max_rows and document.grids:
        table = document.grids[0]
        rows = table_text(table)
        # The title and the header do not count.
        max_rows += document.text.partition(rows)[0].count("\n") + rows.count("\n") + 1 - len(table.rows)
    return Passage(lines_of(document.text), (path,), max_pieces=max_rows, notes=document.gaps)


def pdf_reader(bench: ToolContext, path: str, page_range: str = "all") -> Passage:
    from orkeon.runtime.data.readers import pdf

    with bench.opened(path) as (path, data), reading(path):
        _require_format("pdf_reader", path)
        if suffix(path) != ".pdf":
            bench.record(path, picture := bench.parse(path, data))
            return Passage(lines_of(picture.text), (path,), notes=picture.gaps)
        pages = bench.parse_with(capped, ".pdf", data, pdf.pages, data)
    wanted = range(len(pages))
    if page_range.lower() != "all":
        bounds = re.fullmatch(r"([1-9]\d{0,8})(-\d{0,9})?", page_range.replace(" ", ""))
        last = int((bounds[2] or bounds[1]).lstrip("-") or len(pages)) if bounds else 0
        if not bounds or not (wanted := wanted[int(bounds[1]) - 1 : last]):
            raise BadArguments(f"page_range must be like 2 or 2-4, and the last page is {len(pages)}")
    return _some_of(bench, path, pages, wanted)


def xlsx_reader(
    bench: ToolContext,
    file_path: str,
    sheet_name: str = "",
    include_metadata: bool = False,
    has_header_row: bool = True,
) -> Passage:
    with bench.opened(file_path) as (path, data), reading(path):
        _require_format("xlsx_reader", path)
        sheets = bench.parse_with(
            capped, suffix(path), data, reader_of(suffix(path)).sheets, data, has_header_row
        )
        notes = _metadata(sheets=", ".join(sheets), **_authorship(path, data)) if include_metadata else []
    wanted = range(len(sheets))
    if sheet_name:
        names = [name.strip().casefold() for name in sheets]
        if (name := sheet_name.strip().casefold()) not in names:
            raise ToolError(f"{path} has no sheet {sheet_name!r}, only: {', '.join(sheets)}")
        wanted = wanted[names.index(name) :][:1]
    return _some_of(bench, path, list(sheets.values()), wanted, notes)


def docx_reader(
    bench: ToolContext, file_path: str, include_tables: bool = True, include_metadata: bool = False
) -> Passage:
    import docx

    from orkeon.runtime.data.readers import word

    with bench.opened(file_path) as (path, data), reading(path):
        _require_format("docx_reader", path)
        document = bench.parse(path, data)
        notes = list(document.gaps)
        if include_metadata:
            about = docx.Document(office_archive(data)).core_properties
            notes += _metadata(title=about.title, author=about.author, modified=about.modified)
        bench.record(path, document)
        if include_tables or not document.grids:
            return Passage(lines_of(document.text), (path,), notes=tuple(notes))
        # The tables count as one more piece, which this call does not ask for.
        lines = lines_of(word.read(path, data, include_tables=False).text)
        return Passage([*lines, ""], (path,), range(len(lines)), notes=(*notes, "Its tables are left out"))


def email_parser(bench: ToolContext, path: str, max_chars: int | None = None) -> Passage:
    with bench.opened(path) as (path, data):
        _require_format("email_parser", path)
        document = bench.parse(path, data)
    bench.record(path, document)
    return Passage(document.text, (path,), max_chars=max_chars, notes=document.gaps)


def _some_of(
    bench: ToolContext, path: str, parts: Sequence[Document], wanted: range, notes: Sequence[str] = ()
) -> Passage:
    """Some pages or sheets, placed in the whole so that several calls can add up to all of it."""
    bench.record(path, named(path, joined(parts)))
    lines = [lines_of(f"{part.text}\n") if part.text else [] for part in parts]
    start, stop = (sum(map(len, lines[:edge])) for edge in (wanted.start, wanted.stop))
    gaps = joined(parts[wanted.start : wanted.stop]).gaps
    return Passage(
        [line for part in lines for line in part], (path,), range(start, stop), notes=(*notes, *gaps)
    )


def _require_format(tool: str, path: str) -> None:
    # People save tables under .txt and other names of no format.
    unclaimed = tool == "csv_reader" and reader_for(path) == "file_read"
    if suffix(path) not in catalogue()[tool].reads and not unclaimed:
        raise ToolError(f"{tool} does not read {path}; {reader_for(path)} does")


def _authorship(path: str, data: bytes) -> dict[str, Any]:
    if suffix(path) not in (".xlsx", ".xlsm"):
        return {}
    from openpyxl import load_workbook

    from orkeon.runtime.data.readers.workbook import archive_of

    about = load_workbook(archive_of(data), read_only=True).properties
    return {"title": about.title, "author": about.creator}


def _metadata(**facts: Any) -> list[str]:
    return [f"{name}: {value}" for name, value in facts.items() if value]
