"""The names, numbers and months that the words of a need mention."""

import re
from collections.abc import Iterable
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property, lru_cache

from orkeon.grammar.dates import Day, find_dates, months_in
from orkeon.grammar.languages import COMMON_WORDS
from orkeon.grammar.numbers import numbers_in
from orkeon.grammar.words import folded, root, stem, words

_ARTICLES = ("the", "any", "all", "those", "les", "ceux", "celles")
# Their words ask for nothing alone: "add up to" sets no limit, and "at the top" names no highest.
_IDIOMS = re.compile(
    r"\b(adds? up to|(at the|on) top|(up )?to date|other than|count as|(don t|do not) count"
    r"|le (plus|moins) de|(over|in) the (next|last|past)|(sort|rank)(ed)? by|trie(r|z|e?s?) par|going by"
    r"|at (most|least)|not? (more|less|fewer) than|ne depasse(nt)? pas|pas (plus|moins) de"
    r"|il y a (combien|des?|du|d))\b"
)
# "Le plus" asks for the highest, except before these.
_LOW_END = re.compile(r"\bl(e|a|es) (?=plus (ancien|petit|bas|faible|court|vie[ui]|leger|proche|tot))")
# They point back to two things already named, and state no number.
_BOTH = re.compile(
    r"\b(avec|et|with|and|montre|show) (les deux|the two)(?! (plus|moins|\w+est)\b)", re.IGNORECASE
)
# It stands for words that are taken out, so that their neighbours do not form a phrase.
_BLANK = "x"
EVERYDAY_WORDS = frozenset(map(folded, COMMON_WORDS["en"] | COMMON_WORDS["fr"]))


@lru_cache(4096)
def stems(text: str) -> str:
    """The words of a text, each cut so that its plural and its feminine read the same."""
    return " ".join(map(root, _spaced(text).split()))


@lru_cache(4096)
def _spaced(text: str) -> str:
    said = _LOW_END.sub("", " ".join(words(text.replace("%", " percent "))))
    return f" {_IDIOMS.sub(lambda idiom: idiom[0].replace(' ', '_'), said)} "


@lru_cache(4096)
def inflections(phrase: str) -> tuple[str, ...]:
    """A phrase that ends in a long word also stands in the feminine and the plural."""
    endings = ("", "e", "s", "es") if len(phrase.rpartition(" ")[2]) > 3 + (" " not in phrase) else ("",)
    return tuple(phrase + ending for ending in endings)


class Mentions:
    def __init__(self, text: str) -> None:
        self.text = text
        self._stems = f" {stems(text)} "

    def names(self, phrase: str) -> bool:
        return bool(wanted := stems(phrase)) and f" {wanted} " in self._stems

    def names_value(self, value: str) -> bool:
        """A short value, such as `won` or `UK`, must stand word for word, and be no everyday word."""
        if len(value) > 3:
            # "The return date" does not name the value `returned`.
            wanted, said = (" ".join(map(stem, own)) for own in (words(value), self._words))
            # Nor does "le plus gros montant" name the size `gros`.
            pattern = rf"(?<! plu)(?<! moin)(?<! most)(?<! least) {re.escape(wanted)} "
            return bool(wanted and re.search(pattern, f" {said} "))
        return len(value) > 1 and value.isalpha() and folded(value) not in EVERYDAY_WORDS and self.says(value)

    def leads(self, phrase: str, column: str, value: str) -> bool:
        """Whether the phrase comes just before a value, as "except" does in "except status Lost"."""
        between = ("", column, *_ARTICLES)
        return any(self.names(f"{phrase} {word} {value}") for word in between)

    def says(self, phrase: str) -> bool:
        """As `names`, but with no word cut short."""
        said = _spaced(self.text)
        return any(_spaced(form) in said for form in inflections(phrase))

    def without(self, phrases: Iterable[str]) -> "Mentions":
        """Less these phrases: "minimum order" may name a column, and ask for no minimum."""
        left = f" {folded(self.text)} "
        for phrase in sorted(phrases, key=len, reverse=True):
            if parts := words(phrase):
                # A column of what was "counted" also accounts for "the count".
                parts[-1] = re.sub(r"(?<=\w{4})ed$", "(?:ed)?", parts[-1])
                left = re.sub(r"(?<![^\W_])" + r"[\W_]+".join(parts) + r"e?s?(?![^\W_])", f" {_BLANK} ", left)
        return Mentions(left)

    def after(self, phrase: str) -> "Mentions":
        """The few words that follow each use of the phrase."""
        lead = r"(?<![^\W_])" + r"[\W_]+".join(words(phrase)) + r"(?![^\W_])"
        return Mentions(" ; ".join(re.findall(rf"{lead}((?:\s+\S+){{1,3}})", folded(self.text))))

    def place_of(self, names: Iterable[str]) -> int | None:
        """Where the first of these words comes, if any does."""
        return min((self._words.index(name) for name in names if name in self._words), default=None)

    def gives(self, day: date) -> bool:
        """Whether it names this day, or a month or a year that begins or ends with it."""
        neighbours = (day - timedelta(1), day + timedelta(1))
        if day.month in self.months and any(other.month != day.month for other in neighbours):
            return True
        if day.year in self.numbers and any(other.year != day.year for other in neighbours):
            return True
        return any(
            named in self.days for named in ((day.year, day.month, day.day), (None, day.month, day.day))
        )

    @property
    def is_idle(self) -> bool:
        """Whether only everyday words are left."""
        return set(self._words) <= {*EVERYDAY_WORDS, _BLANK}

    @cached_property
    def days(self) -> tuple[Day, ...]:
        return tuple(day for _, _, readings in find_dates(self.text) for day in readings)

    @cached_property
    def numbers(self) -> tuple[Decimal, ...]:
        return numbers_in(_BOTH.sub(" ", self.text))

    @cached_property
    def months(self) -> dict[int, str]:
        """Each month's number, and its English name."""
        return months_in(self.text)

    @cached_property
    def _words(self) -> list[str]:
        return words(self.text)
