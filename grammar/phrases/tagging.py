"""Gives each word of a statement its part: a word of the vocabulary, a heading, a value or a table."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from functools import cached_property
from itertools import islice, product
from typing import Any

from attrs import frozen

from orkeon.grammar.ir import Column
from orkeon.grammar.phrases.numerals import spelled_number
from orkeon.grammar.phrases.tokens import Token, tokenize
from orkeon.grammar.phrases.vocabulary import (
    BY_SYNONYM,
    EXACT,
    LINKS,
    PARTLY,
    Stems,
    fit,
    phrase_of,
    roles,
    sense,
    stems_of,
    title_of,
    words_for,
)
from orkeon.grammar.words import folded, stem

_LONGEST_PHRASE = 6
_MOST_READINGS = 256
_YES, _NO = {"yes", "y", "true", "oui", "o", "vrai"}, {"no", "n", "false", "non", "faux"}
# What may follow a noun and still mean the thing itself: `customer name`, `invoice number`.
_LABELS = frozenset({"nam", "name", "number"})


@frozen(slots=False)
class Shape:
    """A table without its rows. Each text column carries its values."""

    file: str
    name: str
    columns: tuple[Column, ...]
    key: tuple[str, ...] = ()
    # The columns that it makes sense to add up.
    measures: tuple[Column, ...] = ()

    @cached_property
    def values(self) -> dict[Stems, list[tuple[Column, str]]]:
        found = defaultdict(list)
        for column in self.columns:
            for value in column.values:
                found[phrase_of(value)].append((column, value))
        return dict(found)

    @cached_property
    def nouns(self) -> set[str]:
        """What its rows are called."""
        return set(stems_of(f"{self.name} {self.file.rpartition('/')[2].rpartition('.')[0]}")) - LINKS


@frozen
class Literal:
    """A number, date, month or currency in a statement, as the readers of data understand it."""

    start: int
    end: int
    role: str
    value: Decimal | date | str | tuple[int | None, int]
    unit: str = ""


@frozen
class Tag:
    role: str
    value: Any = None
    detail: str = ""
    # The lower, the likelier.
    rank: int = 0


def readings(statement: str, literals: Sequence[Literal], table: Shape, language: str) -> Iterator[list[Tag]]:
    """Every way to tag all the words. There is none when a word means nothing here."""
    choices: list[list[Tag]] = []
    start = 0
    for literal in [*literals, None]:
        tokens = _tokens(statement[start : literal.start if literal else None])
        at = 0
        while at < len(tokens):
            size, tags = _longest(tokens, at, table, language)
            # In `au plus faible`, the first word is no part of `au plus`.
            if size > 1 and ("filler", "") in roles(language).get((stem(tokens[at].key),), ()):
                size, tags = (
                    (1, [Tag("filler")])
                    if _longest(tokens, at + 1, table, language)[0] >= size
                    else (size, tags)
                )
            if not tags:
                return
            choices.append(sorted(tags, key=lambda tag: tag.rank))
            at += size
        if literal:
            choices.append([Tag(literal.role, literal.value, literal.unit)])
            start = literal.end
    yield from map(list, islice(product(*choices), _MOST_READINGS))


def _tokens(text: str) -> list[Token]:
    return [
        part
        for token in tokenize(text)
        for part in (tokenize(token.text) if token.kind == "quoted" else [token])
    ]


def _longest(tokens: list[Token], at: int, table: Shape, language: str) -> tuple[int, list[Tag]]:
    if tokens[at].kind == "file":
        is_own = folded(f"/{table.file}").endswith("/" + folded(tokens[at].text).lstrip("/"))
        return 1, [Tag("file")] if is_own else []
    if tokens[at].key in (",", ";"):
        return 1, [Tag("and", detail=",")]
    keys = [token.key for token in tokens]
    number = spelled_number(keys, at) if keys[at] not in ("un", "une", "zero") else None
    for end in range(min(len(tokens), at + _LONGEST_PHRASE), at, -1):
        stems = tuple(map(stem, keys[at:end]))
        known = roles(language).get(stems, [])
        tags = [Tag(role, detail=detail, rank=role == "filler") for role, detail in known]
        if number and number[1] == end:
            tags.append(Tag("number", Decimal(number[0])))
        # The `a` of `a total` is not team A, nor the `no` of `no invoice` a heading.
        is_small_word = bool(known) and len(keys[at]) <= 3 and end == at + 1
        if not is_small_word or (at > 0 and tokens[at].text.isupper()):
            tags += _values(keys[at:end], table)
        if not is_small_word and all(map(str.isalnum, stems)):
            tags += _names(stems, keys[end - 1], table)
        if tags:
            return end - at, tags
    return 1, []


def _values(keys: list[str], table: Shape) -> Iterator[Tag]:
    """A value is a column and its texts. The detail is the operator."""
    stems = tuple(map(stem, keys))
    for column, value in table.values.get(stems, ()):
        yield Tag("value", (column, (value,)), "=", 1)
    yield from _flags(stems, "=", table)
    denied = re.fullmatch("(?:un|non|im|in)(.{4,})", keys[0])
    if denied and len(keys) == 1 and stems not in table.values:
        bare = (stem(denied[1]),)
        yield from (Tag("value", (column, (value,)), "!=", 2) for column, value in table.values.get(bare, ()))
        yield from _flags(bare, "!=", table)


def _flags(stems: Stems, operator: str, table: Shape) -> Iterator[Tag]:
    """The heading of a column of yes and no says something of a row: `the approved expenses`."""
    for column in table.columns:
        answers = set(map(folded, column.values))
        is_flag = column.type == "boolean" or (bool(answers) and answers <= _YES | _NO)
        # `paid` stands for `Deposit paid`, but `gifts` is not `Gift Aid`.
        said, own = [word for word in stems if word not in LINKS], stems_of(title_of(column))
        if is_flag and said and (fit(said, title_of(column)) == EXACT or said == list(own[-1:])):
            yes = tuple(value for value in column.values if folded(value) in _YES)
            yield Tag("value", (column, yes or ("true",)), operator, EXACT)


def _names(stems: Stems, last_word: str, table: Shape) -> Iterator[Tag]:
    """The rows or a column. The detail says whether the noun is a plural."""
    # `number of invoices` asks for a count, whatever the headings.
    if stems[0] in LINKS or stems[-1] in LINKS or stems[:2] == ("number", "of"):
        return
    if stems[0] in words_for("no", "all", "only", "not"):
        return
    plural = "plural" if last_word.endswith(("s", "x")) else ""
    said = [word for word in stems if word not in LINKS]
    ranks = {column: rank for column in table.columns if (rank := _fit(said, column, table))}
    yield from (Tag("column", column, plural, rank) for column, rank in ranks.items())
    if len(stems) == 1 and sense(stems[0]) in map(sense, table.nouns):
        # `invoice` means the rows of invoices.csv before its column, and `sales` the column that adds up.
        is_first = stems[0] in table.nouns and ranks.keys().isdisjoint(table.measures)
        yield Tag("row", detail=plural, rank=0 if is_first else BY_SYNONYM)


def _fit(said: list[str], column: Column, table: Shape) -> int | None:
    heading = title_of(column)
    rank = fit(said, heading)
    # In `total amount`, the first word is no second name for the column.
    if rank == BY_SYNONYM and len(set(map(sense, said))) < len(said):
        return None
    if said == ["date"] and rank != EXACT:
        return (
            PARTLY if [own for own in table.columns if own.type in ("date", "datetime")] == [column] else None
        )
    if rank or len(said) != 2:
        return rank
    # `customer name` is the customer, and `order date` the date of an order.
    bare = [word for word in said if sense(word) not in _LABELS]
    if len(bare) == 1 and column.type in ("text", "integer") and column not in table.measures:
        rank = fit(bare, heading)
    if not rank and column in table.measures and sense(said[1]) in ("amount", "level") and said[1] != "total":
        rank = fit(said[:1], heading)
    if not rank and "date" in said and column.type in ("date", "datetime"):
        rank = fit(set(said) - {"date"}, heading)
    own = [word for word in said if word not in table.nouns]
    # In stock.csv, `stock level` is about the column Stock, and not about the reorder level.
    is_noun = said[0] in table.nouns and not any(fit(said[:1], title_of(c)) == EXACT for c in table.measures)
    if not rank and len(own) == 1 and own != ["total"] and (is_noun or column.type == "date"):
        rank = fit(own, heading)
    return rank
