"""Finds the values of a table in a text, in one pass however many there are."""

import re
from collections.abc import Iterable, Iterator

from orkeon.grammar.frozen import frozen
from orkeon.grammar.words import folded

Words = tuple[str, ...]

# A longer value is found by its first words, which keeps the index linear in size.
_LONGEST_NAME = 12
_WORD = re.compile(r"[^\W_]+(?:(?<=\d)\.\d+)*[+#]*")


@frozen
class Mention:
    name: Words
    start: int
    end: int


def words_of(text: str) -> Words:
    """A value without case, accents or punctuation."""
    return tuple(_WORD.findall(folded(text)))


class NameFinder:
    def __init__(self, names: Iterable[Words]) -> None:
        self._names = set(names)
        self._beginnings = {
            name[:size] for name in self._names for size in range(1, min(len(name), _LONGEST_NAME + 1))
        }
        self._long = {name[:_LONGEST_NAME]: name for name in self._names if len(name) > _LONGEST_NAME}
        self._vocabulary = {word for name in self._names for word in name}

    def find(self, text: str) -> Iterator[Mention]:
        """The longest name wins, so `Bolt M8` is no mention of `Bolt`."""
        spans = list(_WORD.finditer(text))
        words = [self._known_form(folded(span[0])) for span in spans]
        start = 0
        while start < len(words):
            found: Words = ()
            for end in range(start + 1, min(start + _LONGEST_NAME, len(words)) + 1):
                name = tuple(words[start:end])
                long = self._long.get(name, ())
                if name in self._names:
                    found = name
                if long and tuple(words[start : start + len(long)]) == long:
                    found = long
                if name not in self._beginnings:
                    break
            if found:
                yield Mention(found, spans[start].start(), spans[start + len(found) - 1].end())
            start += len(found) or 1

    def _known_form(self, word: str) -> str:
        if word in self._vocabulary or len(word) <= 3 or not word.endswith(("s", "x")):
            return word
        singulars = (word[:-1], word.removesuffix("es"), re.sub("ies$", "y", word))
        return next((form for form in singulars if form in self._vocabulary), word)
