"""A case as plain files: input/, expected/, and optionally before/ and case.toml."""

import tomllib
from collections.abc import Mapping
from datetime import date
from pathlib import Path

from attrs import field

from orkeon.driver.links import files_under, unlinked
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.frozen import frozen
from orkeon.grammar.json.stored import Format, to_data
from orkeon.grammar.paths import OUTPUT
from orkeon.grammar.texts import Wording
from orkeon.runtime.data.formats import plain_text
from orkeon.runtime.data.values import Table
from orkeon.runtime.data.writing import csv_bytes
from orkeon.runtime.engine.log import RunLog
from orkeon.runtime.sandbox.path_names import is_clutter
from orkeon.runtime.service.execution import Run
from orkeon.runtime.service.state import CASES

EXPECTED, BEFORE, SETUP = "expected", "before", "case.toml"


@frozen
class Setup:
    today: date | None = None
    variables: Mapping[str, str] = field(factory=dict)
    context: str | None = None
    # It is run as a trial is: on a sample of many items, and with rehearsed changes.
    trial: bool = False


_SETUP = Format("case", Setup, "CASE-INVALID", way_out="stored.mend")


@frozen
class Case:
    team: Path
    name: str

    @property
    def path(self) -> str:
        return f"{CASES}/{self.name}"

    def part(self, name: str) -> Path:
        return unlinked(self.team, f"{self.path}/{name}")

    def setup(self) -> Setup:
        file = self.part(SETUP)
        try:
            data = tomllib.loads(file.read_text("utf-8-sig")) if file.exists() else {}
        except ValueError as error:
            raise OrkeonError("CASE-INVALID", Wording("cases.not_toml", file=file, cause=error)) from None
        if unknown := sorted(data.keys() - {"today", "variables", "context", "trial"}):
            message = Wording("cases.unknown_key", file=file, name=unknown[0])
            raise OrkeonError("CASE-INVALID", message)
        return _SETUP.load(to_data(data), str(file))

    def expected(self) -> dict[str, bytes]:
        prefix = f"{self.path}/{EXPECTED}"
        self.part(EXPECTED)
        names = (path.removeprefix(f"{prefix}/") for path in files_under(self.team, prefix))
        wanted = (name for name in names if not any(map(is_clutter, name.split("/"))))
        return {name: self.part(f"{EXPECTED}/{name}").read_bytes() for name in wanted}


def cases_of(team: Path) -> list[Case]:
    home = unlinked(team, CASES)
    folders = sorted(home.iterdir()) if home.is_dir() else ()
    return [Case(team, folder.name) for folder in folders if folder.is_dir() and not is_clutter(folder.name)]


def setup_bytes(setup: Setup) -> bytes:
    import tomlkit

    fields = {
        "today": setup.today,
        "trial": setup.trial,
        "context": setup.context,
        "variables": setup.variables,
    }
    return tomlkit.dumps({name: value for name, value in fields.items() if value}).encode()


def answer_of(run: Run) -> dict[str, bytes]:
    """What expected/ holds for a run: each table that a report showed, and each file that an agent wrote."""
    log = run.log
    files = {f"{key}.csv": table_bytes(table) for key, table in shown_tables(log).items()}
    files |= {name: data for name, (path, data) in delivered(run).items() if path not in log.shown}
    return files or {"output.md": log.output.encode(errors="replace")}


def delivered(run: Run) -> dict[str, tuple[str, bytes]]:
    """The virtual path and the content of each deliverable, by its name in expected/."""
    return {path.removeprefix(OUTPUT).lstrip("/"): (path, data) for path, data in run.deliverables.items()}


def shown_tables(log: RunLog) -> dict[str, Table]:
    keys = {section.step for report in log.reports for section in report.step.sections}
    steps = [step for step in log.steps if step.key in keys] or log.steps[-1:]
    return {step.key: step.output for step in steps if isinstance(step.output, Table)}


def table_bytes(table: Table) -> bytes:
    return csv_bytes([table.names, *([plain_text(cell) for cell in row] for row in table.rows)])
