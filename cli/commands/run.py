"""`orkeon run`: its options. What it does is imported only when it runs."""

from pathlib import Path
from typing import Any

import click

from orkeon.cli.options import model_options

_FILE = click.Path(dir_okay=False, path_type=Path)


def _variables(ctx: click.Context, option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    variables: dict[str, str] = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not (name.strip() and equals):
            raise click.BadParameter(f"write NAME=VALUE, not {pair!r}")
        variables.pop(name.strip(), None)
        variables[name.strip()] = value
    return variables


@click.command("run")
@click.argument("target", type=click.Path(path_type=Path))
@click.option("--mount", "mounts", multiple=True, metavar="DIR:/root:ro|rw", help="Give the crew a folder.")
@click.option("--var", "variables", multiple=True, metavar="K=V", callback=_variables, help="Fill in {K}.")
@click.option("--initial-context", metavar="TEXT", help="Text that every task is given.")
@click.option("--sample", is_flag=True, help="Start from the brief's sample variables and context.")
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
@click.option("--cluster", metavar="ADDRESS", help="With --each: send the runs to a Dask scheduler.")
@click.option("--events", type=click.Choice(["jsonl"]), help="Print events on stdout, and nothing else.")
@model_options
def command(**options: Any) -> int:
    """Run a team folder, a crew folder, a YAML file, a crew.ork.ts or a blueprint.

    A later --var or --mount wins over an earlier one. The status is 0 when done, 1 when refused,
    2 when the run failed, and 3 when a must is unmet or a cap was reached.

    \b
    Example:
      orkeon run my-team --mount ./offers:/workspace:ro --mount ./out:/output:rw
      orkeon run my-team --each invoices/ --mount ./out:/output:rw --jobs 4
    """
    if options["record"] and options["replay"]:
        raise click.UsageError("--record and --replay exclude each other")
    if (options["jobs"] or options["cluster"]) and not options["each"]:
        raise click.UsageError("--jobs and --cluster need --each")
    if options["cluster"] and (options["record"] or options["replay"]):
        raise click.UsageError("workers use their own model, so --cluster cannot record or replay")
    from orkeon.cli.running import Options, run

    return run(Options(**options))
