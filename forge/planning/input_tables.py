"""The `table` steps that read a brief's files, each with the table that it gives today."""

from collections.abc import Collection, Iterator, Sequence
from itertools import count
from pathlib import PurePosixPath

from attrs import evolve

from orkeon.forge.planning.connected import fitting_attachment, fitting_tables
from orkeon.forge.survey import TABULAR, Survey, is_database
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.frozen import frozen
from orkeon.grammar.ir import Brief, Column, TableStep
from orkeon.grammar.paths import is_virtual
from orkeon.grammar.steps import MAIL_COLUMNS, gives_messages, is_mail
from orkeon.grammar.texts import say
from orkeon.rules.catalogue import suffix
from orkeon.rules.mentions import Mentions
from orkeon.rules.planning import speaks_of
from orkeon.runtime.data.headings import sql_names
from orkeon.runtime.data.values import Table
from orkeon.runtime.steps.table.source_readers import read_source
from orkeon.runtime.tools.policy import Policy

_MOST_TABLES = 12
_COMPARED_ROWS = 2000
# A column of texts that are this long on average is there to be read.
_PROSE_LENGTH = 30


@frozen
class Input:
    step: TableStep
    table: Table

    @property
    def needs_step(self) -> bool:
        """No agent could open its source with a file's reader."""
        return is_mail(self.step.source) or is_database(self.step.source)

    @property
    def prose_column(self) -> str:
        """The column of free text, if there is one."""
        if gives_messages(self.step):
            return "text"
        rows = self.table.rows[:_COMPARED_ROWS]
        lengths = {
            column.name: sum(len(str(row[at] or "")) for row in rows) / max(1, len(rows))
            for at, column in enumerate(self.table.columns)
            if column.type == "text" and not column.values
        }
        return max(
            (name for name in lengths if lengths[name] > _PROSE_LENGTH), key=lengths.__getitem__, default=""
        )


def table_inputs(brief: Brief, survey: Survey) -> list[Input]:
    steps = [step for path in brief.files for step in _table_steps(path, survey, brief)]
    inputs: list[Input] = []
    for step in steps[:_MOST_TABLES]:
        try:
            inputs.append(_input(step, survey, inputs))
        except OrkeonError:
            # A database's other tables are only on offer, so one that is too large stops nothing.
            if not (inputs and is_database(step.source)) or Mentions(brief.goal).names(step.part):
                raise
    return inputs


def document_inputs(brief: Brief, survey: Survey) -> list[Input]:
    paths = [path for path in brief.files if is_virtual(path) and not _holds_tables(path, survey)]
    paths = [path for path in paths if not is_mail(path)]
    folders = {str(PurePosixPath(path).parent) for path in paths}
    # Documents that fill their folder stand for it, so that one added tomorrow is read too.
    if len(paths) > 1 and len(folders) == 1 and set(survey.within(folder := folders.pop())) == set(paths):
        paths = [folder]
    return read_inputs([TableStep(_name(path), path, documents=True) for path in paths], survey)


def read_inputs(steps: Sequence[TableStep], survey: Survey) -> list[Input]:
    inputs: list[Input] = []
    for step in steps:
        inputs.append(_input(step, survey, inputs))
    return inputs


def _input(step: TableStep, survey: Survey, earlier: Sequence[Input]) -> Input:
    table = read_source(step, survey.mounts, Policy(connections=survey.connections))
    if not step.columns:
        table = evolve(table, columns=tuple(map(_readable, table.columns)))
    key = free_key(step.key, [known.step.key for known in earlier])
    columns = step.columns or tuple(evolve(column, values=()) for column in table.columns)
    return Input(evolve(step, key=key, columns=columns, row_key=step.row_key or table.key), table)


def _readable(column: Column) -> Column:
    """An export's `price_eur` is headed "Price", since its cells will show the currency."""
    heading = column.heading or column.name
    if column.unit:
        heading = heading.removesuffix(f"_{column.unit.lower()}")
    heading = heading.replace("_", " ").strip()
    return evolve(column, heading=heading[:1].upper() + heading[1:])


def free_key(stem: str, taken: Collection[str]) -> str:
    return next(
        key for number in count(1) if (key := stem if number == 1 else f"{stem}_{number}") not in taken
    )


def _table_steps(path: str, survey: Survey, brief: Brief) -> Iterator[TableStep]:
    if is_mail(path):
        yield _mail_step(path, survey, brief)
        return
    if is_database(path) and "*" not in path:
        # With no table to name, reading it says what is wrong.
        parts = [table.name for table in fitting_tables(brief, survey.read(path))] or [""]
        yield from (TableStep(_name(part or "data"), path, part) for part in parts)
        return
    files = survey.within(path)
    if files == (path,):
        tables = [table for table in survey.read(path) if table.rows]
        if not tables and suffix(path) in TABULAR:
            yield TableStep(_name(path), path)  # reading it says what is wrong
        for table in tables:
            yield (
                TableStep(_name(table.name), path, table.name) if tables[1:] else TableStep(_name(path), path)
            )
    elif _holds_tables(path, survey):
        latest = [table for file in files[-2:] for table in survey.read(file)[:1]]
        if len({table.names for table in latest}) > 1:
            yield from (step for file in files for step in _table_steps(file, survey, brief))
        else:
            is_series = _are_versions(latest) if latest[1:] else brief.job == "changes"
            yield TableStep(_name(path), path, newest=is_series)


def _mail_step(source: str, survey: Survey, brief: Brief) -> TableStep:
    wants_news = speaks_of(Mentions(brief.goal), "new_word", "news_word")
    if attached := fitting_attachment(brief, survey.mail(source)):
        # The columns tell a workbook's sheet. A digest or a query asks for changes by itself.
        columns = tuple(evolve(column, values=()) for column in attached.table.columns)
        changes = wants_news and brief.job in ("writing", "each")
        return TableStep(
            _name(attached.pattern.name), source, str(attached.pattern), changes=changes, columns=columns
        )
    # A list of what has arrived does not print each message whole.
    listed = tuple(
        evolve(column, heading=say(brief.language, f"sources.{column.name}"))
        for column in MAIL_COLUMNS
        if column.name != "text" or brief.job != "changes"
    )
    return TableStep("mail", source, changes=wants_news, columns=listed)


def _holds_tables(path: str, survey: Survey) -> bool:
    files = survey.within(path)
    return bool(files) and all(suffix(file) in TABULAR for file in files)


def _are_versions(tables: Sequence[Table]) -> bool:
    """Two exports of one list name mostly the same things; two months of sales do not."""
    if not tables[-1].key:
        return False
    places = [tables[-1].names.index(name) for name in tables[-1].key]
    older, newer = (
        {tuple(row[at] for at in places) for row in table.rows[:_COMPARED_ROWS]} for table in tables
    )
    return 2 * len(older & newer) > min(len(older), len(newer))


def _name(path: str) -> str:
    place = PurePosixPath(path)
    stem = place.stem.replace("*", "").strip(" -_") or place.parent.name
    return sql_names(["documents" if stem == "workspace" else stem])[0][:40]
