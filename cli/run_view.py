"""The end of `orkeon run` as people read it: the result on stdout, the rest on stderr."""

import os
from collections.abc import Mapping
from typing import Any

import click

from orkeon.cli.text import inert
from orkeon.cli.verdict_view import verdict_lines
from orkeon.grammar.errors import Exit
from orkeon.grammar.ir import Brief

_RESULTS = ("met", "unmet", "unverified")


def show_outcome(report: Mapping[str, Any], brief: Brief | None, quiet: bool) -> None:
    """`quiet` leaves stdout to the events."""
    if not quiet and report["success"]:
        click.echo(inert(report["output"]))
        for real in report["deliverables"].values():
            click.echo(inert(f"Wrote {real}"))
    if verdict := report["verdict"]:
        # Its first line would call an unverified must not conforming, which only the forge does.
        for line in verdict_lines(verdict | {"suggestions": ()}, brief.language if brief else "en")[1:]:
            click.echo(line, err=True, color=False if os.environ.get("NO_COLOR") else None)
        musts = [row for row in verdict["criteria"] if row["kind"] == "must"]
        if open_ones := [row["id"] for row in musts if row["result"] == "unverified"]:
            _note(f"note: no check settles the must {', '.join(open_ones)}; read the result yourself")
    if report["tasks"]:
        calls = sum(task["modelCalls"] for task in report["tasks"])
        _note(f"model calls: {calls}, tokens: {report['tokens']}, time: {report['durationMs'] / 1000:.1f} s")
    if report["exitCode"]:
        _note(f"{'error' if report['exitCode'] == Exit.FAILED else 'not conforming'}: {report['message']}")


def show_batch(report: Mapping[str, Any], brief: Brief | None, quiet: bool) -> None:
    if quiet:
        return
    criteria = brief.acceptance if brief else ()
    rows: list[tuple[str, ...]] = [("criterion", *_RESULTS, "")] if criteria else []
    for criterion in criteria:
        counts = report["criteria"].get(criterion.id, {})
        cells = (f"{counts.get(result, 0)}/{report['inputs']}" for result in _RESULTS)
        rows.append((f"{criterion.id} {criterion.kind}", *cells, " ".join(criterion.statement.split())))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        click.echo(inert("  ".join(map(str.ljust, row, widths)).rstrip()))
    statuses = report["statuses"]
    click.echo(
        f"{report['inputs']} inputs: {statuses.get('ok', 0)} conforming "
        f"({report['skipped']} skipped as already done), {statuses.get('not-conforming', 0)} not conforming, "
        f"{statuses.get('failed', 0)} failed; {report['tokens']} tokens"
    )
    click.echo(inert(f"Wrote {report['deliverables']['/output/results.csv']}"))


def _note(text: str) -> None:
    click.echo(inert(text), err=True)
