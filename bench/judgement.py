"""How often a verdict is wrong on criteria that need reading, beside a yes/no prompt to the same model."""

import json
import re
import time
from collections.abc import Callable, Sequence
from datetime import date
from pathlib import Path
from typing import Any

import click

from orkeon.cli.model_options import model_options
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.ir import Brief, Criterion
from orkeon.runtime.data.documents import read_document
from orkeon.runtime.engine.log import RunLog
from orkeon.runtime.grading.grade import grade
from orkeon.runtime.grading.verdict import CriterionResult
from orkeon.runtime.models.base import Message, Model, Request
from orkeon.runtime.models.connect import connect
from orkeon.runtime.models.meter import Meter, Metered
from orkeon.runtime.settings import Settings

Case = dict[str, Any]
# The day on which the cases were written.
TODAY = date(2026, 12, 31)
HEADER = "| Method | False ✔ | False ✘ | Decided | Tokens | Seconds |\n|---|---|---|---|---|---|"


def read_cases(data: Path) -> list[Case]:
    return [json.loads(line) for line in data.read_text(encoding="utf-8").split("\n") if line.strip()]


def verdict(case: Case, model: Model | None) -> str:
    return graded(case, model).result


def graded(case: Case, model: Model | None) -> CriterionResult:
    inputs = {f"/workspace/{name}": text.encode() for name, text in case.get("inputs", {}).items()}
    sources = {path: read_document(path, data) for path, data in inputs.items()}
    log = RunLog(case["output"], sources=sources or None, today=TODAY)
    return grade(Brief("", (Criterion("A1", case["statement"]),)), log, model).criteria[0]


def baseline(case: Case, model: Model) -> str:
    question = (
        f"Criterion: {case['statement']}\n\nOutput:\n{case['output']}\n\n"
        "Does the output meet the criterion? Answer yes or no."
    )
    reply = model.complete(Request((Message("user", question),), max_tokens=8))
    answer = re.search(r"\b(yes|oui)\b|\b(no|non)\b", reply.text.lower())
    return "unverified" if not answer else "met" if answer[1] else "unmet"


def report(name: str, cases: Sequence[Case], decide: Callable[[Case], str], meter: Meter) -> None:
    started, spent = time.monotonic(), meter.tokens
    results = [(decide(case), case["met"]) for case in cases]
    bad = sum(not met for _, met in results)
    decided = sum(result != "unverified" for result, _ in results)
    click.echo(
        f"| {name} | {results.count(('met', False))} of {bad} "
        f"| {results.count(('unmet', True))} of {len(cases) - bad} "
        f"| {decided} of {len(cases)} ({decided / len(cases):.0%}) "
        f"| {meter.tokens - spent} | {time.monotonic() - started:.0f} |"
    )


@click.command(help=f"{__doc__}\n\nDATA holds one JSON object a line: statement, output, met.")
@click.argument("data", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@model_options
def main(data: Path, settings: Callable[[], Settings]) -> None:
    cases = read_cases(data)
    meter = Meter()
    click.echo(HEADER)
    try:
        report("Checks alone", cases, lambda case: verdict(case, None), meter)
        if choice := settings().judge or settings().model:
            model = Metered(connect(choice), meter)
            report("Checks and the judge", cases, lambda case: verdict(case, model), meter)
            report("One yes/no prompt", cases, lambda case: baseline(case, model), meter)
    except OrkeonError as error:
        raise click.ClickException(str(error)) from None


if __name__ == "__main__":
    main()
