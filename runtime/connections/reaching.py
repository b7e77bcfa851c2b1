"""What mail and database servers share: waiting for one, giving up on one, and saying why."""

import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from orkeon.grammar.errors import Exit, OrkeonError
from orkeon.grammar.texts import Wording
from orkeon.runtime.waking import patience_for, patiently

T = TypeVar("T")

CONNECT_SECONDS = 15
READ_SECONDS = 300


class Unreachable(OrkeonError):
    def __init__(self, source: str, cause: str) -> None:
        message = Wording("connections.unreachable", source=source, cause=cause)
        super().__init__("SOURCE-UNREACHABLE", message, Exit.FAILED)


class Refused(OrkeonError):
    def __init__(self, source: str, cause_and_remedy: str) -> None:
        super().__init__(
            "SOURCE-REFUSED",
            Wording("connections.refused", source=source, cause=cause_and_remedy),
            Exit.FAILED,
        )


def reach(connect: Callable[[], T], host: str, unattended_since: float | None) -> T:
    if unattended_since is None:
        return connect()
    return patiently(connect, Unreachable, unattended_since + patience_for(host))


@contextmanager
def time_limit(source: str, descriptor: int) -> Iterator[None]:
    """Cuts the connection when time is up, which also ends a wait for a server that has frozen."""
    is_up = threading.Event()
    with socket.fromfd(descriptor, socket.AF_INET, socket.SOCK_STREAM) as twin:

        def cut() -> None:
            is_up.set()
            with suppress(OSError):
                twin.shutdown(socket.SHUT_RDWR)

        timer = threading.Timer(READ_SECONDS, cut)
        timer.daemon = True
        timer.start()
        try:
            yield
        except Exception:
            if is_up.is_set():
                raise Unreachable(source, Wording("connections.too_slow", seconds=READ_SECONDS)) from None
            raise
        finally:
            timer.cancel()
