"""The event stream that every view is drawn from."""

import threading
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any, Literal, Protocol, overload

from orkeon.grammar.texts import wording_to_json

Event = dict[str, Any]

PROTOCOL_VERSION = 2


# Each of these carries a stored record as it is: a step's log, a meter's cost, a verdict or a run's report.
RecordKind = Literal["task.completed", "cost.updated", "verdict.ready", "run.finished"]
# The forge's events.schema.json gives their fields.
SessionKind = Literal[
    "model.chosen", "session.started", "stage.entered", "assistant.message", "brief.drafted",
    "brief.ready", "blueprint.ready", "file.written", "validation.result", "repair.started",
    "decision.needed", "iteration.restored", "promoted", "team.reopened", "sessions.listed",
    "session.finished", "notice",
]  # fmt: skip


class Emit(Protocol):
    """Every event that can be sent, with its fields as they are on the wire. One that is None is left out."""

    @overload
    def __call__(
        self,
        kind: Literal["run.started"],
        /,
        *,
        run: int,
        target: str,
        inputs: int | None = None,
        language: str | None = None,
    ) -> None: ...

    @overload
    def __call__(
        self, kind: Literal["task.started"], /, *, taskId: str, agentRole: str, step: str
    ) -> None: ...

    @overload
    def __call__(self, kind: Literal["tool.called"], /, *, taskId: str, tool: str, ok: bool) -> None: ...

    @overload
    def __call__(
        self, kind: Literal["input.finished"], /, *, input: str, folder: str, status: str, skipped: bool
    ) -> None: ...

    @overload
    def __call__(
        self,
        kind: Literal["progress"],
        /,
        *,
        text: str,
        done: int | None = None,
        total: int | None = None,
        reason: str | None = None,
        waitSeconds: float | None = None,
    ) -> None: ...

    @overload
    def __call__(self, kind: Literal["warning"], /, *, message: str, code: str | None = None) -> None: ...

    @overload
    def __call__(self, kind: Literal["error"], /, *, code: str, message: str, recoverable: bool) -> None: ...

    @overload
    def __call__(self, kind: RecordKind | SessionKind, /, **fields: Any) -> None: ...


def silent(kind: str, /, **fields: Any) -> None:
    """An `Emit` for callers that show nothing."""


def noting(emit: Callable[..., None], wanted: RecordKind, notes: list[dict[str, Any]]) -> Emit:
    """Passes every event on, and keeps the fields of those of one kind."""

    def note(kind: str, /, **fields: Any) -> None:
        if kind == wanted:
            notes.append(fields)
        emit(kind, **fields)

    return note


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


class EventStream:
    """Numbers and dates events, and hands them to a view one at a time."""

    def __init__(self, view: Callable[[Event], None]) -> None:
        self._view = view
        self._count = 0
        self._lock = threading.RLock()

    def __call__(self, kind: str, /, **fields: Any) -> None:
        fields.setdefault("wording", wording_to_json(fields.get("message") or fields.get("text", "")))
        payload = {name: value for name, value in fields.items() if value is not None}
        with self._lock:
            self._count += 1
            self._view({"v": PROTOCOL_VERSION, "seq": self._count, "ts": now(), "kind": kind, **payload})
