"""A verdict as people read it on a terminal."""

from collections.abc import Mapping
from typing import Any

import click

from orkeon.cli.safe_text import inert
from orkeon.grammar.texts import say

_MARKS = {"met": ("✔", "green"), "unmet": ("✘", "red"), "unverified": ("?", "yellow")}


def verdict_lines(verdict: Mapping[str, Any], language: str = "en") -> list[str]:
    """`verdict` is the content of verdict.json, or a `verdict.ready` event."""

    def words(key: str, **values: object) -> str:
        return say(language, f"verdict.{key}", **values)

    title, colour = ("conforming", "green") if verdict["passing"] else ("not_conforming", "red")
    summary = words("summary", score=f"{verdict['score']:.2f}", judge=verdict["judge"])
    lines = [f"{click.style(words(title), fg=colour, bold=True)} {_line(summary)}"]

    criteria = verdict.get("criteria", ())
    for criterion in criteria:
        how = words(criterion["result"])
        if criterion["by"] != "none":
            how += " " + words(f"by_{criterion['by']}")
        heading = words(criterion["kind"], id=criterion["id"], statement=criterion["statement"])
        lines += _entry(criterion["result"], heading, words("how", how=how, evidence=criterion["evidence"]))

    listed = {criterion["id"] for criterion in criteria}
    for finding in verdict.get("findings", ()):
        if finding.get("acceptance") not in listed:
            lines += _entry("unmet", f"{finding['id']}: {finding['statement']}", finding.get("evidence", ""))

    if suggestions := verdict.get("suggestions"):
        lines += [words("suggestions"), *(f"  - {_line(suggestion['change'])}" for suggestion in suggestions)]
    return lines


def _entry(result: str, heading: str, detail: str) -> list[str]:
    mark, colour = _MARKS[result]
    lines = [f"  {click.style(mark, fg=colour, bold=True)} {_line(heading)}"]
    return [*lines, f"      {click.style(_line(detail), dim=True)}"] if detail else lines


def _line(text: str) -> str:
    """On one line, so that quoted text cannot pass for a line of the verdict."""
    return inert(" ".join(text.split()))
