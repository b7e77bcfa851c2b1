"""Ties a figure to the document that gives it, and to its label there."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from orkeon.grammar.phrases.vocabulary import words_for
from orkeon.grammar.words import words
from orkeon.runtime.grading.facts.claims import Claim
from orkeon.runtime.grading.facts.figures import Figure, decimal_mark, scan, spelled
from orkeon.runtime.grading.facts.labels import Labels
from orkeon.runtime.grading.facts.records import Record
from orkeon.runtime.grading.facts.stating import Tie, restates

_NAME = re.compile(r"\b[A-ZÀ-Þ][^\W\d_]{2,}|\b[^\W_]*\d{3}[^\W_]*(?![.,]\d)")
_HEAD = 4


def telling_words(text: str) -> set[str]:
    return {word for word in words(text) if len(word) > 3} - words_for("filler", "that", "with", "list", "be")


class Prose:
    """The figures of some documents, and the names that tell the documents apart."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self._figures: dict[str, list[Figure]] = {}
        self._by_value: dict[tuple[str, object], list[Figure]] = defaultdict(list)
        self._texts = texts
        self._lines: dict[str, list[tuple[str, list[Figure]]]] = {}
        self._labels: dict[str, Labels] = {}
        for name, text in texts.items():
            mark = decimal_mark(text)
            lines = (re.sub(r"^\s*\d{1,3}[.)] ", "", line) for line in text.splitlines())
            self._lines[name] = [(line, [*scan(line, mark), *spelled(line)]) for line in lines]
            self._figures[name] = [figure for _, figures in self._lines[name] for figure in figures]
            for figure in self._figures[name]:
                self._by_value[name, (figure.value, figure.code, figure.days)].append(figure)
        self._words = {name: set(words(f"{name.rpartition('/')[2]} {text}")) for name, text in texts.items()}
        uses = Counter(word for own in self._words.values() for word in own)
        self._homes = {
            word: name
            for name, text in texts.items()
            for word in words(" ".join([*_NAME.findall(text), name.rpartition("/")[2].rpartition(".")[0]]))
            if uses[word] == 1 and len(word) > 2
        }
        # A document says at its head whose it is. Further down, a capital may only start a sentence.
        heads = {
            name: words(" ".join([name, *text.strip().splitlines()[:_HEAD]])) for name, text in texts.items()
        }
        self._sure = {word for word, name in self._homes.items() if word in heads[name] or not word.isalpha()}

    def tie(self, claim: Claim) -> Tie:
        anywhere = self._in(claim, self._texts)
        if not anywhere or sum(map(bool, self._figures.values())) < 2:
            return anywhere
        meant, is_sure = self._meant(claim)
        if own := self._in(claim, meant):
            return own
        if claim.figure.kind == "code":
            return anywhere if not meant or claim.record.kind == "sentence" else Tie(not is_sure)
        if meant:
            return Tie(not is_sure)
        # With no name, the words around it may still be that document's alone.
        said = telling_words(claim.record.text)
        fits = {name: len(said & own) for name, own in self._words.items()}
        closest = [name for name, size in fits.items() if size == max(fits.values())]
        return max(Tie.LOOSE, min(self._in(claim, [name]) for name in closest))

    def goes_with(self, claim: Claim) -> bool:
        """Whether a line that gives the figure shares a word with the record that repeats it."""
        said = telling_words(claim.record.text) - set(words(claim.figure.text))
        digits = re.sub(r"^\D*(\d+).*", r"\1", claim.figure.text)
        lines = (line for text in self._texts.values() for line in text.splitlines() if digits in line)
        return any(said & telling_words(line) for line in lines)

    def _in(self, claim: Claim, names: Iterable[str]) -> Tie:
        figure, best = claim.figure, Tie.WRONG
        for name in names:
            same = self._by_value.get((name, (figure.value, figure.code, figure.days)), [])
            for sources in (same, self._figures[name]):
                ties = [(restates(claim, source), source) for source in sources]
                right = [source for tie, source in ties if tie is Tie.RIGHT]
                if right and not self._is_mislabelled(claim, name, right):
                    return Tie.RIGHT
                # Words may be paraphrased, so a label that seems wrong proves nothing either way.
                if any(tie for tie, _ in ties):
                    best = Tie.LOOSE
        return best

    def _is_mislabelled(self, claim: Claim, name: str, sources: list[Figure]) -> bool:
        if claim.figure.kind not in ("number", "date"):
            return False
        if name not in self._labels:
            self._labels[name] = Labels(self._lines[name])
        return self._labels[name].cast_doubt(claim, sources)

    def _meant(self, claim: Claim) -> tuple[list[str], bool]:
        """The document that the nearest name stands for, and whether no other is named there."""
        figure = claim.figure
        record: Record | None = claim.record
        while record:
            named = [
                (found.start(), word)
                for found in _NAME.finditer(record.text)
                for word in words(found[0])
                if word in self._homes and not record.is_label(found.start())
                if record is not claim.record or not figure.start <= found.start() < figure.end
            ]
            if named:
                named = [(start, word) for start, word in named if word in self._sure] or named
                word = next((word for start, word in reversed(named) if start < figure.start), named[0][1])
                is_one = len({self._homes[word] for _, word in named}) == 1
                return [self._homes[word]], is_one and word in self._sure
            record = record.parent
        # A reference such as 20417 names its own document.
        return ([self._homes[figure.text]] if figure.text in self._homes else []), False
