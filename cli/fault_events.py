"""`--events` for the short commands that a page runs: only their faults and their end are events."""

import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import wraps
from typing import Any

import click

from orkeon.cli.system_texts import said
from orkeon.grammar.errors import OrkeonError

Warn = Callable[[OrkeonError], None]


def with_events(command: Callable[..., None]) -> Callable[..., Any]:
    """The command is given `warn`, for a fault that does not stop it."""

    @click.option("--events", type=click.Choice(["jsonl"]), help="Print faults as JSON lines.")
    @wraps(command)
    def reporting(events: str | None, **options: Any) -> int | None:
        if not events:
            command(warn=_print, **options)
            return None
        from orkeon.cli.forge_process import Process

        warnings: list[OrkeonError] = []

        def work(process: Process) -> str:
            with redirect_stdout(sys.stderr):
                command(warn=warnings.append, **options)
            for fault in warnings:
                process.emit("warning", code=fault.code, message=fault.message)
            return "ready"

        return Process(events=True).run(work)

    return reporting


def _print(fault: OrkeonError) -> None:
    click.echo(said("dialogue.warning", message=fault.message), err=True)
