"""orkeon check"""

import json
import os
from pathlib import Path

import click

from orkeon.compiler import diagnostic_output
from orkeon.driver.check_many import check_all
from orkeon.driver.policies import read_rules
from orkeon.grammar.diagnostics import has_errors
from orkeon.grammar.errors import Exit

_COLOURS = {"error": "red", "warning": "yellow", "frame": "blue"}


@click.command("check")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--output-format", type=click.Choice(["text", "json", "sarif"]), default="text", help="Default: text."
)
@click.option("--rules", metavar="DIR", type=click.Path(path_type=Path), help="Add the rules of this folder.")
@click.option("--sandbox", is_flag=True, help="Check as the forge does: no tool may run a program.")
def command(paths: tuple[Path, ...], output_format: str, rules: Path | None, sandbox: bool) -> int:
    """Find the faults in briefs, blueprints, crews and teams, with no model.

    A PATH is a .ork, JSON or YAML file, a crew.ork.ts, a crew or team folder, or a folder to search.
    The status is 1 if there is an error; warnings leave it at 0.

    \b
    Example:
      orkeon check team.ork
      orkeon check teams/ --rules policies/ --output-format sarif > orkeon.sarif
    """
    programs = check_all(*paths, sandbox=sandbox, rules=rules)
    diagnostics = list(dict.fromkeys(item for program in programs for item in program.diagnostics))
    if output_format == "json":
        click.echo(json.dumps(diagnostic_output.as_json(diagnostics), indent=2))
    elif output_format == "sarif":
        from orkeon.rules.reference import topics

        titles = {code: topic.title for code, topic in topics(read_rules(rules)).items()}
        click.echo(json.dumps(diagnostic_output.as_sarif(diagnostics, titles), indent=2))
    else:
        sources = {file: text for program in programs for file, text in program.sources.items()}
        if diagnostics:
            colour = False if os.environ.get("NO_COLOR") else None
            click.echo(diagnostic_output.as_text(diagnostics, sources, _paint) + "\n", color=colour)
        files = f"{len(sources)} file{'s' * (len(sources) != 1)}"
        closing = f"Checked {files}: {diagnostic_output.summary(diagnostics) or 'no faults'}."
        click.echo(closing + " `orkeon explain CODE` tells more." * bool(diagnostics))
    return Exit.REFUSED if has_errors(diagnostics) else Exit.OK


def _paint(text: str, role: str) -> str:
    return click.style(text, fg=_COLOURS.get(role), bold=True)
