"""From words at their places on a page to lines, in the order in which a person reads them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from attrs import evolve

from orkeon.grammar.frozen import frozen
from orkeon.runtime.data.readers.marks import glued, raised

# Gaps, as shares of the text's height. A typewriter's space is 0.6.
_SPACE = 0.1
_CELL_GAP = 0.7
_WIDEST_JUSTIFIED = 2.5
_PROSE_WORDS = 4
_MAX_GUTTERS = 6


@frozen
class Box:
    """A word, or several that belong together."""

    text: str
    left: float
    right: float
    top: float
    bottom: float

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2


# From left to right, with a wide gap or a rule between each box and the next.
Line = list[Box]


def lines_of(words: Iterable[Box], rules: Sequence[Box] = ()) -> list[Line]:
    """`rules` are the page's vertical strokes."""
    levels = _levels(words)
    pairs = (pair for line in levels for pair in pairwise(line))
    starts = Counter(
        round(word.left) for last, word in pairs if word.left - last.right > word.height * _CELL_GAP
    )
    stops = {start for start, count in starts.items() if count > 2}
    return [_phrases(line, rules, stops) for line in levels]


def unwrapped(lines: Iterable[str]) -> str:
    """A code such as A-10 may be broken after its hyphen."""
    return re.sub(r"(?<=\w-)\n", "", "\n".join(lines)).replace("\n", " ")


def line_text(line: Line) -> str:
    return " | ".join(box.text for box in line)


def text_columns(lines: list[Line]) -> Iterator[list[Line]]:
    """Stretches to read one after the other: each column of running text is one."""
    starts = Counter(round(box.left) for line in lines for box in line if _is_prose(box))
    for gutter in sorted(start - 2 for start, count in starts.most_common(_MAX_GUTTERS) if count > 2):
        runs = [
            (list(run), is_crossed)
            for is_crossed, run in groupby(lines, lambda line: any(b.left < gutter < b.right for b in line))  # noqa: B023
        ]
        for at, (run, is_crossed) in enumerate(runs):
            if is_crossed:
                continue
            left = _levels(box for line in run for box in line if box.left < gutter)
            right = _levels(box for line in run for box in line if box.left >= gutter)
            if _is_running_text(left) and _is_running_text(right):
                before = [line for other, _ in runs[:at] for line in other]
                after = [line for other, _ in runs[at + 1 :] for line in other]
                for stretch in (before, left, right, after):
                    yield from text_columns(stretch)
                return
    if lines:
        yield lines


def _is_prose(box: Box) -> bool:
    return len(box.text.split()) >= _PROSE_WORDS


def _is_running_text(lines: list[Line]) -> bool:
    """Sentences run on from line to line. A table's cells and an address's lines do not."""
    prose = [line[0] for line in lines if _is_prose(line[0]) and all(map(_is_prose, line[2:]))]
    running = sum(box.text[0].islower() for box in prose)
    return running > 1 and len(prose) * 2 > len(lines) and running * 3 >= len(prose)


def _levels(boxes: Iterable[Box]) -> list[Line]:
    lines: list[Line] = []
    anchor = None
    for box in sorted(boxes, key=lambda box: box.middle):
        if anchor and anchor.bottom - box.top > min(anchor.height, box.height) / 2:
            lines[-1].append(box)
            # A superscript comes first, but the line is that of its text. A title spans several lines.
            if anchor.height < box.height < anchor.height * 1.8 or box.height * 1.8 < anchor.height:
                anchor = box
        else:
            lines.append([box])
            anchor = box
    return [sorted(line, key=lambda box: box.left) for line in lines]


def _phrases(words: Line, rules: Sequence[Box], stops: set[int]) -> Line:
    """`stops` are where the text of several lines starts after a gap: a column's edge."""
    gaps = Counter(round(right.left - left.right) for left, right in pairwise(words))
    strokes = [rule.left for rule in rules if rule.top < words[0].middle < rule.bottom]
    phrases = words[:1]
    was_raised = False
    for last, word in pairwise(words):
        gap, height = word.left - last.right, max(last.height, word.height)
        # Bold is sometimes the same word drawn twice.
        if word.text == last.text and word.left - last.left < height * _SPACE:
            continue
        is_justified = (
            gaps[round(gap)] > 2
            and round(word.left) not in stops
            and gap < height * _WIDEST_JUSTIFIED
            and (word.text[0].islower() or last.text[0].islower())
            and not any(map(str.isdigit, last.text + word.text))
        )
        is_ruled = any(last.right - 1 <= stroke <= word.left + 1 for stroke in strokes)
        if is_ruled or (gap > height * _CELL_GAP and not is_justified) or gap < -height / 2:
            phrases.append(word)
            continue
        is_raised = last.bottom - word.bottom > height * 0.2 and gap < height * 0.3
        if is_raised:
            text = raised(word.text)
        elif gap > height * _SPACE:
            text = f" {word.text}"
        elif was_raised or abs(word.bottom - last.bottom) > height * _SPACE:
            text = glued(last.text, word.text)
        else:
            text = word.text
        was_raised = is_raised
        phrase = phrases[-1]
        tallest = max(phrase, word, key=lambda box: box.height)
        phrases[-1] = evolve(tallest, text=phrase.text + text, left=phrase.left, right=word.right)
    return phrases
