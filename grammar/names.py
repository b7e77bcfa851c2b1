"""Answering a name that someone misspelt: the nearest one, and how a message shows both."""

from collections.abc import Iterable
from difflib import get_close_matches

_LONGEST = 80


def fold(name: str) -> str:
    """One form for camelCase, snake_case and kebab-case."""
    return name.casefold().replace("_", "").replace("-", "")


def nearest(name: str, candidates: Iterable[str]) -> str | None:
    folded = {fold(candidate)[:_LONGEST]: candidate for candidate in sorted(candidates, reverse=True)}
    matches = get_close_matches(fold(name)[:_LONGEST], folded, n=1, cutoff=0.65)
    return folded[matches[0]] if matches else None


def quoted(name: object) -> str:
    """A name as messages show it: in backticks, short, on one line."""
    text = str(name)
    shown = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text[:_LONGEST])
    return f"`{shown}{'…' if len(text) > _LONGEST else ''}`"


def suggestion(guess: str | None, known: Iterable[str]) -> str:
    return f"did you mean `{guess}`?" if guess else f"use one of {', '.join(map(quoted, known))}"
