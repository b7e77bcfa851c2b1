"""What the forge says and understands, in each language. The words themselves are in texts/."""

import re
import tomllib
import unicodedata
from functools import cache
from importlib import resources
from typing import Any

LANGUAGES = ("en", "fr")


def say(language: str, key: str, **values: object) -> str:
    text: str = _texts(language if language in LANGUAGES else "en")["say"][key]
    return text.format(**values)


def folded(text: str) -> str:
    """Without case or accents."""
    letters = unicodedata.normalize("NFKD", text.casefold().replace("œ", "oe").replace("æ", "ae"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", folded(text))


def mentions(text: str, topic: str) -> bool:
    """Whether the text holds one of the topic's phrases, in any language."""
    spaced = f" {' '.join(words(text))} "
    return any(f" {phrase} " in spaced for phrase in _phrases(topic))


def means(answer: str, topic: str) -> bool:
    """Whether the answer is made of the topic's phrases and nothing else."""
    return bool(_only(topic).fullmatch("".join(f"{word} " for word in words(answer))))


def language_of(text: str, default: str) -> str:
    said = words(text)
    scores = {name: sum(word in _texts(name)["hear"]["common"] for word in said) for name in LANGUAGES}
    scores["fr"] += bool(re.search("[éèêàçùâîô]", text.lower()))
    best = max(scores, key=lambda name: (scores[name], name == default))
    return best if scores[best] else default


@cache
def _texts(language: str) -> dict[str, Any]:
    return tomllib.loads((resources.files(__package__) / "texts" / f"{language}.toml").read_text("utf-8"))


@cache
def _phrases(topic: str) -> frozenset[str]:
    listed = (phrase for name in LANGUAGES for phrase in _texts(name)["hear"][topic])
    return frozenset(" ".join(words(phrase)) for phrase in listed)


@cache
def _only(topic: str) -> re.Pattern[str]:
    core, filler = ("|".join(sorted(_phrases(name), key=len, reverse=True)) for name in (topic, "filler"))
    return re.compile(f"(?:(?:{filler}) ){{0,3}}(?:(?:{core}) (?:(?:{filler}) ){{0,3}}){{1,4}}")
