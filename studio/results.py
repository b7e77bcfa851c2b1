"""The result of a trial or a run, as the page shows it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from orkeon.compiler.recipe.display_names import heading_in
from orkeon.forge.known_answers import LOG
from orkeon.forge.session.folder import VERDICT, Session
from orkeon.forge.store import Store
from orkeon.grammar.ir import Column
from orkeon.grammar.steps import DOUBT
from orkeon.runtime.data.formats import cell_text
from orkeon.runtime.data.values import Row, Table
from orkeon.runtime.engine.log import RunLog
from orkeon.runtime.engine.saving import log_from_json
from orkeon.runtime.grading.verdict import from_json, to_json
from orkeon.runtime.steps.report import render
from orkeon.studio.deliverables import inside, is_edited, previews
from orkeon.studio.offers import Offers
from orkeon.studio.step_rows import tried_steps

_MOST_DOUBTS, _MOST_CHARACTERS = 50, 3000


def result_view(run: Mapping[str, Any], files: Sequence[Path], offers: Offers) -> dict[str, Any]:
    shown = previews(files, "" if run.get("nothingNew") else str(run.get("output", "")), offers)
    verdict = to_json(from_json(run["verdict"])) if run.get("verdict") else None
    return {name: run.get(name) for name in ("run", "tokens", "durationMs")} | {
        "verdict": verdict,
        "deliverables": shown,
        "edited": is_edited(shown, run.get("fingerprints")),
    }


def trial_view(
    session: Session, run: dict[str, Any], verdict: dict[str, Any], offers: Offers, language: str
) -> dict[str, Any]:
    """`run` is the content of its run.json. A team from someone else has a verdict and no trial."""
    files = inside([session.folder], (session.folder / item["file"] for item in run.get("deliverables", ())))
    view = result_view(run | {"verdict": verdict, "run": verdict.get("run")}, files, offers)
    number = int(verdict.get("run", 0))
    here = f"runs/{number}"
    if not (run and session.has(f"{here}/{LOG}")):
        return view | {"recipe": verdict.get("recipe", []), "absent": not run}
    steps = tried_steps(session, run, number, language).values()
    folder = session.folder / here
    doubts, charts = _from_log(folder, (folder / LOG).stat().st_mtime_ns, language)
    if not any("page" in preview for preview in view["deliverables"]):
        view["deliverables"] += [{"page": True, "chart": True, "key": offers.offer(page)} for page in charts]
    return view | {
        "recipe": [line for step in steps for line in step["recipe"]],
        "notes": [line for step in steps for line in step["notes"]],
        "doubts": doubts,
    }


def earlier_trial_view(session: Session, number: int, offers: Offers, language: str) -> dict[str, Any]:
    run, verdict = (session.json(f"runs/{number}/{name}") for name in ("run.json", VERDICT))
    return trial_view(session, run, verdict, offers, language)


@lru_cache(maxsize=8)
def _from_log(folder: Path, version: int, language: str) -> tuple[list[dict[str, Any]], list[bytes]]:
    log = log_from_json(Store(folder).json(LOG)["log"])
    return list(_doubts(log, language))[:_MOST_DOUBTS], list(_charted(log))


def _charted(log: RunLog) -> Iterator[bytes]:
    """A workbook's chart cannot be shown from its cells, so the report is laid out again as a page."""
    outputs = {step.key: step.output for step in log.steps if step.output is not None and not step.is_cut}
    for report in log.reports:
        sections = report.step.sections
        if (
            log.today
            and any(part.chart for part in sections)
            and all(part.step in outputs for part in sections)
        ):
            yield render(
                report.step,
                outputs,
                title=report.title,
                today=log.today,
                language=report.language,
                suffix=".html",
                notes=report.notes,
                preview_rows=10,
            )


def _doubts(log: RunLog, language: str) -> Iterator[dict[str, Any]]:
    """Each doubtful item: why, what the agent filled in, and the item as the agent was given it."""
    tables = {step.key: step.output for step in log.steps if isinstance(step.output, Table)}
    for step in log.steps:
        if step.kind != "each" or not {step.key, *step.inputs} <= tables.keys():
            continue
        output, source = tables[step.key], tables[step.inputs[0]]
        shared = [name for name in source.names if name in output.names and name != DOUBT.name]
        items = {_picked(source, row, shared): row for row in source.rows}
        for row in (row for row in output.rows if row[-1]):
            item = items.get(_picked(output, row, shared), ())
            yield {
                "doubt": row[-1],
                "fields": _labelled(output.columns[len(shared) : -1], row[len(shared) :], language),
                "source": _labelled(source.columns, item, language),
            }


def _picked(table: Table, row: Row, names: Sequence[str]) -> Row:
    return tuple(row[table.names.index(name)] for name in names)


def _labelled(columns: Sequence[Column], row: Row, language: str) -> list[tuple[str, str]]:
    return [
        (heading_in(column, language), cell_text(cell, column, language)[:_MOST_CHARACTERS])
        for column, cell in zip(columns, row, strict=False)
    ]
