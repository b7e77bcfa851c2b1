"""The words that say what a figure of prose is, such as `VAT` in `VAT (20%): 24.00`."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

from orkeon.grammar.frozen import frozen
from orkeon.grammar.phrases.vocabulary import LINKS, sense, stems_of, words_for
from orkeon.runtime.grading.facts.claims import Claim
from orkeon.runtime.grading.facts.figures import Figure, scan
from orkeon.runtime.grading.facts.stating import Tie, restates, same_unit

_SENTENCE_END = re.compile(r"[.!?] (?=[A-ZÀ-Þ][a-zà-ÿ])")
_CLAUSE = re.compile(rf"[,;|]|{_SENTENCE_END.pattern}|\s(?:and|but|plus|et|mais)\s")
# What follows one of these only qualifies a label: a total including VAT is no VAT.
_ASIDE = frozenset(stems_of("incl including excl excluding with without before after hors avec sans dont"))
_NAME = re.compile(r"\b[A-ZÀ-Þ]\w*")
_BEFORE, _AFTER, _REACH, _SHORT = 5, 3, 200, 2


@frozen
class Label:
    words: frozenset[str] = frozenset()
    # Words that qualify it, or the headings above a line of figures when none is surely its own.
    hints: frozenset[str] = frozenset()

    def fit(self, said: "Label") -> tuple[int, bool, bool]:
        """The same word counts for more than a synonym, and that for more than a qualifier."""
        senses, shared = set(map(sense, self.words)), (said.words | said.hints) & (self.words | self.hints)
        points = sum(4 if word in self.words else 2 for word in said.words if sense(word) in senses)
        is_whole = bool(points) and self.words <= said.words
        return points + len(shared - (said.words & self.words)), is_whole, is_whole and said == self


class Labels:
    """What one document calls each of its figures."""

    def __init__(self, lines: Sequence[tuple[str, Sequence[Figure]]]) -> None:
        self._of: dict[int, Label] = {}
        self._by_sense: dict[str, list[tuple[Figure, Label]]] = defaultdict(list)
        # The senses of the words in a figure's sentence and on the line above.
        self._around: dict[int, frozenset[str]] = {}
        self._figures: list[Figure] = []
        self._names = {word for line, _ in lines for name in _NAME.findall(line) for word in _senses(name)}
        above = ""
        for line, figures in lines:
            values = _values(figures)
            starts = [0, *(end.end() for end in _SENTENCE_END.finditer(line))] if values else []
            sentences = [_senses(f"{above} {line[a:b]}") for a, b in pairwise([*starts, len(line)])]
            for figure, (own, possible) in zip(values, _of_line(line, values, above), strict=True):
                around = sentences[bisect(starts, figure.start) - 1]
                self._of[id(figure)], self._around[id(figure)] = own, around
                self._figures.append(figure)
                for word in set(map(sense, possible.words)):
                    self._by_sense[word].append((figure, possible))
            if line.strip():
                above = "" if values else line

    def cast_doubt(self, claim: Claim, sources: Sequence[Figure]) -> bool:
        """Whether the claim's label may not be that of the `sources` that it repeats."""
        said = _of_claim(claim)
        own = max(self._of.get(id(source), Label()).fit(said) for source in sources)
        rivals = [
            (other, fit)
            for word in said.words
            for other, label in self._by_sense.get(sense(word), ())
            if (fit := label.fit(said)) >= own
            and any(_is_like(other, source) for source in sources)
            and restates(claim, other) is not Tie.RIGHT
        ]
        return self._is_foreign(said, sources) or any(
            fit > own or not self._is_singled_out(claim, said, sources, other) for other, fit in rivals
        )

    def _is_foreign(self, said: Label, sources: Sequence[Figure]) -> bool:
        """`Penalty` and `Total discount` both say what the document does not. A clause may paraphrase."""
        around = frozenset().union(*(self._around.get(id(source), ()) for source in sources))
        senses = {sense(word) for word in said.words if word.isalpha()}
        elsewhere = senses - around - _plain_senses()
        if elsewhere and senses.isdisjoint(around):
            others = (self._around[id(other)] for other in self._figures if _is_like(other, sources[0]))
            return not elsewhere <= self._names or not all(map(elsewhere.isdisjoint, others))
        return len(senses) <= _SHORT and not elsewhere <= self._names

    def _is_singled_out(self, claim: Claim, said: Label, sources: Sequence[Figure], rival: Figure) -> bool:
        """Of two figures with the same label, the words around them must say which is meant."""
        parent = claim.record.parent
        context = _senses(f"{parent.text if parent else ''} {claim.record.text}")
        own = max(len(context & self._around.get(id(source), frozenset())) for source in sources)
        other = len(context & self._around[id(rival)])
        # Of two totals, the total is the greater.
        is_greater = sense("total") in map(sense, said.words) and sources[0].value > rival.value
        return own > other or (own == other and is_greater)


