"""Runs a rulebook on a program, and words each answer as a diagnostic."""

import re
from collections.abc import Iterator, Mapping
from functools import cache, partial

from orkeon.grammar.diagnostics import Diagnostic
from orkeon.grammar.ir import Program, Span
from orkeon.grammar.names import nearest
from orkeon.grammar.strings import locate
from orkeon.rules.facts import Subject, Word
from orkeon.rules.join import Plan, Relation, derived, listed
from orkeon.rules.rulebook import SLOT, Rule, Rulebook
from orkeon.rules.spelling import Shortlist
from orkeon.rules.text_facts import as_written

_LONGEST_VALUE = 240
_LONGEST_LIST = 24
# A value further down a string is reported at its start, so that many faults in one string stay cheap.
_LINES_SEARCHED = 200


def evaluate(book: Rulebook, program: Program, sandbox: bool, sources: Mapping[str, str]) -> list[Diagnostic]:
    """`sources` holds the text of the program's files, to point inside long strings."""
    evaluation = _Evaluation(book, Subject(program, sandbox), sources)
    return [diagnostic for rule in book.rules.values() for diagnostic in evaluation.diagnostics(rule)]


def with_lists(book: Rulebook, text: str) -> str:
    """A rule's `why`, with the values of each `{fact}` that it names."""
    return _Evaluation(book, Subject(Program(), sandbox=False), {}).fill(text, {})


class _Evaluation:
    def __init__(self, book: Rulebook, subject: Subject, sources: Mapping[str, str]) -> None:
        whole = subject.crews[0] if subject.crews else subject.brief
        self._whole = whole.span() if whole else Span()
        self._relations: dict[str, Relation] = {
            name: fact.relation(subject) for name, fact in book.facts.items()
        }
        for name, values in book.lists.items():
            self._relations[name] = listed(partial(zip, values))
        for name, (head, bodies) in book.relations.items():
            self._relations[name] = derived(head, bodies, self._relations)
        self._values = cache(self._first_column)
        self._lines = cache(lambda file: sources.get(file, "").split("\n"))

    def diagnostics(self, rule: Rule) -> Iterator[Diagnostic]:
        reported: set[object] = set()
        for query in rule.when:
            plan = Plan(query, self._relations)
            for row in plan.solve():
                answer = {name: row[slot] for name, slot in plan.slots.items()}
                culprit = answer.get(rule.at, "")
                identity = (
                    (id(culprit.entity), culprit.part, culprit) if isinstance(culprit, Word) else culprit
                )
                if identity not in reported:
                    reported.add(identity)
                    advice = self._suggestion(rule, culprit) or self.fill(rule.help, answer)
                    message, span = self.fill(rule.message, answer), self._span(culprit)
                    yield Diagnostic(rule.code, rule.severity, message, span, advice)

    def _first_column(self, fact: str) -> Shortlist:
        lookup = self._relations[fact](())
        return Shortlist(row[0] for row in lookup(()))

    def _suggestion(self, rule: Rule, culprit: str) -> str:
        if not rule.suggest:
            return ""
        owner = culprit.entity if isinstance(culprit, Word) else None
        # A task that misspells a dependency never meant itself.
        others = [
            as_written(name)
            for name in self._values(rule.suggest).around(culprit)
            if not (isinstance(name, Word) and name.entity is owner)
        ]
        meant = nearest(culprit, others)
        return f"did you mean `{_shown(meant)}`?" if meant else ""

    def fill(self, template: str, answer: Mapping[str, str]) -> str:
        def value(slot: re.Match[str]) -> str:
            if slot[1] not in answer:
                names = self._values(slot[1]).names
                more = f" and {len(names) - _LONGEST_LIST} more" if len(names) > _LONGEST_LIST else ""
                return ", ".join(f"`{_shown(name)}`" for name in names[:_LONGEST_LIST]) + more or "none"
            if slot[2]:
                span = self._span(answer[slot[1]])
                return f"{span.file}:{span.line}" if span.line else span.file
            return _shown(answer[slot[1]])

        return SLOT.sub(value, template)

    def _span(self, value: str) -> Span:
        """Where a value was written; for one found inside a string, just that part of the string."""
        if not isinstance(value, Word):
            return self._whole
        span = value.entity.span(value.part)
        if span.line and value.stretch:
            return locate(self._lines(span.file), span, *value.stretch)
        if not span.line or getattr(value.entity, value.part, value.text) == value.text:
            return span if span.file else self._whole
        lines = self._lines(span.file)
        for number in range(span.line, min(span.end_line, span.line + _LINES_SEARCHED, len(lines)) + 1):
            start = span.column - 1 if number == span.line else 0
            end = span.end_column - 1 if number == span.end_line else None
            if column := lines[number - 1].find(value.text, start, end) + 1:
                return Span(span.file, number, column, number, column + len(value.text))
        return span


def _shown(value: str) -> str:
    """A value on one line, of a length that can be read."""
    text = as_written(value)
    if len(text) > _LONGEST_VALUE:
        text = f"{text[: _LONGEST_VALUE // 2]} ... {text[-_LONGEST_VALUE // 2 :]}"
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
