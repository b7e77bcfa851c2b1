"""How often the reading of a need gets each part of the brief right."""

import tempfile
import time
import tomllib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import click

from orkeon.cli.model_options import model_options
from orkeon.forge.stage_context import Models
from orkeon.forge.stages.interview.brief_criteria import quoted_musts
from orkeon.forge.stages.interview.reading import Reading, read_need
from orkeon.forge.survey import Survey
from orkeon.grammar.ir import Brief
from orkeon.runtime.events import silent
from orkeon.runtime.settings import Settings


def lay_out(files: Mapping[str, str], folder: Path) -> None:
    """A name that holds # stands for eight numbered files."""
    for name, content in files.items():
        for number in range(1, 9 if "#" in name else 2):
            path = folder / name.replace("#", str(number))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(content.replace("#", str(number)), "utf-8")


def marks(need: Mapping[str, Any], reading: Reading, survey: Survey) -> dict[str, bool]:
    """A part that the need's label leaves out must be empty."""
    parts, criteria = reading.parts, need.get("criteria", [])
    got, wanted = (
        {file for path in paths for file in survey.within(path)}
        for paths in (reading.files, [f"/workspace/{name}" for name in need["files"]])
    )
    musts = quoted_musts(parts.rules, Brief(need["text"], job=reading.job, files=reading.files), survey)
    stated = "\n".join(must.statement for must in musts)
    return {
        "files": got == wanted,
        "job": reading.job == need["job"],
        "schedule": (parts.recurrence.schedule if parts.recurrence else "") == need.get("schedule", ""),
        "destination": parts.channel == need.get("destination", ""),
        "format": parts.output_format == need.get("format", "markdown"),
        "criteria": len(musts) == len(criteria) and all(words in stated for words in criteria),
        "beyond": bool(parts.actions) == need.get("beyond", False),
    }


@click.command(help=__doc__)
@click.argument("cases", type=click.Path(exists=True, path_type=Path))
@click.option("--only", default=":", metavar="FROM:TO", help="A slice of the needs.")
@model_options
def main(cases: Path, only: str, settings: Callable[[], Settings]) -> None:
    data, model = tomllib.loads(cases.read_text("utf-8")), Models(settings, silent).main
    needs = data["need"][slice(*(int(end) if end else None for end in only.split(":")))]
    results = []
    for need in needs:
        with tempfile.TemporaryDirectory() as scratch:
            lay_out(data["folder"][need["folder"]], Path(scratch))
            survey, started = Survey(Path(scratch), ()), time.monotonic()
            reading = read_need(need["text"], survey, (), model)
            seconds = time.monotonic() - started
            results.append(marks(need, reading, survey))
        wrong = ", ".join(part for part, right in results[-1].items() if not right)
        click.echo(f"{'✘' if wrong else '✔'} {seconds:3.0f} s  {need['text']}")
        if wrong:
            click.echo(f"         {wrong}: {reading}")
    counts = {part: sum(result[part] for result in results) for part in results[0]}
    counts["files and job"] = sum(result["files"] and result["job"] for result in results)
    counts["everything"] = sum(all(result.values()) for result in results)
    click.echo(f"right, of {len(needs)}: {', '.join(f'{part} {count}' for part, count in counts.items())}")


if __name__ == "__main__":
    main()
