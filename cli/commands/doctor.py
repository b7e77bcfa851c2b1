"""`orkeon doctor`: check the installation."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from orkeon.cli.model_options import model_options
from orkeon.cli.progress import Progress
from orkeon.cli.safe_text import inert
from orkeon.driver.user_language import locale_language
from orkeon.grammar.errors import Exit
from orkeon.grammar.texts import translated
from orkeon.runtime.events import EventStream

if TYPE_CHECKING:
    from orkeon.runtime.settings import Settings

_MARKS = {"ok": ("✔", "green"), "warn": ("!", "yellow"), "fail": ("✘", "red")}


@click.command("doctor", short_help="Check the settings, the model and the installation.")
@click.option("--json", "as_json", is_flag=True, help="Print a list of {check, status, detail}.")
@model_options
def command(as_json: bool, settings: Callable[[], "Settings"]) -> Exit:
    """Check the settings, the model, structured output, destinations, esbuild and write access.

    It asks the model one short question. The status is 1 when a check fails; a warning does not count.

    \b
    Examples:
      orkeon doctor
      orkeon doctor --provider ollama --model llama3.2 --json
    """
    from attrs import asdict

    from orkeon.runtime.health_checks import examine

    progress = Progress()
    findings = []
    try:
        for finding in examine(settings, Path.cwd(), EventStream(progress.show)):
            progress.clear()
            findings.append(finding)
            if not as_json:
                mark, colour = _MARKS[finding.status]
                mark = mark if os.environ.get("NO_COLOR") else click.style(mark, fg=colour)
                click.echo(
                    f"{mark} {finding.check:<18} {inert(translated(finding.detail, locale_language()))}"
                )
    finally:
        progress.clear()
    if as_json:
        click.echo(json.dumps([asdict(finding) for finding in findings], indent=2))
    return Exit.REFUSED if any(finding.status == "fail" for finding in findings) else Exit.OK
