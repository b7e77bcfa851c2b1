"""The tools that write Office files."""

from collections.abc import Mapping, Sequence
from typing import Any

from orkeon.rules.catalogue import catalogue, suffix
from orkeon.runtime.data.documents import reading
from orkeon.runtime.data.writing import MAX_CELL_CHARS, docx_bytes, xlsx_bytes
from orkeon.runtime.sandbox.mounts import normalise
from orkeon.runtime.tools.arguments import BadArguments
from orkeon.runtime.tools.tool_context import ToolContext


def docx_writer(
    bench: ToolContext,
    file_path: str,
    paragraphs: Sequence[str],
    title: str = "",
    bullet_items: Sequence[str] = (),
) -> str:
    path = _target("docx_writer", file_path)
    bench.mounts.write_bytes(path, docx_bytes(title, paragraphs, bullet_items))
    return f"Wrote {path}."


def xlsx_writer(
    bench: ToolContext, file_path: str, sheets: Sequence[Mapping[str, Any]], append_to_existing: bool = False
) -> str:
    path = _target("xlsx_writer", file_path)
    content = [(sheet.get("name", ""), sheet.get("headers", []), sheet["rows"]) for sheet in sheets]
    if any(
        len(str(cell)) > MAX_CELL_CHARS for _, head, rows in content for row in (head, *rows) for cell in row
    ):
        raise BadArguments(f"a cell holds at most {MAX_CELL_CHARS} characters")
    with bench.writing, reading(path):
        existing = bench.mounts.read_bytes(path) if append_to_existing and bench.mounts.exists(path) else None
        bench.mounts.write_bytes(path, xlsx_bytes(content, existing))
    return f"Wrote {path}."


def _target(tool: str, file_path: str) -> str:
    (wanted,) = catalogue()[tool].writes
    if suffix(path := normalise(file_path)) != wanted:
        raise BadArguments(f"file_path must end in {wanted}")
    return path
