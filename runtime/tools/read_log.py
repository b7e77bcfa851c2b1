"""What a run really read, and what it left unread."""

import re
import threading
from collections.abc import Iterable
from decimal import Decimal

from orkeon.grammar.texts import Wording
from orkeon.runtime.data.values import Document, Origin, Table, Text
from orkeon.runtime.tools.passage import Passage

_NUMBER = re.compile(r"\d+(?:\.\d+)?")

# The name of a result that an agent got with a formula of its own, whose figures are at best unverified.
UNVOUCHED = "unvouched"


class Ledger:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._sources: dict[str, Document] = {}
        self._results: set[Text] = set()
        self._queried: list[Table] = []
        self._faults: dict[str, str] = {}
        self._whole: set[str] = set()
        # The origins of results, which give another text at each call.
        self._answering: set[str] = set()
        # For each source and each rendering of it, which pieces were shown.
        self._shown: dict[str, dict[int, bytearray]] = {}

    def record(self, name: str, document: Document, whole: bool = False) -> None:
        with self._lock:
            self._sources[name] = document
            self._faults.pop(name, None)
            if whole:
                self._whole.add(name)

    def record_result(self, origin: str, text: str) -> str:
        """What a program or a server answered. Gives the source to name in its passage."""
        with self._lock:
            self._results.add(Text(text, (Origin(origin),)))
            self._answering.add(origin)
        return origin

    def record_query(self, result: Table) -> None:
        with self._lock:
            self._queried.append(result)

    def record_fault(self, name: str, sentence: str) -> None:
        with self._lock:
            if name not in self._sources:
                self._faults[name] = sentence

    def mark_shown(self, passage: Passage, shown: range) -> None:
        rendering = hash(tuple(passage.pieces))
        with self._lock:
            for name in (self._sources.keys() | self._answering) & set(passage.sources):
                marks = self._shown.setdefault(name, {}).setdefault(rendering, bytearray(len(passage.pieces)))
                marks[shown.start : shown.stop] = b"\1" * len(shown)
                if 0 not in marks and name in self._sources:
                    self._whole.add(name)

    def sources(self) -> dict[str, Document]:
        with self._lock:
            return dict(sorted(self._sources.items()))

    def results(self) -> tuple[Text, ...]:
        """In an order that does not depend on timing."""
        with self._lock:
            return tuple(sorted(self._results, key=lambda result: (result.origins[0].source, result.text)))

    def queried(self) -> tuple[Table, ...]:
        with self._lock:
            return tuple(self._queried)

    def unread(self) -> tuple[str, ...]:
        with self._lock:
            sentences = [*self._faults.values()]
            sentences += [gap for document in self._sources.values() for gap in document.gaps]
            for name in self._shown.keys() - self._whole:
                shares = [marks.count(1) * 100 // len(marks) for marks in self._shown[name].values() if marks]
                share = (max if name in self._sources else min)(shares, default=100)
                if share < 100:
                    amount = Wording("tools.share", share=share) if share else Wording("tools.almost_nothing")
                    sentences.append(Wording("tools.partly_read", name=name, amount=amount))
        return tuple(sorted(set(sentences)))


def without_literals(result: str, code: Iterable[str]) -> str:
    """A result less the numbers that the model typed into the code: echoing one does not make it data."""
    typed = {Decimal(number) for text in code for number in _NUMBER.findall(text)}
    return _NUMBER.sub(lambda number: "" if Decimal(number[0]) in typed else number[0], result)
