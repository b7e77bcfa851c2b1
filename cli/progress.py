"""What is going on, on stderr: one live line on a terminal, sparse plain lines elsewhere."""

import os
import shutil
import sys
import threading
import time

import click

from orkeon.cli.text import inert
from orkeon.runtime.events import Event

BAR_WIDTH = 20
# How often a step that keeps reporting gets another plain line.
PLAIN_SECONDS = 10


class Progress:
    """A view of the event stream. Call `clear` before printing or asking anything else."""

    def __init__(self) -> None:
        self._live = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self._lock = threading.RLock()
        self._started = time.monotonic()
        self._stage = ""
        self._tasks: list[str] = []
        self._detail = ""
        self._tokens = 0
        self._last_step = ("", 0.0)
        self._tick: threading.Timer | None = None

    def show(self, event: Event) -> None:
        with self._lock:
            match event["kind"]:
                case "stage.entered":
                    self._stage, self._tasks, self._detail = event["stage"], [], ""
                    self._started = time.monotonic()
                    self._log(f"stage {self._stage}")
                case "task.started":
                    self._tasks.append(event["taskId"])
                    self._detail = ""
                    self._log(f"task {event['taskId']} ({event.get('agentRole', '')}) started")
                case "task.completed":
                    self._tasks = [key for key in self._tasks if key != event["taskId"]]
                    self._detail = ""
                    self._print(_task_line(event), "green" if event["success"] else "red")
                case "tool.called":
                    self._detail = event["tool"] + ("" if event["ok"] else " failed")
                    self._log(f"task {event['taskId']}: {self._detail}")
                case "progress":
                    self._step(event)
                case "cost.updated":
                    self._tokens = event["tokens"]
                case "warning":
                    self._print(f"warning: {event.get('message') or event.get('text', '')}", "yellow")
                    return
                case _:
                    return
            if self._live:
                self._draw()

    def clear(self) -> None:
        with self._lock:
            if self._tick:
                self._tick.cancel()
                self._tick = None
                click.echo("\r\x1b[K", err=True, nl=False, color=True)

    def _step(self, event: Event) -> None:
        self._detail = event["text"]
        if total := event.get("total"):
            done = event.get("done", 0)
            filled = min(BAR_WIDTH, int(BAR_WIDTH * done / total))
            self._detail += f" [{'#' * filled:-<{BAR_WIDTH}}] {done}/{total}"
        step = "".join(char for char in event["text"] if not char.isdigit())
        last, shown_at = self._last_step
        if step != last or time.monotonic() - shown_at >= PLAIN_SECONDS or event.get("done", -1) == total:
            self._last_step = (step, time.monotonic())
            self._log(self._detail)

    def _log(self, text: str) -> None:
        """A line that the live display makes needless."""
        if not self._live:
            self._print(text)

    def _print(self, text: str, colour: str | None = None) -> None:
        self.clear()
        click.secho(inert(text), err=True, fg=colour, color=self._live and not os.environ.get("NO_COLOR"))

    def _draw(self) -> None:
        self.clear()
        spent = [
            f"{self._tokens} tokens" if self._tokens else "",
            f"{time.monotonic() - self._started:.0f} s",
        ]
        parts = [self._stage, ", ".join(self._tasks), self._detail, *spent]
        line = " ".join(inert(" · ".join(filter(None, parts))).split())
        click.echo(line[: shutil.get_terminal_size().columns - 1], err=True, nl=False)
        self._tick = threading.Timer(1, self._redraw)
        self._tick.daemon = True
        self._tick.start()

    def _redraw(self) -> None:
        with self._lock:
            if self._tick is threading.current_thread():
                self._draw()


def _task_line(event: Event) -> str:
    if not event["success"]:
        return f"✘ {event['taskId']}: {event.get('error', 'failed')}"
    return f"✔ {event['taskId']} ({event['tokens']} tokens, {event['durationMs'] / 1000:.1f} s)"
