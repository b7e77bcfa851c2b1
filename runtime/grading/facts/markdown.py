"""The structure of a Markdown text, by the lines that each part takes up."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from attrs import field

from orkeon.grammar.frozen import frozen
from orkeon.runtime.data.values import Grid

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

# People take these for bullets, though Markdown does not.
_OTHER_BULLETS = re.compile(r"^([ \t]*)(?:[•◦▪‣●·][ \t]*|[–—][ \t]+)(?=\S)", re.MULTILINE)
_BRACKETED_NUMBER = re.compile(r"^([ \t]*)\((\d{1,3}\)[ \t])", re.MULTILINE)


@frozen
class Item:
    line: int
    is_numbered: bool
    depth: int
    # The first line of its list, and of the item that it is nested in.
    list_line: int
    parent_line: int | None


@frozen
class Heading:
    line: int
    level: int
    # `#`, or the `=` or `-` that underlines it.
    mark: str


@frozen
class Outline:
    lines: list[str]
    items: list[Item] = field(factory=list)
    headings: list[Heading] = field(factory=list)
    # By the line of the header.
    tables: dict[int, Grid] = field(factory=dict)
    fences: list[range] = field(factory=list)
    # Horizontal rules, and the underlines of headings.
    rules: set[int] = field(factory=set)

    @property
    def outside_code(self) -> list[str]:
        code = {line for fence in self.fences for line in fence}
        return ["" if number in code else line for number, line in enumerate(self.lines)]


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Nobody means indented text as code, and inline marks do not bear on the structure.
    return MarkdownIt("commonmark", {"html": False}).enable("table").disable(["code", "inline", "reference"])


@lru_cache(maxsize=8)
def outline(text: str) -> Outline:
    text = _BRACKETED_NUMBER.sub(r"\1\2", _OTHER_BULLETS.sub(r"\1- ", re.sub(r"\r\n?", "\n", text)))
    found = Outline(text.split("\n"))
    lists: list[Token] = []
    open_items: list[int] = []
    tokens = _parser().parse(text)
    for at, token in enumerate(tokens):
        start, end = token.map or (0, 0)
        match token.type:
            case "bullet_list_open" | "ordered_list_open":
                lists.append(token)
            case "bullet_list_close" | "ordered_list_close":
                lists.pop()
            case "list_item_open":
                parent = open_items[-1] if open_items else None
                if unmarked(found.lines[start] + " ") and parent != start:
                    first = (lists[-1].map or [start])[0]
                    found.items.append(Item(start, lists[-1].tag == "ol", len(open_items), first, parent))
                open_items.append(start)
            case "list_item_close":
                open_items.pop()
            case "heading_open":
                is_underlined = token.markup in "=-"
                found.headings.append(Heading(end - 1 - is_underlined, int(token.tag[1]), token.markup[0]))
                if is_underlined:
                    found.rules.add(end - 1)
            case "hr":
                found.rules.add(start)
            case "fence":
                found.fences.append(range(start, end))
            case "table_open":
                found.tables[start] = _grid(tokens, at)
    return found


def _grid(tokens: "list[Token]", start: int) -> Grid:
    rows: list[list[str]] = []
    for at in range(start, len(tokens)):
        if tokens[at].type == "table_close":
            break
        if tokens[at].type == "tr_open":
            rows.append([])
        elif tokens[at].type == "inline":
            rows[-1].append(tokens[at].content.strip(" \t*`"))
    return Grid("", tuple(rows[0]), tuple(map(tuple, rows[1:])))


def unmarked(line: str) -> str:
    """Without its list or heading mark."""
    mark = _opening_mark(line)
    return (line.partition(mark)[2] if mark else line.lstrip(" \t>")).strip()


def starts_item(line: str) -> bool:
    return _opening_mark(line)[:1] not in ("", "#") and bool(unmarked(line))


def _opening_mark(text: str) -> str:
    """A mark that nothing follows is text, as in the answer `100.`."""
    line = text.partition("\n")[0]
    # Most lines start with a word, and need no parsing.
    for token in () if line.lstrip()[:1].isalpha() else _parser().parse(line):
        if token.type in ("list_item_open", "heading_open"):
            return token.markup if line.partition(token.markup)[2] else ""
    return ""
