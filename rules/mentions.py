"""The names, numbers and months that the words of a need mention."""

import re
from collections.abc import Iterable
from decimal import Decimal
from functools import cached_property, lru_cache

from orkeon.grammar.dates import months_in
from orkeon.grammar.numbers import numbers_in
from orkeon.grammar.words import folded, words

_STEM = 6


@lru_cache(4096)
def stems(text: str) -> str:
    """The words of a text, each cut so that its plural and its feminine read the same."""
    plain = words(text.replace("%", " percent "))
    return " ".join(
        word if len(word) <= 3 or word.isdigit() else word.rstrip("sxe")[:_STEM] for word in plain
    )


@lru_cache(4096)
def _spaced(text: str) -> str:
    return f" {' '.join(words(text.replace('%', ' percent ')))} "


class Mentions:
    def __init__(self, text: str) -> None:
        self.text = text
        self._stems = f" {stems(text)} "

    def names(self, phrase: str) -> bool:
        return bool(wanted := stems(phrase)) and f" {wanted} " in self._stems

    def says(self, phrase: str) -> bool:
        """As `names`, but word for word."""
        return _spaced(phrase) in _spaced(self.text)

    def without(self, phrases: Iterable[str]) -> "Mentions":
        """Less these phrases: "minimum order" may name a column, and ask for no minimum."""
        left = f" {folded(self.text)} "
        for phrase in sorted(phrases, key=len, reverse=True):
            if parts := words(phrase):
                left = re.sub(r"(?<![^\W_])" + r"[\W_]+".join(parts) + r"e?s?(?![^\W_])", " · ", left)
        return Mentions(left)

    def after(self, phrase: str) -> "Mentions":
        """The few words that follow each use of the phrase."""
        lead = r"(?<![^\W_])" + r"[\W_]+".join(words(phrase)) + r"(?![^\W_])"
        return Mentions(" ; ".join(re.findall(rf"{lead}((?:\s+\S+){{1,3}})", folded(self.text))))

    def place_of(self, names: Iterable[str]) -> int | None:
        """Where the first of these words comes, if any does."""
        return min((self._words.index(name) for name in names if name in self._words), default=None)

    @cached_property
    def numbers(self) -> tuple[Decimal, ...]:
        return numbers_in(self.text)

    @cached_property
    def months(self) -> dict[int, str]:
        """Each month's number, and its English name."""
        return months_in(self.text)

    @cached_property
    def _words(self) -> list[str]:
        return _spaced(self.text).split()
