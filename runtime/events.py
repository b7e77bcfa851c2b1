"""The event stream that every view is drawn from."""

import threading
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any, Protocol

Event = dict[str, Any]

PROTOCOL_VERSION = 2


class Emit(Protocol):
    def __call__(self, kind: str, /, **fields: Any) -> None: ...


def silent(kind: str, /, **fields: Any) -> None:
    """An `Emit` for callers that show nothing."""


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


class EventStream:
    """Numbers and dates events, and hands them to a view one at a time."""

    def __init__(self, view: Callable[[Event], None]) -> None:
        self._view = view
        self._count = 0
        self._lock = threading.RLock()

    def __call__(self, kind: str, /, **fields: Any) -> None:
        payload = {name: value for name, value in fields.items() if value is not None}
        with self._lock:
            self._count += 1
            self._view({"v": PROTOCOL_VERSION, "seq": self._count, "ts": now(), "kind": kind, **payload})
