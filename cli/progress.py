"""What is going on, on stderr: one live line on a terminal, sparse plain lines elsewhere."""

import os
import sys
import threading
import time
from datetime import timedelta
from typing import TYPE_CHECKING

import click

from orkeon.cli.safe_text import inert
from orkeon.grammar.texts import say, translated
from orkeon.runtime.events import Event

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.live import Live

BAR_WIDTH = 20
# How often a step that keeps reporting gets another plain line.
PLAIN_SECONDS = 10


class Progress:
    """A view of the event stream. Call `clear` before printing or asking anything else."""

    def __init__(self) -> None:
        self._on_terminal = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self._live: Live | None = None
        self._lock = threading.RLock()
        self._started = time.monotonic()
        self._language = "en"
        self._stage = ""
        self._tasks: list[str] = []
        self._detail = ""
        self._count: _Count | None = None
        self._tokens = 0
        self._logged_at = 0.0

    def show(self, event: Event) -> None:
        with self._lock:
            self._language = event.get("language") or self._language
            match event["kind"]:
                case "stage.entered":
                    self._stage, self._tasks, self._detail, self._count = event["stage"], [], "", None
                    self._started = time.monotonic()
                    self._log(self._say("stage", stage=self._stage))
                case "task.started":
                    self._tasks.append(event["taskId"])
                    self._detail, self._count = "", None
                    if role := event.get("agentRole"):
                        self._log(self._say("started", task=event["taskId"], role=role))
                case "task.completed":
                    self._tasks = [key for key in self._tasks if key != event["taskId"]]
                    self._detail, self._count = "", None
                    self._print(_task_line(event, self._language), "green" if event["success"] else "red")
                case "tool.called":
                    self._detail = (
                        event["tool"] if event["ok"] else self._say("tool_failed", tool=event["tool"])
                    )
                    self._log(self._say("tool", task=event["taskId"], tool=self._detail))
                case "progress" if event.get("reason"):
                    self._detail, self._count = translated(event["text"], self._language), None
                    self._log(self._detail)
                case "progress":
                    text = translated(event["text"], self._language)
                    self._advance(text, event.get("done") or 0, event.get("total") or 0)
                case "cost.updated":
                    self._tokens = event["tokens"]
                case "warning":
                    self._print(self._say("warning", message=event["message"]), "yellow")
                    return
                case _:
                    return
            if self._on_terminal and self._live is None:
                self._start()

    def clear(self) -> None:
        with self._lock:
            if self._live:
                self._live.stop()
                self._live = None

    def _advance(self, text: str, done: int, total: int) -> None:
        subject = "".join(char for char in text if not char.isdigit())
        count, is_new = self._count, False
        if count is None or count.subject != subject or done < count.done:
            count, is_new = _Count(subject, done, self._language), True
        count.done, count.total = done, total
        self._detail, self._count = text, count
        if is_new or time.monotonic() - self._logged_at >= PLAIN_SECONDS or (total and done == total):
            self._logged_at = time.monotonic()
            self._log(f"{text} {count}".rstrip())

    def _say(self, name: str, **values: object) -> str:
        return say(self._language, f"progress.{name}", **values)

    def _log(self, text: str) -> None:
        """A line that the live display makes needless."""
        if not self._on_terminal:
            self._print(text)

    def _print(self, text: str, colour: str | None = None) -> None:
        self.clear()
        coloured = self._on_terminal and not os.environ.get("NO_COLOR")
        click.secho(inert(text), err=True, fg=colour, color=coloured)

    def _start(self) -> None:
        from rich.console import Console
        from rich.live import Live

        self._live = Live(
            console=Console(stderr=True),
            get_renderable=self._line,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._live.start(refresh=True)

    def _line(self) -> "RenderableType":
        from rich.progress_bar import ProgressBar
        from rich.table import Table
        from rich.text import Text

        def joined(*parts: str) -> Text:
            words = inert(" · ".join(filter(None, parts))).split()
            return Text(" ".join(words), no_wrap=True, overflow="ellipsis")

        count, tokens = self._count, self._say("tokens", count=self._tokens) if self._tokens else ""
        bar = [ProgressBar(count.total, count.done, BAR_WIDTH)] if count and count.total else []
        doing = joined(*dict.fromkeys([self._stage, ", ".join(self._tasks), self._detail]))
        line = Table.grid(padding=(0, 1))
        line.add_row(
            doing, *bar, joined(str(count or ""), tokens, f"{time.monotonic() - self._started:.0f} s")
        )
        return line


class _Count:
    """Items that take about the same time each."""

    def __init__(self, subject: str, done: int, language: str) -> None:
        self._language = language
        self.subject, self.done, self.total = subject, done, 0
        self._first = done, time.monotonic()

    def __str__(self) -> str:
        if not self.total:
            return ""
        first, since = self._first
        if not first < self.done < self.total:
            return f"{self.done}/{self.total}"
        left = (time.monotonic() - since) / (self.done - first) * (self.total - self.done)
        return say(
            self._language,
            "progress.left",
            done=self.done,
            total=self.total,
            time=timedelta(seconds=round(left)),
        )


def _task_line(event: Event, language: str) -> str:
    if not event["success"]:
        return f"✘ {event['taskId']}: {translated(event['error'], language)}"
    figures = [f"{event['durationMs'] / 1000:.1f} s"]
    if event.get("modelCalls", 1):
        figures.insert(0, say(language, "progress.tokens", count=event["tokens"]))
    if (rows := event.get("rows")) is not None:
        figures.insert(0, say(language, "progress.rows", count=rows))
    return f"✔ {event['taskId']} ({', '.join(figures)})"
