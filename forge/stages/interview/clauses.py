"""A text cut into the spans that a model chooses among, each spelt as the user typed it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from orkeon.forge.known_words import alternatives
from orkeon.grammar.frozen import frozen
from orkeon.grammar.ir import Criterion
from orkeon.grammar.phrases.criteria import with_checks
from orkeon.grammar.words import words

_QUOTED = r'"[^"]*"|«[^»]*»|“[^”]*”'
_NUMBERING = re.compile(r"(?:^|(?<=\s))(?:\d{1,2}[.)]|[-*•])\s+")
# A stop ends no sentence after "Mr" or "Prof", nor before a small letter or a figure, as in "approx. 5".
_SENTENCE = re.compile(
    rf"(?:{_QUOTED}|\b[A-Z][a-z]{{0,3}}\.(?=\s)|[^.;!?\n]|[.;!?](?=\S)|\.(?=\s+[a-zà-ÿ\d]))+"
)
_WORD = re.compile(rf"{_QUOTED}|\S+")
_LONGEST_ENDING = 12


@frozen
class Typed:
    """A text, and the same text as folded words with one space between them."""

    text: str
    plain: str
    # Where each character of `plain` has its word in `text`.
    places: tuple[tuple[int, int], ...]

    @classmethod
    def of(cls, text: str) -> "Typed":
        text = unicodedata.normalize("NFC", text)
        found = [(word, match.span()) for match in re.finditer(r"[^\W_]+", text) for word in words(match[0])]
        places = tuple(span for word, span in found for _ in range(len(word) + 1))
        return cls(text, " ".join(word for word, _ in found), places)

    def between(self, start: int, end: int) -> str:
        """The user's own spelling of `plain[start:end]`."""
        return self.text[self.places[start][0] : self.places[end - 1][1]]


def sentences(text: str) -> list[str]:
    """Without the numbers or bullets of a list, whether it takes one line or several."""
    items = (
        item for line in unicodedata.normalize("NFC", text).splitlines() for item in _items(line.strip())
    )
    return _worded(found for item in items for found in _SENTENCE.findall(item))


def clauses(text: str) -> list[str]:
    """A list is not cut at its commas: out of it, "delivery or other" could be taken for anything."""
    clause = re.compile(rf"(?:{_QUOTED}|[^,:]|[,:](?=\S)|,(?={_list_item()}))+", re.IGNORECASE)
    return _worded(found for sentence in sentences(text) for found in clause.findall(sentence))


def orders(clause: str) -> list[str]:
    """Cut where "and" or "then" may start another order."""
    joint = rf"(?:(?:^|\s+){alternatives('joint')}(?=\s))+(?!{_list_item()}|\s\w+$)"
    return _worded(re.split(joint, clause, flags=re.IGNORECASE))


def is_checkable(statement: str) -> bool:
    criterion = with_checks(Criterion("", statement))
    return bool(criterion.checks) and not criterion.partial


def checkable_ending(clause: str) -> str:
    """The longest that code can check, such as "in under 100 words"."""
    starts = [word.start() for word in _WORD.finditer(clause)][1:][-_LONGEST_ENDING:]
    return next((clause[start:] for start in starts if is_checkable(clause[start:])), "")


def without(text: str, spans: Iterable[str]) -> str:
    """The text less those spans, and less the "and" or the punctuation that they leave hanging."""
    rest, joint = unicodedata.normalize("NFC", text), rf"(?i:\b{alternatives('joint')}\s+)*"
    for span in filter(None, spans):
        rest = re.sub(rf"[ ,;:]*{joint}(?<!\w){re.escape(span)}(?!\w)[,:]?", "", rest, count=1)
    rest = re.sub(r"([.?!])\s*[.?!]$", r"\1", rest.strip(" ,;:")).lstrip(". ")
    return rest if words(rest) else text


def _list_item() -> str:
    return rf"\s(?:{alternatives('article')}\s|\w+,|\w+\s{alternatives('or')}\s)"


def _items(line: str) -> Iterator[str]:
    """ "1. Unpaid 2. Oldest first" has two, and "1. At most 5. No jokes" keeps its 5."""
    start, following = 0, ""
    for mark in _NUMBERING.finditer(line):
        number = mark[0].strip(".) \t")
        if mark.start() == 0 or number == following:
            yield line[start : mark.start()]
            start, following = mark.end(), str(int(number) + 1) if number.isdecimal() else ""
    yield line[start:]


def _worded(parts: Iterable[str]) -> list[str]:
    return [part.strip(" \t.,") for part in parts if words(part)]
