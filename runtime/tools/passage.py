"""A tool's result before it is cut to size."""

import re
from collections.abc import Sequence

from orkeon.grammar.frozen import frozen

_LONGEST_LINE = 400
_LINE = re.compile(
    rf".{{0,{_LONGEST_LINE}}}\n|.{{1,{_LONGEST_LINE}}}\Z|.{{1,{_LONGEST_LINE}}} |.{{{_LONGEST_LINE}}}"
)


@frozen
class Passage:
    # The pieces that `offset` counts: lines with their ends, or the characters of a string.
    pieces: Sequence[str]
    # The input that is known in full once every piece has been shown.
    sources: tuple[str, ...] = ()
    # The pieces that the call asked for, when not all.
    wanted: range | None = None
    max_pieces: int | None = None
    max_chars: int | None = None
    # Shown under each slice.
    notes: tuple[str, ...] = ()

    def slice(self, offset: int, max_chars: int) -> tuple[range, int]:
        """The pieces that fit from `offset` on (at least one), and how many were asked for."""
        wanted = range(len(self.pieces)) if self.wanted is None else self.wanted
        rest = wanted[offset:][: self.max_pieces]
        room = min(max_chars, self.max_chars or max_chars)
        for count, index in enumerate(rest):
            room -= len(self.pieces[index])
            if room < 0 and count:
                return rest[:count], len(wanted)
        return rest, len(wanted)


def lines_of(text: str, width: int | None = None) -> list[str]:
    """Lines with their ends. A very long one counts as several, so that any slice can be small."""
    lines: list[str] = _LINE.findall(text)
    if width and width < _LONGEST_LINE:
        return [line[start : start + width] for line in lines for start in range(0, len(line), width)]
    return lines
