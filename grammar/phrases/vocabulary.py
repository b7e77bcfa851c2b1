"""The words of vocabulary.toml, and how well some words name a column or a table."""

import pkgutil
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

from orkeon.grammar.ir import Column
from orkeon.grammar.phrases.tokens import tokenize
from orkeon.grammar.words import stem, words

Stems = tuple[str, ...]

# How well words fit a heading, the best first.
EXACT, PARTLY, BY_SYNONYM = 1, 2, 3
LINKS = frozenset({"of", "the", "in", "de", "d", "du", "des", "la", "le", "l", "en", "a"})


@cache
def _source() -> dict[str, Any]:
    return tomllib.loads((pkgutil.get_data(__package__, "vocabulary.toml") or b"").decode())


def stems_of(text: str) -> Stems:
    return tuple(map(stem, words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text))))


def phrase_of(text: str) -> Stems:
    """As a statement would be cut, marks included."""
    return tuple(stem(token.key) for token in tokenize(text))


@cache
def roles(language: str) -> dict[Stems, list[tuple[str, str]]]:
    """For each phrase, the parts that it can play, each with its detail."""
    found = defaultdict(list)
    for name, phrases in _source()[language].items():
        role, _, detail = name.partition(" ")
        for phrase in set(map(phrase_of, phrases.split(","))):
            found[phrase].append((role, detail))
    return dict(found)


@cache
def words_for(*wanted: str) -> frozenset[str]:
    """The single words that play one of these parts in either language, such as `measure total`."""
    sections = (_source()[language] for language in ("en", "fr"))
    phrases = (text for section in sections for name in wanted for text in section.get(name, "").split(","))
    return frozenset(stems[0] for stems in map(stems_of, phrases) if len(stems) == 1)


@cache
def _synonyms() -> dict[str, str]:
    groups = map(stems_of, _source()["synonyms"])
    return {word: group[0] for group in groups for word in group}


def sense(word: str) -> str:
    return _synonyms().get(word, word)


def is_rank(value: str) -> bool:
    return not set(stems_of(value)).isdisjoint(stems_of(_source()["ranks"]))


def title_of(column: Column) -> str:
    return column.heading or column.name


@lru_cache(maxsize=4096)
def content_of(heading: str) -> frozenset[str]:
    return frozenset(stems_of(heading)) - LINKS or frozenset(stems_of(heading))


def fit(stems: Iterable[str], heading: str) -> int | None:
    """None unless every one of the words is about that heading."""
    said, own = set(stems) - LINKS, content_of(heading)
    if not said:
        return None
    if said <= own:
        return EXACT if said == own else PARTLY
    return BY_SYNONYM if set(map(sense, said)) <= set(map(sense, own)) else None


def means(column: Column, *senses: str) -> bool:
    return any(fit([stem(word)], title_of(column)) for word in senses)


def is_money(column: Column) -> bool:
    if column.unit:
        return bool(re.fullmatch("[A-Z]{3}", column.unit))
    return means(column, "amount", "price", "salary") and not means(column, "quantity", "hour")
