"""The parts of a text. Where people would cut it differently, each way is given."""

import re
from collections.abc import Iterator
from itertools import pairwise

from orkeon.runtime.grading.facts.markdown import outline, starts_item, unmarked

URL = re.compile(r"\b(?:https?://|www\.)[^\s<>\"`«»“”|\]]+", re.IGNORECASE)
SET_APART = re.compile(r"(\*\*|__)[^*_]+\1:?|<<.+>>")
_END = r"[.!?…。！？][\"'”’»)*_]{0,3}"
_TITLES = "mr|mrs|ms|dr|prof|vs|e\\.g|i\\.e|cf|mme|mlle"
_ABBREVIATIONS = rf"{_TITLES}|etc|inc|incl|excl|ltd|co|no|st|jr|approx|env|ex|fig|ref|tel|[a-z]"


def lines(text: str) -> list[str]:
    return [line for line in text.splitlines() if line.strip()]


def parts(text: str, kind: str) -> list[list[str]]:
    """Each way to cut the text into parts of that kind, the most usual first."""
    match kind:
        case "line":
            return [lines(text)]
        case "bullet":
            return list_items(text, is_numbered=False)
        case "item":
            return list_items(text)
        case "heading":
            return [[unmarked(rows[0]) for rows in _sections(text, loosely)] for loosely in (False, True)]
        case "section":
            return [["\n".join(rows[1:]) for rows in _sections(text, loosely)] for loosely in (False, True)]
        case "sentence":
            return _sentences(text)
    return _paragraphs(text)


def indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def list_items(text: str, is_numbered: bool | None = None) -> list[list[str]]:
    """With and without the nested ones. An item takes in the indented lines that continue it."""
    page = outline(text)
    rows, starts = page.outside_code, {item.line for item in page.items}
    found = []
    for item in page.items:
        if is_numbered in (None, item.is_numbered):
            end = item.line + 1
            while (
                end < len(rows) and end not in starts and indent(rows[end].rstrip()) > indent(rows[item.line])
            ):
                end += 1
            found.append((item.depth, " ".join(map(unmarked, rows[item.line : end]))))
    outer = min((depth for depth, _ in found), default=0)
    return [[words for _, words in found], [words for depth, words in found if depth == outer]]


def _sections(text: str, loosely: bool) -> list[list[str]]:
    """Each heading, then the lines under it. Loosely, a line in bold or over a rule is a heading."""
    page = outline(text)
    starts = {heading.line for heading in page.headings if loosely or heading.mark != "-"}
    sections: list[list[str]] = []
    for number, line in enumerate(page.outside_code):
        if number in starts or (loosely and SET_APART.fullmatch(line.strip())):
            sections.append([line])
        elif sections:
            sections[-1].append(line)
    return sections


def _blocks(text: str) -> list[str]:
    """What blank lines set apart, headings and rules aside."""
    page = outline(text)
    aside = page.rules | {heading.line for heading in page.headings if heading.mark != "-"}
    rows = ("" if number in aside else line.rstrip() for number, line in enumerate(page.outside_code))
    return [block.strip("\n") for block in "\n".join(rows).split("\n\n") if block.strip()]


def _is_finished(text: str) -> bool:
    return bool(re.search(rf"{_END}$", text[-4:]))


def _paragraphs(text: str) -> list[list[str]]:
    blocks = _blocks(text)
    prose = [block for block in blocks if _is_finished(block) and unmarked(block) == block.strip()]
    by_line = re.split(r"(?<=[.!?])\n(?=\w)", blocks[0]) if len(blocks) == 1 else blocks
    return [blocks, prose or blocks, by_line]


def _cut_at_items(block: str) -> list[str]:
    rows = block.split("\n")
    starts = [number for number, row in enumerate(rows) if not number or starts_item(row)]
    return ["\n".join(rows[start:end]) for start, end in pairwise([*starts, len(rows)])]


def _sentences(text: str) -> list[list[str]]:
    runs = [unmarked(" ".join(run.split())) for block in _blocks(text) for run in _cut_at_items(block)]
    usual = [sentence for run in runs for sentence in split_sentences(run)]
    finished = [sentence for sentence in usual if _is_finished(sentence)]
    eager = [sentence for run in runs for sentence in split_sentences(run, _TITLES)]
    by_line = [
        sentence
        for block in _blocks(text)
        for row in lines(block)
        for sentence in split_sentences(unmarked(row))
    ]
    return [usual, finished or usual, eager, by_line]


def split_sentences(text: str, abbreviations: str = _ABBREVIATIONS) -> Iterator[str]:
    start = 0
    for end in re.finditer(rf"{_END}(?:\s+(?![\s»])|(?<=[。！？]))", text):
        before = text[max(0, end.start() - 8) : end.start() + 1]
        if not re.search(rf"(?<![\w'’])(?:{abbreviations})\.$", before, re.IGNORECASE):
            yield text[start : end.end()].strip()
            start = end.end()
    if re.search(r"\w", text[start:]):
        yield text[start:].strip()
