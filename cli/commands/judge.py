import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from orkeon.cli.model_options import model_options
from orkeon.grammar.errors import Exit, OrkeonError
from orkeon.grammar.paths import WORKSPACE
from orkeon.grammar.texts import Wording

if TYPE_CHECKING:
    from orkeon.runtime.events import Emit
    from orkeon.runtime.models.base import Model
    from orkeon.runtime.settings import Settings


@click.command("judge")
@click.option(
    "--brief",
    "brief_path",
    required=True,
    metavar="FILE",
    type=click.Path(exists=True, path_type=Path),
    help="The criteria: a .ork or JSON brief, or a team folder.",
)
@click.option(
    "--output",
    required=True,
    type=click.Path(exists=True, path_type=Path),
    help="The file to grade, or a folder of deliverables.",
)
@click.option(
    "--read",
    metavar="DIR",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The folder of inputs, seen as /workspace (default: the working directory).",
)
@click.option("--json", "as_json", is_flag=True, help="Print the verdict as JSON.")
@model_options
def command(
    brief_path: Path, output: Path, read: Path | None, as_json: bool, settings: Callable[[], "Settings"]
) -> Exit:
    """Grade an output against a brief, with or without a model.

    Exits with 3 when the output does not conform.

    \b
    Example:
      orkeon judge --brief brief.ork --output digest.md --read inputs
    """
    from attrs import evolve

    from orkeon.cli.progress import Progress
    from orkeon.cli.verdict_view import verdict_lines
    from orkeon.driver.loading import load
    from orkeon.runtime.events import EventStream
    from orkeon.runtime.grading.grade import grade
    from orkeon.runtime.grading.on_disk import log_on_disk
    from orkeon.runtime.grading.verdict import to_json

    brief = load(brief_path).require().program.brief
    if brief is None:
        raise OrkeonError("BRIEF-MISSING", Wording("commands.no_brief", path=brief_path))
    log, mounts = log_on_disk(brief, output, read or Path(), hidden=(brief_path, *settings().private_files))
    if read and not brief.files:
        # A folder that the user names may go to the judge, unlike whatever lies in the working directory.
        brief = evolve(brief, files=(WORKSPACE,))

    progress = Progress()
    emit = EventStream(progress.show)
    try:
        verdict = to_json(grade(brief, log, _judge(settings(), emit), emit=emit, mounts=mounts))
    finally:
        progress.clear()
    lines = [json.dumps(verdict, indent=2)] if as_json else verdict_lines(verdict, brief.language)
    click.echo("\n".join(lines))
    return Exit.OK if verdict["passing"] else Exit.NOT_CONFORMING


def _judge(settings: "Settings", emit: "Emit") -> "Model | None":
    from orkeon.runtime.models.connect import connect

    choice = settings.judge or settings.model
    try:
        return connect(choice, emit) if choice else None
    except OrkeonError as error:
        emit("warning", message=Wording("commands.no_judge", cause=error.message))
        return None
