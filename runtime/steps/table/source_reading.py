"""What a reader of a source gives, and the one table that a step takes from several."""

from collections.abc import Sequence

from orkeon.grammar.frozen import frozen
from orkeon.grammar.ir import TableStep
from orkeon.grammar.texts import Wording
from orkeon.grammar.words import folded
from orkeon.runtime.data.values import Table
from orkeon.runtime.steps.changes.news import News
from orkeon.runtime.steps.failure import StepFailed
from orkeon.runtime.steps.report import Note
from orkeon.runtime.steps.table.contract import under_contract


@frozen
class Reading:
    table: Table
    # One sentence for each part of a source that could not be read.
    gaps: tuple[str, ...] = ()
    # The same for each document that could not be read at all, and so has a row with no text.
    unreadable: tuple[str, ...] = ()
    # What the user should know, though the run goes on: in the log, at once, and in the report.
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    labels: tuple[Note, ...] = ()
    # From a source that tells for itself which rows are new.
    news: News | None = None
    # The version before this one, for a trial to compare with.
    earlier: Table | None = None


def chosen(tables: Sequence[Table], step: TableStep, name: str) -> Table:
    if not tables:
        raise failure("steps.no_table", name=name)
    names = ", ".join(table.name for table in tables)
    wanted = {column.name for column in step.columns}
    if step.part:
        fitting = [table for table in tables if folded(table.name) == folded(step.part)]
        # A workbook's only sheet is often named after the day of its export.
        if not fitting and not (len(tables) == 1 and wanted):
            raise failure("steps.part_missing", name=name, part=step.part, parts=names)
        tables = fitting or tables
    elif len(tables) > 1:
        tables = [table for table in tables if table.rows and wanted <= set(table.names)]
        if len(tables) != 1:
            raise failure("steps.part_unnamed", name=name, parts=names)
    return under_contract(tables[0], step.columns, name)


def failure(key: str, /, **values: object) -> StepFailed:
    return StepFailed(Wording(key, **values), "RUN-SOURCE-UNREADABLE")
