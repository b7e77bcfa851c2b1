"""Caps on a parser's time and memory. Work that could pass them is done by a process that can be stopped."""

import atexit
import io
import os
import pickle
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, TypeVar, cast

from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.texts import Wording
from orkeon.runtime.data import limits
from orkeon.runtime.data.limits import Unreadable, require_time

T = TypeVar("T")

# Once expanded. No parser comes near the caps on less.
_LIGHT_BYTES = 1024 * 1024
_GLANCE_SECONDS = 0.05
_idle: "SimpleQueue[_Worker]" = SimpleQueue()
_is_worker = False


def capped(suffix: str, data: bytes, parser: Callable[..., T], *arguments: object) -> T:
    """`parser(*arguments)`, which reads `data`. The parser, its arguments and its result must pickle."""
    require_time()
    if _is_worker or _is_light(suffix, data):
        return parser(*arguments)
    try:
        worker = _idle.get_nowait()
    except Empty:
        worker = _Worker()
    try:
        result, error = worker.call(parser, arguments)
    except BaseException:
        worker.stop()
        raise
    # Kept, so that a folder of files pays for one start.
    if worker.mebibytes() < limits.PARSE_MIB / 4:
        _idle.put(worker)
    else:
        worker.stop()
    if error:
        raise error
    return cast("T", result)


def _is_light(suffix: str, data: bytes) -> bool:
    if suffix in (".csv", ".tsv"):
        # Its cells are counted before it is parsed.
        return True
    if data.startswith(b"PK"):
        import zipfile

        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return sum(entry.file_size for entry in archive.infolist()) < _LIGHT_BYTES
    # Nothing tells how far a PDF or a picture will expand.
    return len(data) < _LIGHT_BYTES and suffix in (".xls", ".eml", ".html", ".htm", ".json", ".xml")


class _Worker:
    def __init__(self) -> None:
        from subprocess import DEVNULL, PIPE

        import psutil

        command = [sys.executable, "-P", "-c", f"import {__name__} as capping; capping.serve()"]
        self._process = psutil.Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
        atexit.register(self.stop)

    def call(self, parser: Callable[..., Any], arguments: tuple[object, ...]) -> tuple[Any, Exception | None]:
        replies = []

        def exchange() -> None:
            with suppress(OSError, EOFError, ValueError, pickle.UnpicklingError):
                pickle.dump((parser, arguments), self._process.stdin)
                self._process.stdin.flush()
                replies.append(pickle.load(self._process.stdout))

        waiting = threading.Thread(target=exchange, daemon=True)
        seconds = limits.PARSE_SECONDS
        deadline = time.monotonic() + seconds
        waiting.start()
        while waiting.is_alive():
            require_time()
            if time.monotonic() > deadline:
                raise Unreadable(Wording("refusals.too_slow", seconds=seconds))
            if self.mebibytes() > limits.PARSE_MIB:
                raise Unreadable(Wording("refusals.too_much_memory", size=limits.PARSE_MIB))
            waiting.join(_GLANCE_SECONDS)
        if not replies:
            raise Unreadable(Wording("refusals.parser_stopped"))
        return cast("tuple[Any, Exception | None]", replies[0])

    def mebibytes(self) -> float:
        import psutil

        with suppress(psutil.Error):
            return float(self._process.memory_info().rss) / 2**20
        return 0

    def stop(self) -> None:
        import psutil

        atexit.unregister(self.stop)
        with suppress(psutil.Error, OSError), self._process:
            self._process.kill()


def serve() -> None:
    """The worker's side: one call after another, until its input ends."""
    import faulthandler

    global _is_worker
    _is_worker = True
    # Whatever a parser prints must not get among the replies.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    calls = io.BufferedReader(io.FileIO(0))
    while calls.peek(1):
        # In case the program that would have stopped it was killed.
        faulthandler.dump_traceback_later(limits.PARSE_SECONDS + 5, exit=True)
        pickle.dump(_attempt(*pickle.load(calls)), replies)
        replies.flush()
        faulthandler.cancel_dump_traceback_later()


def _attempt(parser: Callable[..., Any], arguments: tuple[object, ...]) -> tuple[Any, Exception | None]:
    try:
        return parser(*arguments), None
    except (Unreadable, OrkeonError) as error:
        return None, error
    # A library's own exception may not pickle.
    except Exception as error:
        return None, ValueError(str(error) or type(error).__name__)
