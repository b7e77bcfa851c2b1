"""How often a brief ends as a valid plan and a conforming team, beside planning in one reply."""

import contextlib
import json
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import click

from orkeon.cli.model_options import model_options
from orkeon.driver.loading import load, load_text
from orkeon.forge.stage_context import Models
from orkeon.forge.starting import Options, start
from orkeon.forge.user import EventChannel
from orkeon.grammar.diagnostics import has_errors
from orkeon.grammar.errors import OrkeonError
from orkeon.rules.catalogue import catalogue
from orkeon.runtime.events import Event, EventStream, silent
from orkeon.runtime.models.base import Message, Model, Request
from orkeon.runtime.models.replies import extract_json
from orkeon.runtime.settings import Settings

ONE_SHOT = """Plan a team of AI agents for this brief. Answer with JSON of this form:
{{"crew": {{"name": "", "goal": ""}}, "agents": [{{"key": "", "role": "", "goal": "", "tools": []}}],
"tasks": [{{"key": "", "description": "", "expectedOutput": "", "agent": "", "dependencies": []}}]}}
Tools: {tools}
Files: {files}
Brief: {brief}"""


def forge(need: Path, settings: Callable[[], Settings]) -> tuple[bool, bool, str]:
    """Whether the plan was valid with no repair, whether the team conformed, and a report to read."""
    events: list[Event] = []
    emit, started = EventStream(events.append), time.monotonic()
    options, user = Options(auto=True, read=need / "workspace"), EventChannel((), emit)
    try:
        end = start("", need / "brief.json", None, "yaml", options, Models(settings, emit), user)
    except OrkeonError as error:
        end = str(error)
    validations = [event["ok"] for event in events if event["kind"] == "validation.result"]
    verdicts = [event for event in events if event["kind"] == "verdict.ready"]
    lines = [f"## {need.name}: {end}, {len(verdicts)} trial(s), {time.monotonic() - started:.0f} s"]
    for verdict in verdicts:
        results = ", ".join(f"{row['id']} {row['result']}" for row in verdict["criteria"])
        lines += [f"-- trial {verdict['run']}: {results}", verdict["output"]]
    return bool(validations) and all(validations), end == "ready", "\n".join(lines)


def plans_in_one_reply(need: Path, model: Model) -> bool:
    question = ONE_SHOT.format(
        tools=", ".join(name for name, tool in catalogue().items() if not tool.unsafe and not tool.network),
        files=", ".join(f"/workspace/{path.name}" for path in sorted((need / "workspace").iterdir())),
        brief=json.dumps(json.loads((need / "brief.json").read_bytes()), ensure_ascii=False),
    )
    reply = model.complete(Request((Message("user", question),), max_tokens=700))
    try:
        plan = json.dumps(extract_json(reply.text))
    except ValueError:
        return False
    loaded = load_text(plan, "plan.json", load(need / "brief.json").program.brief, sandbox=True)
    return loaded.program.crew is not None and not has_errors(loaded.diagnostics)


@click.command(help=f"{__doc__}\n\nDATA holds a folder for each need, with brief.json and workspace/.")
@click.argument("data", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
@click.option("--baseline", is_flag=True, help="Measure planning in one reply instead.")
@model_options
def main(data: Path, baseline: bool, settings: Callable[[], Settings]) -> None:
    needs = sorted(path.parent for path in data.glob("*/brief.json"))
    try:
        model = Models(settings, silent).main
    except OrkeonError as error:
        raise click.ClickException(str(error)) from None
    if baseline:
        click.echo(
            f"valid in one reply: {sum(plans_in_one_reply(need, model) for need in needs)} of {len(needs)}"
        )
        return
    valid = conforming = 0
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        for need in needs:
            is_valid, conforms, report = forge(need, settings)
            valid, conforming = valid + is_valid, conforming + conforms
            click.echo(f"{report}\n")
    click.echo(f"valid with no repair: {valid} of {len(needs)}; conforming: {conforming} of {len(needs)}")


if __name__ == "__main__":
    main()
