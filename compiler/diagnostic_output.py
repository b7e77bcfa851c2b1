"""Diagnostics as people and tools read them: text with the source underlined, JSON, and SARIF."""

import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any
from urllib.parse import quote

from orkeon import __version__
from orkeon.grammar.diagnostics import Diagnostic
from orkeon.grammar.ir import Span

# A longer source line, as in JSON written on one line, is shown as a window around the fault.
_WINDOW = 120
_LEAD = 40

# Dresses a piece of text for its role: "error", "warning", "message" or "frame".
Paint = Callable[[str, str], str]


def as_text(
    diagnostics: Iterable[Diagnostic], sources: Mapping[str, str], paint: Paint = lambda text, role: text
) -> str:
    lines = cache(lambda file: sources[file].split("\n") if file in sources else [])
    return "\n\n".join(_block(item, lines(item.span.file), paint) for item in diagnostics)


def summary(diagnostics: Sequence[Diagnostic]) -> str:
    """Such as `2 errors, 1 warning`; empty when there is nothing to count."""
    counts = {kind: sum(item.severity == kind for item in diagnostics) for kind in ("error", "warning")}
    return ", ".join(f"{count} {kind}{'s' * (count > 1)}" for kind, count in counts.items() if count)


def as_json(diagnostics: Iterable[Diagnostic]) -> list[dict[str, Any]]:
    """`line` and `column` are 0 where the source has no positions."""
    return [
        {
            "code": item.code,
            "severity": item.severity,
            "message": item.message,
            "help": item.help,
            "file": item.span.file,
            "line": item.span.line,
            "column": item.span.column,
        }
        for item in diagnostics
    ]


def as_sarif(diagnostics: Sequence[Diagnostic], titles: Mapping[str, str]) -> dict[str, Any]:
    """A SARIF 2.1.0 log. `titles` gives the one-line description of each code."""
    codes = {code: index for index, code in enumerate(dict.fromkeys(item.code for item in diagnostics))}
    rules = [{"id": code, "shortDescription": {"text": titles.get(code) or code}} for code in codes]
    results = [
        {
            "ruleId": item.code,
            "ruleIndex": codes[item.code],
            "level": item.severity,
            "message": {"text": f"{item.message}\nhelp: {item.help}" if item.help else item.message},
            "locations": [{"physicalLocation": _sarif_location(item.span)}],
        }
        for item in diagnostics
    ]
    tool = {"driver": {"name": "orkeon", "version": __version__, "rules": rules}}
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": tool, "columnKind": "unicodeCodePoints", "results": results}],
    }


def _sarif_location(span: Span) -> dict[str, Any]:
    if span.file.startswith("/"):
        uri = "file://" + quote(span.file, errors="replace")
    elif span.file[1:3] == ":/":
        uri = "file:///" + span.file[:2] + quote(span.file[2:], errors="replace")
    else:
        uri = quote(span.file, errors="replace")
    location: dict[str, Any] = {"artifactLocation": {"uri": uri}}
    if span.line:
        location["region"] = {"startLine": span.line, "startColumn": max(span.column, 1)}
        if (span.end_line, span.end_column) > (span.line, span.column):
            location["region"] |= {"endLine": span.end_line, "endColumn": span.end_column}
    return location


def _block(item: Diagnostic, lines: Sequence[str], paint: Paint) -> str:
    span = item.span
    margin = " " * len(str(span.line))
    heading = paint(f"{item.severity}[{item.code}]", item.severity)
    block = [heading + paint(f": {_visible(item.message)}", "message")]
    if span.file:
        place = f"{span.file}:{span.line}:{span.column}" if span.line else span.file
        block.append(f"{margin}{paint('-->', 'frame')} {_visible(place)}")
    if 0 < span.line <= len(lines):
        before, fault, after = _excerpt(lines[span.line - 1], span)
        bar = paint(f"{margin} |", "frame")
        block += [
            bar,
            f"{paint(f'{span.line} |', 'frame')} {before}{fault}{after}".rstrip(),
            f"{bar} {' ' * _width(before)}{paint('^' * max(_width(fault), 1), item.severity)}",
        ]
    if item.help:
        block.append(f"{paint(f'{margin} =', 'frame')} {paint('help', 'message')}: {_visible(item.help)}")
    return "\n".join(block)


def _excerpt(line: str, span: Span) -> tuple[str, str, str]:
    """What comes before the fault on its first line, the fault, and what follows."""
    length = len(line) - line.endswith("\r")
    start = min(max(span.column - 1, 0), length)
    end = length if span.end_line > span.line else max(span.end_column - 1, start + 1)
    left = 0 if length <= _WINDOW else max(start - _LEAD, 0)
    right = min(left + _WINDOW, length)
    end = min(end, right)
    before = "..." * (left > 0) + line[left:start]
    after = line[end:right] + "..." * (right < length)
    return _visible(before), _visible(line[start:end]), _visible(after)


def _visible(text: str) -> str:
    """On one line, with nothing that a terminal would act on."""
    if text.isprintable():
        return text
    spaced = text.replace("\t", "    ").replace("\n", " ")
    return "".join(c if c.isprintable() or unicodedata.category(c) == "Zs" else "\ufffd" for c in spaced)


def _width(text: str) -> int:
    """The terminal cells that a text takes."""
    if text.isascii():
        return len(text)
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)
