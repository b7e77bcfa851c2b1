"""`orkeon forge` and its verbs."""

import json
from collections.abc import Callable
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from orkeon.cli.model_options import model_options
from orkeon.cli.safe_text import inert

if TYPE_CHECKING:
    from orkeon.cli.forge_process import Process
    from orkeon.grammar.ir import CrewFormat
    from orkeon.runtime.settings import Settings

Function = Callable[..., Any]

_FILE = click.Path(exists=True, path_type=Path)
_FOLDER = click.Path(file_okay=False, path_type=Path)
_events = click.option(
    "--events",
    type=click.Choice(["jsonl"]),
    is_flag=False,
    flag_value="jsonl",
    expose_value=False,
    help="Print events as JSON lines, and read answers from stdin.",
)


def _pairs(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    pairs = [item.partition("=") for item in given]
    if not all(name and value for name, _, value in pairs):
        raise click.BadParameter("write NAME=VALUE")
    return {name: value for name, _, value in pairs}


def _cycle_options(function: Function) -> Function:
    limit = click.IntRange(0)
    options = (
        click.option("--read", type=_FOLDER, help="The folder that the team may read. [default: here]"),
        click.option(
            "--var",
            "variables",
            multiple=True,
            metavar="NAME=VALUE",
            callback=_pairs,
            help="A variable's value for the trial.",
        ),
        click.option("--auto", is_flag=True, help="Ask nothing, and decide alone within the budget."),
        click.option("--dry", is_flag=True, help="Render and validate, then pause before the trial."),
        click.option("--max-iterations", type=click.IntRange(1), metavar="N", help="[default: 3]"),
        click.option("--max-tokens", type=limit, metavar="N", help="For the whole session; 0 is no limit."),
        click.option(
            "--max-seconds", type=limit, metavar="N", help="Not counting your own time; 0 is no limit."
        ),
    )
    for option in reversed((*options, _events, model_options)):
        function = option(function)
    return function


@click.command("forge")
@click.argument("need", nargs=-1)
@click.option("--brief", type=_FILE, help="A brief (.ork or JSON), in place of the interview.")
@click.option("--blueprint", type=_FILE, help="A plan (.ork or JSON), in place of the first planning.")
@click.option(
    "--format", "crew_format", type=click.Choice(["yaml", "script"]), default="yaml", help="The crew's form."
)
@_cycle_options
@click.pass_obj
def new(
    process: "Process",
    /,
    need: tuple[str, ...],
    brief: Path | None,
    blueprint: Path | None,
    crew_format: "CrewFormat",
    settings: Callable[[], "Settings"],
    **options: Any,
) -> str:
    """Turn a need into a team: interview, plan, trial, verdict.

    \b
    Other verbs, each with its own --help:
      list      the sessions in this folder
      resume    go on with a session, amend its plan, or adopt it untried
      promote   write a ready team to a plain folder
      reopen    go back from a team's folder to a session
      place     move a team, or change its folder to read, schedule or destinations
      delete    remove a session, and leave its team alone

    \b
    Example:
      orkeon forge "summarise my supplier's offers every morning" --read ~/offers
    """
    from orkeon.forge.starting import Options, start

    models, user = process.models(settings), process.user()
    return start(" ".join(need), brief, blueprint, crew_format, Options(**options), models, user)


@click.command()
@click.argument("slug")
@click.option("--edit", is_flag=True, help="Amend the brief or the plan in $EDITOR, or from stdin.")
@click.option("--restore", type=click.IntRange(1), metavar="N", help="Go back to trial N.")
@click.option("--adopt", is_flag=True, help="Keep a paused team without trying it.")
@_cycle_options
@click.pass_obj
def resume(
    process: "Process",
    /,
    slug: str,
    edit: bool,
    adopt: bool,
    restore: int | None,
    settings: Callable[[], "Settings"],
    **options: Any,
) -> str:
    """Go on with a session exactly where it stopped.

    \b
    Example:
      orkeon forge resume supplier-watch --edit --dry
    """
    from orkeon.forge import starting

    if edit and adopt:
        raise click.UsageError("give --edit or --adopt, not both")
    if adopt:
        return starting.adopt(slug, process.emit)
    user = process.user(plan_on_stdin=edit)
    return starting.resume(
        slug, starting.Options(**options), process.models(settings), user, edits=edit, trial=restore or 0
    )


@click.command()
@click.argument("slug")
@click.option("--to", type=_FOLDER, required=True, help="An empty folder, or this session's own team.")
@click.option(
    "--schedule",
    default="",
    metavar="WHEN",
    help="hourly, daily@HH:mm, weekdays@HH:mm, weekly@DAY@HH:mm or none. [default: the brief's]",
)
@click.option(
    "--send",
    multiple=True,
    metavar="NAME",
    help="A destination of the settings, or none. [default: the brief's]",
)
@click.option("--keep-case", is_flag=True, help="Keep the trial's inputs and result for `orkeon test`.")
@click.option("--read", type=_FOLDER, help="The folder that the team reads. [default: the trial's]")
@click.option("--settings", type=_FILE, help="A settings file for the launchers to name.")
@_events
@click.pass_obj
def promote(
    process: "Process",
    slug: str,
    to: Path,
    schedule: str,
    send: tuple[str, ...],
    keep_case: bool,
    read: Path | None,
    settings: Path | None,
) -> str:
    """Write a ready team to a plain folder, or update the one that it has.

    \b
    Example:
      orkeon forge promote supplier-watch --to ~/teams/supplier-watch --schedule daily@07:30
    """
    from orkeon.forge import promotion

    return promotion.promote(slug, to, schedule, read, settings, process.emit, send=send, keep_case=keep_case)


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--read", type=_FOLDER, help="Another folder for the team to read.")
@_events
@click.pass_obj
def reopen(process: "Process", folder: Path, read: Path | None) -> str:
    """Find or rebuild the session of a team, hand edits included.

    \b
    Example:
      orkeon forge reopen ~/teams/supplier-watch
    """
    from orkeon.forge import reopening

    return reopening.reopen(folder, read, process.emit)


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--to", type=_FOLDER, help="Move the team there, with its history and memory.")
@click.option("--read", type=_FOLDER, help="Another folder for the team to read.")
@click.option("--schedule", default="", metavar="WHEN", help="As for promote; none removes it.")
@click.option("--send", multiple=True, metavar="NAME", help="As for promote; none removes them.")
@_events
@click.pass_obj
def place(process: "Process", /, folder: Path, **changes: Any) -> str:
    """Move a team, or change what it reads, when it runs or who is told. Its crew stays as it is.

    \b
    Example:
      orkeon forge place ~/teams/supplier-watch --read ~/new-offers --schedule none
    """
    from orkeon.forge import placing

    return placing.place(folder, emit=process.emit, **changes)


@click.command()
@click.argument("slug")
@_events
@click.pass_obj
def delete(process: "Process", slug: str) -> str:
    """Remove a session and its trials. A team that was promoted from it stays.

    \b
    Example:
      orkeon forge delete supplier-watch
    """
    from orkeon.forge.session.folder import delete_session

    delete_session(slug)
    process.emit("session.deleted", slug=slug)
    return "ready"


@click.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print a JSON list.")
@_events
@click.pass_obj
def listing(process: "Process | None", as_json: bool) -> str:
    """Show the sessions in this folder, newest first.

    \b
    Example:
      orkeon forge list --json
    """
    from orkeon.forge.session.listing import list_sessions

    sessions = list_sessions()
    if process:
        process.emit("sessions.listed", sessions=sessions)
    elif as_json:
        click.echo(json.dumps(sessions, indent=2))
    elif sessions:
        columns = {"slug": "SLUG", "state": "STATE", "status": "STATUS", "format": "FORMAT"}
        columns |= {"updatedAt": "UPDATED", "read": "FOLDER", "title": "GOAL"}
        rows = [list(columns.values()), *([row[key] for key in columns] for row in sessions)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            click.echo(inert("  ".join(map(str.ljust, row, widths)).rstrip()))
    else:
        click.echo('No sessions here. Start one with: orkeon forge "what you need"')
    return "ready"


_VERBS = {verb.name: verb for verb in (resume, promote, reopen, place, delete, listing)}


class _Verbs(click.Command):
    """Any first word that is no verb begins the need, which a click group cannot express."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.params["words"] = tuple(args)
        return []


@click.command("forge", cls=_Verbs)
@click.pass_context
def command(context: click.Context, words: tuple[str, ...]) -> int:
    """Turn a need into a team: interview, plan, trial, verdict."""
    verb = _VERBS.get(words[0], new) if words else new
    name, arguments = ("forge", words) if verb is new else (f"forge {verb.name}", words[1:])
    events = any(word.partition("=")[0] == "--events" for word in takewhile("--".__ne__, arguments))

    def invoke(process: "Process | None") -> str:
        with verb.make_context(name, list(arguments), context.parent, obj=process) as inner:
            return str(verb.invoke(inner))

    if verb is listing and not events:
        invoke(None)
        return 0
    from orkeon.cli.forge_process import Process

    return Process(events=events).run(invoke)
