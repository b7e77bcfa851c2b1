"""What the tools of one run share."""

import operator
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from datetime import date
from functools import lru_cache
from typing import Any, TypeVar, cast

from attrs import field

from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.frozen import frozen
from orkeon.grammar.paths import OUTPUT, SCRATCH, is_under
from orkeon.runtime.data.documents import read_document
from orkeon.runtime.data.values import Document
from orkeon.runtime.sandbox.mounts import Mounts
from orkeon.runtime.sandbox.path_names import normalise
from orkeon.runtime.tools.policy import Policy
from orkeon.runtime.tools.read_log import Ledger
from orkeon.runtime.tools.response import Response

# What lies there was written by this run or an earlier one.
_OWN_ROOTS = (OUTPUT, SCRATCH)

T = TypeVar("T")


class ToolError(OrkeonError):
    def __init__(self, message: str) -> None:
        super().__init__("TOOL-FAILED", message)


class NoConnection(ToolError):
    """Nothing was sent, so the request can be made again."""


@frozen
class ToolContext:
    mounts: Mounts
    policy: Policy
    today: date = field(factory=date.today)
    ledger: Ledger = field(factory=Ledger)
    # By method and URL, so that reading on does not send a request again.
    responses: dict[tuple[str, str], Response] = field(factory=dict)
    # URL to the reason, for each one whose latest request failed.
    failed_fetches: dict[str, str] = field(factory=dict)
    # Held while a file is read and written back, so that parallel tasks lose no append.
    writing: threading.Lock = field(factory=threading.Lock)
    _parsed: Callable[..., Any] = field(init=False, factory=lambda: lru_cache(maxsize=8)(operator.call))

    def parse(self, path: str, data: bytes) -> Document:
        return self.parse_with(read_document, path, data)

    def parse_with(self, reader: Callable[..., T], *arguments: Hashable) -> T:
        """Remembered, so that reading on through a large file does not parse it again."""
        return cast("T", self._parsed(reader, *arguments))

    def is_input(self, path: str) -> bool:
        return path not in self.mounts.written and not any(is_under(path, root) for root in _OWN_ROOTS)

    def record(self, path: str, document: Document, whole: bool = False) -> None:
        if self.is_input(path):
            self.ledger.record(path, document, whole)

    @contextmanager
    def opened(self, virtual: str) -> Iterator[tuple[str, bytes]]:
        """A file's plain path and bytes. If it is there and cannot be read, that is noted for the user."""
        path = normalise(virtual)
        try:
            yield path, self.mounts.read_bytes(path)
        except OrkeonError as error:
            is_file = self.mounts.exists(path) and not self.mounts.is_dir(path)
            if is_file and self.is_input(path) and not isinstance(error, ToolError):
                self.ledger.record_fault(path, error.message)
            raise