def _senses(text: str) -> frozenset[str]:
    return frozenset(sense(word) for word in stems_of(text) if word.isalpha()) - words_for("filler")


@cache
def _plain_senses() -> frozenset[str]:
    cues = ("plain", "worth", "whole", "from", "to", "bound", "rise", "fall")
    return frozenset(map(sense, words_for("list", *(f"cue {name}" for name in cues))))


def _is_like(one: Figure, other: Figure) -> bool:
    """A rate, a count or a date is no rival to an amount."""
    kinds = {(figure.kind, figure.unit == "%", figure.is_bare) for figure in (one, other)}
    return len(kinds) == 1 and same_unit(one.unit, other.unit)


def _values(figures: Sequence[Figure]) -> list[Figure]:
    return sorted((f for f in figures if f.kind in ("number", "date")), key=lambda figure: figure.start)


def _of_line(line: str, figures: Sequence[Figure], above: str) -> Iterator[tuple[Label, Label]]:
    """For each figure, the label that it surely has, and the one that it may have."""
    labels = [_beside(line, figures, at) for at in range(len(figures))]
    if any(label.words for label in labels):
        yield from zip(labels, labels, strict=True)
        return
    cuts = ([above], re.split(r"\s{2,}|[\t|]", above.strip(" |")), above.split())
    headings = next((cut for cut in cuts if len(cut) == len(figures)), None)
    for at in range(len(figures)):
        label = _label(stems_of(headings[at] if headings else above))
        yield label if headings else Label(), label


def _of_claim(claim: Claim) -> Label:
    record, figure = claim.record, claim.figure
    others = [one for one in scan(record.text) if one.end <= figure.start or one.start >= figure.end]
    figures = _values([*others, figure])
    label = _beside(record.text, figures, figures.index(figure))
    # In `line: VAT | amount: 24.00`, another cell says what the amount is.
    cells = (record.text[field.middle : field.end] for field in record.fields)
    names = _label(stems_of(" ".join(cell for cell in cells if not re.search(r"\d", cell)))).words
    if not label.words and record.parent:
        return _label(stems_of(record.parent.text))
    return Label(label.words | names, label.hints)


def _beside(text: str, figures: Sequence[Figure], at: int) -> Label:
    figure = figures[at]
    # A rate stands between a label and its amount.
    earlier = [one.end for one in figures[max(0, at - 2) : at] if one.unit != "%" or figure.unit == "%"]
    start = max([0, figure.start - _REACH, *earlier])
    lead = text[start : figure.start]
    # In `under 10 left: Valve 7`, the word before the colon goes with the earlier figure.
    lead = re.sub(r"^ \w+ ?: (?=[^\W\d])", "", lead) if earlier else lead
    before = _label(stems_of(_CLAUSE.split(lead)[-1]), slice(-_BEFORE, None))
    end = figures[at + 1].start if at + 1 < len(figures) else len(text)
    behind, *rest = _CLAUSE.split(text[figure.end : min(end, figure.end + _REACH)])
    # Words that run up to the next figure are about that one.
    after = _label(stems_of(behind), slice(_AFTER)) if rest or end == len(text) else Label()
    return Label(before.words | after.words, before.hints | after.hints)


def _label(stems: Sequence[str], kept: slice = slice(None)) -> Label:
    plain = words_for("filler", "be", "that", "with", "per", "and", "cue about") | LINKS
    words = [word for word in stems if word in _ASIDE or not (word in plain or word.isdigit())][kept]
    cut = next((at for at, word in enumerate(words) if word in _ASIDE), len(words))
    # In `with VAT of 24.00`, nothing else says what the figure is.
    if cut == 0:
        return Label(frozenset(words[2:] or words[1:]), frozenset(words[:1]))
    return Label(frozenset(words[:cut]), frozenset(words[cut:]))
