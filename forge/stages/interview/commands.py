"""The short commands that change a brief at the terminal, such as `drop A1` or `files: a.csv`."""

import re
from collections.abc import Collection

from orkeon.forge.known_words import means
from orkeon.forge.user import Change, Part

_FIELDS: tuple[Part, ...] = (
    "must", "should", "goal", "job", "output", "format", "files", "folder",
    "constraint", "context", "sample", "network", "schedule", "destination",
)  # fmt: skip
_COMMAND = re.compile(r"`?([\w-]+)\s*([:=]?)\s*(.*?)`?", re.DOTALL)


def parse_change(typed: str, criteria: Collection[str]) -> Change | None:
    """None when the words are no command. `criteria` are the brief's ids."""
    command = _COMMAND.fullmatch(typed.strip())
    if not command or not command[3]:
        return None
    subject, sign, rest = command.groups()
    if sign == "=":
        return Change("variable", rest, subject)
    if not sign and means(subject, "drop"):
        target = _target(rest, criteria)
        return None if target and target.part in ("must", "should") else target
    target = _target(subject, criteria)
    if target is None or not (sign or target.part == "criterion"):
        return None
    verb, _, source = rest.partition(" ")
    if not sign and (means(rest, "must") or means(rest, "should")):
        return Change("kind", rest, subject)
    if not sign and means(verb, "check"):
        return Change("check", source, subject)
    return Change(target.part, rest, target.name)


def _target(word: str, criteria: Collection[str]) -> Change | None:
    """The change that would empty the part that the word names."""
    if word.casefold() in map(str.casefold, criteria):
        return Change("criterion", name=word)
    if numbered := re.fullmatch(r"([cq])\d+", word.casefold()):
        return Change("constraint" if numbered[1] == "c" else "answer", name=word)
    return next((Change(part) for part in _FIELDS if means(word, part)), None)
