"""Each figure of an output, with the words that say what it is."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cached_property

from attrs import frozen

from orkeon.grammar.phrases.vocabulary import Stems, sense, stems_of, words_for
from orkeon.grammar.units import is_currency
from orkeon.runtime.grading.facts.figures import Figure, blanked, scan, spelled
from orkeon.runtime.grading.facts.records import Record
from orkeon.runtime.grading.facts.value_finder import Mention

_BREAK = re.compile(r"[,;|()→]|->|\. |\s(?:and|but|to|vs\.?|versus|against|et|mais|à|contre)\s")
_NUMBERING = re.compile(r"\W{0,3}(?:[^\W\d]+\W{1,3})?(\d{1,3})(?: ?[:|.)]| [-–—] )")
_LINKS = frozenset({"in", "for", "en", "au", "de", "of", "pour"})
_NEAR = 5


@frozen(eq=False, slots=False)
class Claim:
    figure: Figure
    record: Record
    # Its column's heading, or its key.
    label: Stems = ()
    # The words on either side, as far as its own clause goes. Names are left out.
    before: Stems = ()
    after: Stems = ()
    # The word or sign just before it.
    lead: str = ""
    # It follows `under`, `at least` or the like.
    is_bound: bool = False

    def has(self, *cues: str) -> bool:
        """Whether one of the words around it plays such a part, as vocabulary.toml lists them."""
        return not words_for(*cues).isdisjoint((*self.label, *self.before, *self.after[:2]))

    @cached_property
    def measure(self) -> str:
        """`total` or `average`, when it says that it is one."""
        field = self.record.fields[0] if self.record.fields else None
        opening = self.record.text[field.middle : field.end] if field else self.record.text[:40]
        parent = self.record.parent
        if parent and not field and not self.before and not self.after:
            opening += f" {parent.text}" if self.figure.start == 0 else ""
        first = [word for word in stems_of(opening) if not word.isdigit()][:2]
        for own_words in ((*self.label, *self.before, *self.after[:2]), first):
            for name in ("average", "total"):
                if not words_for(f"measure {name}").isdisjoint(own_words):
                    return name
        return ""

    @property
    def nouns(self) -> Stems:
        """Where the name of what it counts would stand."""
        return (*self.after, *self.label, *self.before[-2:])

    @property
    def is_signed(self) -> bool:
        return self.figure.value < 0 or self.record.text[: self.figure.start].endswith("+")

    @property
    def is_of_the_whole(self) -> bool:
        """As in `5,915 overall` and `910, out of 5,915`."""
        return self.has("cue whole") or self.before in (("of",), ("out", "of"), ("sur",))

    @cached_property
    def is_about(self) -> bool:
        return self.has("cue about") or self.lead in ("~", "≈")

    @cached_property
    def precision(self) -> Decimal:
        """The zeros of `about 3,500` claim nothing."""
        value, step = self.figure.value, self.figure.step
        if not self.is_about or not value:
            return step
        return max(step, Decimal(1).scaleb(int(value.normalize().as_tuple().exponent)))

    @property
    def says_more(self) -> bool:
        """Whether any word says what kind of value it is."""
        plain = words_for("filler", "be", "list", "with", "per", "and", "cue about")
        return not plain.issuperset((*self.label, *self.before[-2:], *self.after[:1]))


def claims_of(
    records: Sequence[Record],
    names: Mapping[Record, Sequence[Mention]],
    mark: str,
    nouns: Collection[str] = (),
) -> dict[Record, list[Claim]]:
    found = {record: list(_claims(record, names.get(record, ()), mark, nouns)) for record in records}
    # `Offer 1:`, `Offer 2:` and a first column that counts the rows claim nothing.
    numbered = [(record, start) for record in records if (start := _NUMBERING.match(record.text))]
    numbers = [int(start[1]) for _, start in numbered]
    expected = 1
    for at, (record, start) in enumerate(numbered):
        if (numbers[at] == expected > 1) or numbers[at : at + 2] == [1, 2]:
            expected = numbers[at] + 1
            found[record] = [claim for claim in found[record] if claim.figure.start != start.start(1)]
    return found


def _is_meant(figure: Figure, text: str, nouns: Collection[str]) -> bool:
    """In words, an amount of money or a count of rows is a claim, and `two things to note` is not."""
    ahead = map(sense, stems_of(text[figure.end : figure.end + 40])[:4])
    return is_currency(figure.unit) or (figure.value > 1 and any(word in nouns for word in ahead))


def _claims(record: Record, names: Sequence[Mention], mark: str, nouns: Collection[str]) -> Iterator[Claim]:
    text = words = record.text
    for name in names:
        words = blanked(words, name.start, name.end)
        # The 8 of `Bolt M8` is part of a name.
        if re.search(r"\d", record.text[name.start : name.end]):
            text = blanked(text, name.start, name.end)
    figures = scan(text, mark) + [figure for figure in spelled(text) if _is_meant(figure, text, nouns)]
    figures = sorted((f for f in figures if not record.is_label(f.start)), key=lambda figure: figure.start)
    # A code such as Q1 may label the figure beside it, so it stays among the words.
    values = [figure for figure in figures if figure.kind in ("number", "date")]
    yield from (Claim(figure, record) for figure in figures if figure.kind in ("code", "month"))
    for at, figure in enumerate(values):
        field = record.field_at(figure.start)
        start = max(field.middle if field else 0, values[at - 1].end if at else 0)
        next_start = values[at + 1].start if at + 1 < len(values) else len(text) + 1
        end = min(field.end if field else len(text), next_start)
        ahead = words[start : figure.start]
        behind = _BREAK.split(words[figure.end : end].lstrip(" )").replace("(", " ", 1))
        after = stems_of(behind[0])[:3]
        # Words that run up to the next figure are about that one: `12 minimum 100`.
        if end == next_start and not behind[1:] and _LINKS.isdisjoint(after[:1]):
            after = after[:1] if after[1:] else ()
        last = re.search(r"(\w+|[→<>≤≥~≈]|->)[\s*:=]*$", ahead[-30:])
        lead = ("".join(stems_of(last[1])) or last[1]) if last else ""
        yield Claim(
            figure,
            record,
            stems_of(record.text[field.start : field.middle]) if field else (),
            stems_of(_BREAK.split(ahead.removesuffix("("))[-1])[-_NEAR:],
            after,
            lead,
            lead in ("<", ">", "≤", "≥") or not words_for("cue bound").isdisjoint(stems_of(ahead[-30:])[-3:]),
        )
