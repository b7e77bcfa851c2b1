"""Closed sets of words that the forge recognises in any language: commands, days, names of formats."""

import re
from functools import cache

from orkeon.grammar.texts import LANGUAGES, texts
from orkeon.grammar.words import words


@cache
def spellings(term: str) -> frozenset[str]:
    listed = (phrase for language in LANGUAGES for phrase in texts(language, "vocabulary").get(term, ()))
    return frozenset(" ".join(words(phrase)) for phrase in listed)


def mentions(text: str, term: str) -> bool:
    spaced = f" {' '.join(words(text))} "
    return any(f" {phrase} " in spaced for phrase in spellings(term))


def follows(text: str, first: str, term: str, gap: int = 2) -> bool:
    """Whether the term comes at most `gap` words after `first`, as "Excel" does in "not in Excel"."""
    pattern = rf"\b{alternatives(first)}(?: \w+){{0,{gap}}} {alternatives(term)}\b"
    return bool(re.search(pattern, " ".join(words(text))))


def means(answer: str, *terms: str) -> bool:
    """Whether the answer says those terms and nothing else, politeness apart."""
    return bool(_alone(*terms).fullmatch("".join(f"{word} " for word in words(answer))))


def alternatives(*terms: str) -> str:
    """A pattern for the terms' spellings in folded words, longest first."""
    phrases = {phrase for term in terms for phrase in spellings(term)}
    return f"(?:{'|'.join(sorted(phrases, key=lambda phrase: (-len(phrase), phrase)))})"


@cache
def _alone(*terms: str) -> re.Pattern[str]:
    filler = f"(?:{alternatives('filler')} ){{0,3}}"
    return re.compile(f"{filler}(?:{alternatives(*terms)} {filler}){{1,4}}")
