"""Whether a team still computes what its verdict vouched for."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from attrs import asdict

from orkeon.compiler.fingerprint import fingerprint
from orkeon.driver.permissions import proven_claims, recipe_claims
from orkeon.grammar.ir import Crew, ReportStep

if TYPE_CHECKING:
    from orkeon.runtime.grading.verdict import Voucher


def recipe_mark(crew: Crew) -> str:
    """A report only lays results out, so a change to it leaves the mark as it is."""
    steps = [
        # Empty fields are left out, so that a later version can add one.
        asdict(step, filter=lambda attribute, value: attribute.name != "spans" and bool(value))
        for step in sorted(crew.steps, key=lambda step: step.key)
        if not isinstance(step, ReportStep)
    ]
    return fingerprint(json.dumps(steps, sort_keys=True).encode())


def stored_voucher(verdict: Mapping[str, Any] | None, crew: Crew, team: Path) -> "Voucher | None":
    """`verdict` is the content of verdict.json. It counts only in the user's own team."""
    if not (verdict and crew.steps) or verdict.get("recipeMark") != recipe_mark(crew):
        return None
    if not (proven := proven_claims(team, verdict)) or proven != recipe_claims(verdict):
        return None
    from orkeon.runtime.grading.verdict import RECIPE, Voucher, from_json

    for row in from_json(verdict).criteria:
        if row.id == RECIPE and row.result == "met" and row.by != "none":
            return Voucher(row.by, row.evidence)
    return None
