"""The person at the other end. Questions reach them as events; this is how they answer."""

import json
from collections.abc import Callable, Iterable
from typing import Any, Literal, Protocol, TypeVar, get_args

from orkeon.grammar.frozen import frozen
from orkeon.grammar.texts import Wording
from orkeon.runtime.events import Emit

DECISIONS = ("accept", "retry", "refine", "edit", "abort")

Part = Literal[
    "goal", "job", "files", "folder", "output", "format", "schedule", "destination", "context", "sample",
    "network", "variable", "constraint", "must", "should", "criterion", "kind", "check", "answer",
    "plan",
]  # fmt: skip

T = TypeVar("T")


@frozen
class Change:
    part: Part
    # Empty removes the part.
    value: str = ""
    # Which criterion, constraint, variable or answer.
    name: str = ""


@frozen
class Reply:
    text: str = ""
    changes: tuple[Change, ...] = ()
    # With those changes, the brief is right.
    confirms: bool = False


@frozen
class Decision:
    # One of DECISIONS, or one that costs no iteration: "confirm" the recipe, "change" the brief, "restore".
    value: str
    remark: str = ""
    changes: tuple[Change, ...] = ()
    # The trial to restore.
    run: int = 0


@frozen
class Edit:
    # An amended plan, as .ork or JSON.
    text: str = ""
    changes: tuple[Change, ...] = ()
    # That of the session when the edit began, if the user says.
    revision: str = ""


class User(Protocol):
    """Each method raises EOFError when no answer can come any more."""

    def reply(self, topic: str) -> Reply: ...

    def decide(self, options: Iterable[str], revision: str) -> Decision: ...

    def edit(self, draft: str) -> Edit: ...

    def edits_again(self) -> bool:
        """Whether to go back to an edit that was refused."""


class EventChannel:
    """Answers as JSON lines."""

    def __init__(self, lines: Iterable[str], emit: Emit) -> None:
        self._lines = iter(lines)
        self._emit = emit

    def reply(self, topic: str) -> Reply:
        def read(line: dict[str, Any]) -> Reply:
            if line["kind"] == "brief.changed":
                return Reply(changes=_changes(line), confirms=line.get("confirm") is True)
            return Reply(_text(line["text"]))

        wanted = "`user.message` whose `text` is a string, or `brief.changed` with `changes`"
        return self._next(("user.message", "brief.changed"), read, wanted, topic=topic)

    def decide(self, options: Iterable[str], revision: str) -> Decision:
        offered = list(options)

        def read(line: dict[str, Any]) -> Decision:
            if line["kind"] == "brief.changed":
                return Decision("change", changes=_changes(line))
            value = offered[offered.index(line["value"])]
            return Decision(value, _text(line.get("remark") or ""), run=int(line.get("run", 0)))

        wanted = f"`decision.made` whose `value` is {' or '.join(offered)}"
        return self._next(("decision.made", "brief.changed"), read, wanted, revision=revision)

    def edit(self, draft: str) -> Edit:
        def read(line: dict[str, Any]) -> Edit:
            revision = _text(line.get("revision", ""))
            if line["kind"] == "brief.changed":
                return Edit(changes=_changes(line), revision=revision)
            plan = {**line["blueprint"]}
            if line.get("brief"):
                plan = {"brief": line["brief"], "blueprint": plan}
            return Edit(json.dumps(plan, ensure_ascii=False, indent=2), revision=revision)

        wanted = "`blueprint.edited` whose `blueprint` is an object, or `brief.changed` with `changes`"
        return self._next(("blueprint.edited", "brief.changed"), read, wanted)

    def edits_again(self) -> bool:
        return False

    def _next(
        self, kinds: tuple[str, ...], read: Callable[[dict[str, Any]], T], wanted: str, **current: str
    ) -> T:
        """A line that names another question than the `current` one came too late, as a second click does."""
        for text in filter(str.strip, self._lines):
            try:
                line = json.loads(text)
                # Half of a surrogate pair is valid JSON, but is no text.
                json.dumps(line, ensure_ascii=False).encode()
                if any(line.get(name, value) != value for name, value in current.items()):
                    late = Wording("sessions.late_answer")
                    self._emit("error", code="FORGE-STALE", message=late, recoverable=True)
                    continue
                if line["kind"] in kinds:
                    return read(line)
            except (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError):
                pass
            message = f"expected one JSON object of kind {wanted}"
            self._emit("error", code="FORGE-BAD-LINE", message=message, recoverable=True)
        raise EOFError


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError
    return value


def _changes(line: dict[str, Any]) -> tuple[Change, ...]:
    changes = []
    for entry in line["changes"]:
        if entry["part"] not in get_args(Part):
            raise ValueError
        value = entry.get("value") or ""
        text = "\n".join(value) if isinstance(value, list) else _text(value)
        changes.append(Change(entry["part"], text, _text(entry.get("name", ""))))
    if not changes and line.get("confirm") is not True:
        raise ValueError
    return tuple(changes)
