"""The person at the other end. Questions reach them as events; this is how they answer."""

import json
from collections.abc import Callable, Iterable
from typing import Any, Protocol

from attrs import frozen

from orkeon.runtime.events import Emit

DECISIONS = ("accept", "retry", "refine", "edit", "abort")


@frozen
class Decision:
    value: str
    remark: str = ""


class User(Protocol):
    """Each method raises EOFError when no answer can come any more."""

    def reply(self) -> str: ...

    def decide(self) -> Decision: ...

    def edit(self, draft: str) -> str:
        """An amended plan, as .ork or JSON."""

    def edits_again(self) -> bool:
        """Whether to go back to an edit that was refused."""


class EventChannel:
    """Answers as JSON lines."""

    def __init__(self, lines: Iterable[str], emit: Emit) -> None:
        self._lines = iter(lines)
        self._emit = emit

    def reply(self) -> str:
        return str(self._next("user.message", "text", "a string", lambda text: isinstance(text, str))["text"])

    def decide(self) -> Decision:
        line = self._next("decision.made", "value", " or ".join(DECISIONS), lambda value: value in DECISIONS)
        return Decision(line["value"], str(line.get("remark") or ""))

    def edit(self, draft: str) -> str:
        line = self._next("blueprint.edited", "blueprint", "an object", lambda plan: isinstance(plan, dict))
        plan = {key: line[key] for key in ("brief", "blueprint")} if line.get("brief") else line["blueprint"]
        return json.dumps(plan, ensure_ascii=False, indent=2)

    def edits_again(self) -> bool:
        return False

    def _next(self, kind: str, field: str, wanted: str, fits: Callable[[Any], bool]) -> dict[str, Any]:
        for text in filter(str.strip, self._lines):
            try:
                line = json.loads(text)
                # Half of a surrogate pair is valid JSON, but is no text.
                json.dumps(line, ensure_ascii=False).encode()
            except (ValueError, RecursionError):
                line = None
            if isinstance(line, dict) and line.get("kind") == kind and fits(line.get(field)):
                return line
            message = f"expected one JSON object of kind `{kind}` whose `{field}` is {wanted}"
            self._emit("error", code="FORGE-BAD-LINE", message=message, recoverable=True)
        raise EOFError
