"""`orkeon test`: a team against its known answers."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import click

from orkeon.cli.model_options import model_options
from orkeon.cli.safe_text import inert
from orkeon.grammar.errors import Exit, OrkeonError
from orkeon.grammar.texts import Wording, say, translated

if TYPE_CHECKING:
    from orkeon.runtime.service.cases.testing import CaseResult
    from orkeon.runtime.settings import Settings


@click.command("test")
@click.argument("team", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--update", is_flag=True, help="Take today's results as the expected ones.")
@click.option("--junit", type=click.Path(dir_okay=False, path_type=Path), help="Also write JUnit XML.")
@model_options
def command(team: Path, update: bool, junit: Path | None, settings: Callable[[], "Settings"]) -> int:
    """Run a team on each folder of its cases/, and compare the result with the expected one.

    The status is 0 when every case passes, 3 when an answer differs, and 2 when a case could not be run.

    \b
    Example:
      orkeon test my-team --junit results.xml
    """
    from orkeon.driver.files import write_atomic
    from orkeon.driver.loading import load
    from orkeon.runtime.models.connect import connect
    from orkeon.runtime.service.cases.case_files import cases_of
    from orkeon.runtime.service.cases.junit import junit_xml
    from orkeon.runtime.service.cases.testing import try_case
    from orkeon.runtime.service.request import capped
    from orkeon.runtime.service.run_options import RunOptions, request_for

    request = request_for(RunOptions(team, settings), load(team).require())
    if not (cases := cases_of(request.team or team)):
        raise OrkeonError("CASE-INVALID", Wording("cases.none", team=team))
    model = cache(lambda: connect(settings().model))
    results = []
    for case in cases:
        result = try_case(
            case, request, settings(), lambda: capped(model(), request, settings()), update=update
        )
        results.append(result)
        _show(result, request.language)
    passed = sum(result.ok for result in results)
    click.echo(say(request.language, "cases.summary", count=len(results), passed=passed))
    if junit:
        write_atomic(junit, junit_xml(team.resolve().name, results))
    return min((result.status for result in results if not result.ok), default=Exit.OK)


def _show(result: "CaseResult", language: str) -> None:
    how = "updated" if result.updated else "by_criteria" if result.ok and not result.compared else ""
    note = f" ({say(language, f'cases.{how}')})" if how else ""
    click.echo(f"{'✔' if result.ok else '✘'} {inert(result.name)}{note}")
    for line in result.details:
        click.echo(f"    {inert(' '.join(translated(line, language).split()))}")
