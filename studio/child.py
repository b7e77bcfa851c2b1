"""One `orkeon` process, spoken to in JSON lines."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import deepcopy
from typing import Any

from orkeon.studio.live import Live

# -P: a module that lies in the working folder must not be imported.
ORKEON = (sys.executable, "-P", "-m", "orkeon")

_GRACE_SECONDS = 3


class Child:
    def __init__(self, action: str, arguments: Sequence[str]) -> None:
        self._live = Live(action)
        self._changed = threading.Condition()
        self._started = time.monotonic()
        self._stopped = False
        self._process = subprocess.Popen(
            [*ORKEON, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # Ctrl-C reaches Studio alone, which then stops each child once.
            start_new_session=True,
        )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def live(self) -> Live:
        with self._changed:
            if self._live.busy:
                self._live.seconds = int(time.monotonic() - self._started)
            return deepcopy(self._live)

    def send(self, kind: str, **fields: Any) -> None:
        with self._changed:
            self._live.heard()
            self._started = time.monotonic()
        self.write(json.dumps({"kind": kind, **fields}) + "\n")

    def write(self, text: str) -> None:
        assert self._process.stdin
        # A child that has died is reported by its reader.
        with suppress(OSError):
            self._process.stdin.write(text.encode())
            self._process.stdin.flush()

    def say_no_more(self) -> None:
        """At its next question the forge saves and ends, which frees the session and the model's memory."""
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()

    def wait_until(self, reached: Callable[[Live], object]) -> Live:
        """Returns sooner if the child ends, or asks a question."""
        with self._changed:
            self._changed.wait_for(lambda: reached(self._live) or not self._live.busy)
            return self.live()

    def wait(self) -> Live:
        self._reader.join()
        return self.live()

    def stop(self) -> None:
        self._stopped = True
        self._process.send_signal(signal.SIGTERM if os.name == "nt" else signal.SIGINT)
        self._reader.join(_GRACE_SECONDS)
        self._process.kill()
        self._reader.join(_GRACE_SECONDS)

    def _read(self) -> None:
        assert self._process.stdout
        with self._process.stdout as lines:
            for line in lines:
                # A crash may cut the last line short, and a library may print one of its own.
                with suppress(ValueError, TypeError, KeyError), self._changed:
                    self._live.take(json.loads(line))
                    self._changed.notify_all()
        self._process.wait()
        self.say_no_more()
        with self._changed:
            self._live.end(expected=self._stopped)
            self._changed.notify_all()
