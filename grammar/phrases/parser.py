"""Translates words to check-language text, by the grammar in the .rules files (see common.rules).

A general parser would spend a command's whole time allowance building its tables. This one reads a rule when
it first needs it, remembers what it found at each position, and keeps every reading so that ambiguity shows.
"""

import pkgutil
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import TypeAlias

from orkeon.grammar.phrases.tokens import Token, WordClasses

LANGUAGES = ("english", "french")

# A word, a `<rule>`, or alternative sequences, each with the plain word that it starts with, if any.
Item: TypeAlias = "str | list[tuple[str, list[Item]]]"
# What the rules within a sequence gave, by name.
Values: TypeAlias = tuple[tuple[str, str], ...]


@cache
def rule_sources(language: str) -> dict[str, str]:
    rules: dict[str, str] = {}
    for file in ("common", language):
        text = (pkgutil.get_data(__package__, f"{file}.rules") or b"").decode()
        for name, body in re.findall(r"^([a-z-]+) =(.*(?:\n .*)*)", text, re.MULTILINE):
            rules[name] = f"{rules[name]}\n  |{body}" if name in rules else body
    return rules


@cache
def _productions(language: str, name: str) -> list[tuple[Item, str | None]]:
    source = rule_sources(language).get(name)
    productions: list[tuple[Item, str | None]] = []
    for line in source.split("\n  |") if source else ():
        pattern, arrow, template = line.partition("->")
        pieces = iter(re.findall(r"'\S+?'|[][()|]|[^][()|\s]+", pattern))
        productions.append((_alternatives(pieces), " ".join(template.split()) if arrow else None))
    return productions


def _alternatives(pieces: Iterator[str]) -> list[tuple[str, list[Item]]]:
    found: list[list[Item]] = [[]]
    for piece in pieces:
        if piece in ")]":
            break
        if piece == "|":
            found.append([])
        elif piece in "([":
            inner = _alternatives(pieces)
            found[-1].append([*inner, ("", [])] if piece == "[" else inner)
        else:
            found[-1].append(piece)
    return [(items[0] if isinstance(items[0], str) and items[0].isalpha() else "", items) for items in found]


class Parser:
    def __init__(self, tokens: list[Token], language: str) -> None:
        self._classes = WordClasses(tokens)
        self._keys = self._classes.keys
        self._language = language
        self._found: dict[tuple[str, int], set[tuple[int, str]]] = {}
        self._ahead: dict[int, set[str]] = {}
        # From each position, those that skipping asides leads to. An aside holds no aside.
        self._skips = [{at} for at in range(len(tokens) + 1)]
        asides = [self.read("aside", at) for at in range(len(tokens))]
        for at in reversed(range(len(tokens))):
            self._skips[at].update(*(self._skips[end] for end, _ in asides[at]))
        self._found.clear()
        self._ahead.clear()

    def translations(self, rule: str, at: int = 0) -> set[str]:
        """Every reading of all the words from `at` on."""
        return {text for end, text in self.read(rule, at) if len(self._keys) in self._skips[end]}

    def read(self, rule: str, at: int) -> set[tuple[int, str]]:
        if (rule, at) not in self._found:
            self._found[rule, at] = set(self._readings(rule, at))
        return self._found[rule, at]

    def _readings(self, rule: str, at: int) -> Iterator[tuple[int, str]]:
        if rule.isupper():
            for start in self._skips[at]:
                yield from self._classes.read(rule, start)
        for pattern, template in _productions(self._language, rule):
            for end, values in self._match(pattern, at):
                if template is None:
                    yield end, " ".join(text for _, text in values)
                else:
                    yield end, template.format_map(defaultdict(str, values))

    def _match(self, item: Item, at: int) -> list[tuple[int, Values]]:
        if isinstance(item, list):
            ahead = self._words_ahead(at)
            return [
                found
                for word, sequence in item
                if not word or word in ahead
                for found in self._sequence(sequence, at)
            ]
        if item.startswith("!<"):
            return [] if self.read(item[2:-1], at) else [(at, ())]
        if item.startswith("<"):
            names = item.strip("<>!").split(":")
            readings = self.read(names[-1], at)
            least = max(readings)[0] if readings and item.endswith("!") else 0
            return [(end, ((names[0], text),) if text else ()) for end, text in readings if end >= least]
        starts = (start for start in self._skips[at] if start < len(self._keys))
        return [(start + 1, ()) for start in starts if _fits(item, self._keys[start])]

    def _words_ahead(self, at: int) -> set[str]:
        if at not in self._ahead:
            keys = {self._keys[start] for start in self._skips[at] if start < len(self._keys)}
            self._ahead[at] = keys | {key.removesuffix("s") for key in keys}
        return self._ahead[at]

    def _sequence(self, items: list[Item], at: int) -> set[tuple[int, Values]]:
        states: set[tuple[int, Values]] = {(at, ())}
        for item in items:
            states = {(end, seen + new) for start, seen in states for end, new in self._match(item, start)}
            if not states:
                break
        return states


def _fits(word: str, key: str) -> bool:
    if word[0] == "'":
        return key == word[1:-1]
    if word[-1] == "*":
        return key.startswith(word[:-1])
    return key == word or (len(word) > 2 and key == word + "s")
