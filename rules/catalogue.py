"""The tools that a crew may name, read from catalogue.toml."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from posixpath import splitext
from typing import Any

from orkeon.grammar.frozen import frozen

# A tool of an MCP server is named mcp_<server>_<tool>. Only the settings know which ones exist.
MCP_PREFIX = "mcp_"

# Tools of the original Orkeon that have no counterpart here.
UNIMPLEMENTED = frozenset(
    {
        "brave_search",
        "count_pattern",
        "directory_search",
        "edit_file",
        "firefox",
        "github",
        "human_input",
        "image_generation",
        "list_mounts",
        "mdx_search",
        "pdf_search",
        "scrape_element",
        "txt_search",
        "web_search",
    }
)

_ANY_TEXT = "*"
_PICTURES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".webp")
_BINARY = frozenset(
    {".pdf", ".docx", ".xlsx", ".xlsm", ".xls", ".ods", ".db", ".sqlite", ".sqlite3", *_PICTURES}
)


@frozen
class Tool:
    name: str
    description: str
    # A JSON Schema.
    parameters: Mapping[str, Any]
    example: Mapping[str, Any]
    # File suffixes; "*" is any format that is text.
    reads: tuple[str, ...] = ()
    writes: tuple[str, ...] = ()
    network: bool = False
    sends: bool = False
    private: bool = False
    unsafe: bool = False


@cache
def catalogue() -> Mapping[str, Tool]:
    declared = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return {name: _tool(name, **fields) for name, fields in declared.items()}


def reader_for(path: str) -> str:
    """The tool best suited to read this file."""
    return next((tool.name for tool in catalogue().values() if suffix(path) in tool.reads), "file_read")


def can_read(tool: str, path: str) -> bool:
    reads = catalogue()[tool].reads if tool in catalogue() else ()
    return suffix(path) in reads or (_ANY_TEXT in reads and suffix(path) not in _BINARY)


def writer_for(path: str) -> str | None:
    """The tool that makes this file, when its format is binary and there is one."""
    return next((tool.name for tool in catalogue().values() if suffix(path) in tool.writes), None)


def suffix(path: str) -> str:
    return splitext(path)[1].lower()


def _tool(name: str, parameters: dict[str, Any], required: list[str], **fields: Any) -> Tool:
    schema = {"type": "object", "properties": parameters, "required": required, "additionalProperties": False}
    reads, writes = tuple(fields.pop("reads", ())), tuple(fields.pop("writes", ()))
    return Tool(name, parameters=schema, reads=reads, writes=writes, **fields)
