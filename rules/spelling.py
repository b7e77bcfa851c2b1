"""The nearest name among thousands, at a cost that does not grow with their number."""

from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property

# Up to this many names are all compared; beyond it, only a name's neighbours in sorted order.
_FEW = 40
_NEIGHBOURS = 3


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


class Shortlist:
    """A slip leaves a name's beginning or its end intact, so sorting from both ends finds what was meant."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = list(dict.fromkeys(names))

    @cached_property
    def _sorted(self) -> dict[int, list[tuple[str, int]]]:
        letters = [_letters(name) for name in self.names]
        return {step: sorted((text[::step], n) for n, text in enumerate(letters)) for step in (1, -1)}

    def around(self, name: str) -> list[str]:
        if len(self.names) <= _FEW:
            return self.names
        found: set[int] = set()
        for step, entries in self._sorted.items():
            middle = bisect_left(entries, (_letters(name)[::step], 0))
            found.update(n for _, n in entries[max(0, middle - _NEIGHBOURS) : middle + _NEIGHBOURS])
        return [self.names[n] for n in sorted(found)]
