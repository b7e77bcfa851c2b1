"""`orkeon run`: its options. What it does is imported only when it runs."""

import re
import sys
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from orkeon.cli.model_options import model_options

_FILE = click.Path(dir_okay=False, path_type=Path)
_MOUNT, _VARIABLE = re.compile(r".+:/[^:]+:\w+", re.DOTALL), re.compile(r"[^/\\=]+=.*", re.DOTALL)
_VALUES = {"--mount": _MOUNT, "-m": _MOUNT, "--var": _VARIABLE, "-V": _VARIABLE}


def _variables(ctx: click.Context, option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    variables: dict[str, str] = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not (name.strip() and equals):
            raise click.BadParameter(f"write NAME=VALUE, not {pair!r}")
        variables.pop(name.strip(), None)
        variables[name.strip()] = value
    return variables


class _Run(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """The original takes several values after one --mount or --var. A target has neither's shape."""
        words: list[str] = []
        for word in args:
            flag = words[-2] if len(words) > 1 else ""
            if flag in _VALUES and not word.startswith("-") and _VALUES[flag].fullmatch(word):
                words.append(flag)
            words.append(word)
        return super().parse_args(ctx, words)


@click.command("run", cls=_Run)
@click.argument("target", type=click.Path(path_type=Path))
@click.option(
    "--mount", "-m", "mounts", multiple=True, metavar="DIR:/root:ro|rw", help="Give the crew a folder."
)
@click.option(
    "--var", "-V", "variables", multiple=True, metavar="K=V", callback=_variables, help="Fill in {K}."
)
@click.option("--initial-context", metavar="TEXT", help="Text that every task is given.")
@click.option("--sample", is_flag=True, help="Start from the brief's sample variables and context.")
@click.option(
    "--today",
    type=click.DateTime(["%Y-%m-%d"]),
    metavar="DATE",
    help="Run as on this day, such as 2026-03-31.",
)
@click.option(
    "--send",
    multiple=True,
    metavar="NAME",
    help="Send the result, or an alert, to a destination of the settings.",
)
@click.option("--accept-removals", is_flag=True, help="Confirm that rows missing from a source really went.")
@click.option(
    "--allow-tool",
    "allow_tools",
    multiple=True,
    metavar="NAME",
    help="Allow shell_command or code_interpreter.",
)
@click.option(
    "--allow-host",
    "allow_hosts",
    multiple=True,
    metavar="HOST",
    help="Let network tools reach a private host.",
)
@click.option(
    "--allow-source",
    "allow_sources",
    multiple=True,
    metavar="NAME",
    help="Let this team read a mailbox or a database, such as mailbox:orders.",
)
@click.option(
    "--max-tokens", type=click.IntRange(0), metavar="N", help="Stop after this many tokens; 0 lifts the cap."
)
@click.option(
    "--max-seconds", type=click.IntRange(0), metavar="N", help="Stop after this long; 0 lifts the cap."
)
@click.option("--max-parallel", type=click.IntRange(1), metavar="N", help="Tasks at once in a parallel crew.")
@click.option("--record", type=_FILE, help="Save the model's replies.")
@click.option("--replay", type=_FILE, help="Use saved replies, and no model.")
@click.option("--resume", is_flag=True, help="Reuse the replies of a team's run that was cut short.")
@click.option(
    "--each",
    type=click.Path(exists=True, path_type=Path),
    help="Run once per row of a table, or per file of a folder.",
)
@click.option("--jobs", type=click.IntRange(1), metavar="N", help="With --each: inputs at once.")
@click.option("--cluster", metavar="ADDRESS", help="Spread the work over a Dask cluster.")
@click.option("--events", type=click.Choice(["jsonl"]), help="Print events on stdout, and nothing else.")
@model_options
def command(events: str | None, today: datetime | None, **options: Any) -> int:
    """Run a team folder, a crew folder, a YAML file, a crew.ork.ts or a blueprint.

    A later --var or --mount wins over an earlier one. The status is 0 when done, 1 when refused,
    2 when the run failed or a message could not be sent, and 3 when a must is unmet or a cap was reached.

    \b
    Example:
      orkeon run my-team --mount ./offers:/workspace:ro --mount ./out:/output:rw
      orkeon run my-team --each invoices/ --mount ./out:/output:rw --jobs 4
    """
    if options["record"] and options["replay"]:
        raise click.UsageError("--record and --replay exclude each other")
    if options["jobs"] and not options["each"]:
        raise click.UsageError("--jobs needs --each")
    if options["cluster"] and options["each"] and (options["record"] or options["replay"]):
        raise click.UsageError("workers use their own model, so --cluster cannot record or replay")
    from orkeon.cli.run_view import run_shown
    from orkeon.runtime.service.run_options import RunOptions

    options |= {"today": today.date() if today else None, "unattended": not (events or sys.stderr.isatty())}
    return run_shown(RunOptions(**options), as_events=bool(events))
