"""Formats .ork: one statement a line, two spaces a level. Comments, order and single blank lines stay."""

from typing import Any

from lark import Token, Tree

from orkeon.grammar.diagnostics import Diagnostic
from orkeon.grammar.frontend import Report
from orkeon.grammar.frozen import frozen
from orkeon.grammar.ork.keywords import trailing_words
from orkeon.grammar.ork.syntax import Syntax
from orkeon.grammar.strings import fence, unfence

_INDENT = "  "
# These belong to the statement before them: they may share its line, and are otherwise indented under it.
_TRAILING = trailing_words()


@frozen
class Formatted:
    """With syntax errors, `text` is the source as it was."""

    text: str
    diagnostics: tuple[Diagnostic, ...] = ()


def format_ork(text: str, file: str) -> Formatted:
    report = Report()
    tree = Syntax(text, file, report).tree
    diagnostics = report.parsed().diagnostics
    if tree is None or diagnostics:
        return Formatted(text, diagnostics)
    lines: list[str] = []
    _body(tree.children, "", lines)
    return Formatted("".join(f"{line}\n" for line in lines))


def _body(items: list[Any], indent: str, lines: list[str]) -> None:
    first = len(lines)
    breaks = 0
    leader = ""
    for item in items:
        kind = item.type if isinstance(item, Token) else "statement"
        if kind == "NEWLINE":
            breaks += 1
            continue
        if breaks > 1 and len(lines) > first:
            lines.append("")
        if kind == "COMMENT":
            _comment(item, indent, lines, inline=not breaks and bool(lines))
        else:
            word = "check" if kind == "CHECK" else item.children[0]
            trails = word in _TRAILING.get(leader, ())
            leader = leader if trails else word
            if trails and not breaks:
                lines[-1] += " "
            else:
                lines.append(indent + _INDENT * trails)
            if kind == "CHECK":
                lines[-1] += f"check {item.removeprefix('check').strip()}".rstrip()
            else:
                _statement(item, indent + _INDENT * (trails and bool(breaks)), lines)
        breaks = 0


def _statement(statement: Tree[Token], indent: str, lines: list[str]) -> None:
    parts: list[Any] = statement.children
    keyword, values, text, origin, owner, block = parts
    lines[-1] += keyword
    broken = False
    clauses = [token for clause in (origin, owner) if clause for token in clause.children]
    for token in (*values.children, *([text] if text else ()), *clauses):
        if token.type == "NEWLINE":
            broken = True
        elif token.type == "COMMENT":
            _comment(token, indent + _INDENT, lines, inline=not broken)
        else:
            source = (token.type == "FENCED" and fence(unfence(token), indent)) or token
            if broken:
                lines.append(indent + _INDENT + source)
            else:
                lines[-1] += source if token.type == "COMMA" else f" {source}"
            broken = False
    if block:
        lines[-1] += " {"
        _body(block.children[1:-1], indent + _INDENT, lines)
        lines.append(indent + "}")


def _comment(comment: str, indent: str, lines: list[str], *, inline: bool) -> None:
    if inline:
        lines[-1] += f"  {comment.rstrip()}"
    else:
        lines.append(indent + comment.rstrip())
