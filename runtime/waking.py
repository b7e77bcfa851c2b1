"""A scheduler may start a run as the computer wakes, before its network or its own servers are up."""

import time
from collections.abc import Callable
from typing import TypeVar

LOOPBACK = ("localhost", "127.0.0.1", "::1")
WAKING_SECONDS = 300
STARTING_SECONDS = 20
_FIRST_PAUSE, _LONGEST_PAUSE = 0.5, 15

T = TypeVar("T")


def patience_for(host: str) -> float:
    return STARTING_SECONDS if host in LOOPBACK else WAKING_SECONDS


def patiently(attempt: Callable[[], T], unreachable: type[Exception], deadline: float) -> T:
    """Try again after `unreachable`, which must mean that nothing was sent, until the monotonic deadline."""
    pause = _FIRST_PAUSE
    while True:
        try:
            return attempt()
        except unreachable:
            if time.monotonic() + pause > deadline:
                raise
        time.sleep(pause)
        pause = min(pause * 2, _LONGEST_PAUSE)
