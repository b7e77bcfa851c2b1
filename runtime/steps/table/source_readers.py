"""Reading the source that a `table` step names."""

from collections.abc import Callable
from pathlib import PurePosixPath

from attrs import evolve

from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.ir import Column, TableStep
from orkeon.grammar.paths import is_virtual, searched_folder
from orkeon.grammar.steps import DOCUMENT_COLUMNS, is_mail
from orkeon.runtime.data.documents import read_document
from orkeon.runtime.data.keys import key_of
from orkeon.runtime.data.tables import SQLITE_SUFFIXES, located, read_tables, tables_in
from orkeon.runtime.data.values import Document, Origin, Row, Table
from orkeon.runtime.sandbox.locations import files_at
from orkeon.runtime.sandbox.mounts import Mounts
from orkeon.runtime.steps.job import Job
from orkeon.runtime.steps.series import modified, oldest_first
from orkeon.runtime.steps.table.source_reading import Reading, chosen, failure
from orkeon.runtime.tools.policy import Policy
from orkeon.runtime.tools.toolbox import Toolbox


def read_source(step: TableStep, mounts: Mounts, policy: Policy | None = None) -> Table:
    """The source as it is now, held to the step's contract if it has one. Raises OrkeonError."""
    return read(step, Job(mounts, policy or Policy())).table


def read(step: TableStep, job: Job) -> Reading:
    scheme = "" if is_virtual(step.source) else step.source.partition(":")[0].lower()
    if scheme not in READERS:
        raise failure("steps.source_unknown", name=step.source)
    reading = READERS[scheme](step, job)
    return evolve(reading, table=evolve(reading.table, name=step.key))


def _read_url(step: TableStep, job: Job) -> Reading:
    with Toolbox(job.mounts, job.policy) as toolbox:
        document = toolbox.open(step.source)
    if step.documents:
        rows = ((step.source, document.text),)
        table = Table(
            step.key,
            DOCUMENT_COLUMNS,
            rows,
            ("source",),
            (Origin(step.source, recognised=document.recognised),),
        )
    else:
        table = chosen(tables_in(document, step.source, step.columns), step, step.source)
    return Reading(table, document.gaps)


def _read_files(step: TableStep, job: Job) -> Reading:
    files = list(files_at(step.source, job.mounts))
    if not files:
        raise failure("steps.source_empty", name=step.source)
    if step.newest:
        files = oldest_first(files, job.mounts)[-1:]
    if is_mail(step.source):
        if files != [step.source]:
            raise failure("sources.one_mbox", name=step.source)
        return _read_mail(step, job)
    if step.documents:
        return _documents(files, step, job)
    if step.newest or files == [step.source]:
        return Reading(_table_in(files[0], step, job))
    return Reading(_stacked(files, step, job))


def _read_mail(step: TableStep, job: Job) -> Reading:
    from orkeon.runtime.steps.table.attachments import read_attached
    from orkeon.runtime.steps.table.mail_table import read_messages

    return read_attached(step, job) if step.part else read_messages(step, job)


def _read_database(step: TableStep, job: Job) -> Reading:
    from orkeon.runtime.steps.table.servers import database_table

    return Reading(database_table(step, job))


# By the scheme that the source starts with. A path has none.
READERS: dict[str, Callable[[TableStep, Job], Reading]] = {
    "": _read_files,
    "http": _read_url,
    "https": _read_url,
    "mailbox": _read_mail,
    "database": _read_database,
}


def _table_in(file: str, step: TableStep, job: Job) -> Table:
    if file.lower().endswith(SQLITE_SUFFIXES):
        return _read_database(evolve(step, source=file), job).table
    table = chosen(read_tables(file, job.mounts.readable(file), step.columns), step, file)
    part = table.origins[0].part if table.origins else ""
    return located(table, file, part, modified(file, job.mounts))


def _stacked(files: list[str], step: TableStep, job: Job) -> Table:
    """Like tables, one under the other, after a column that names each row's file."""
    label = next((own for own in step.columns[:1] if own.name in ("source", "source_file")), None)
    each = evolve(step, columns=tuple(column for column in step.columns if column is not label))
    first = _table_in(files[0], each, job)
    if not each.columns:
        each = evolve(step, columns=tuple(evolve(column, values=()) for column in first.columns))
    tables = [first, *(_table_in(file, each, job) for file in files[1:])]
    columns: dict[str, Column] = {}
    for column in (column for table in tables for column in table.columns):
        known = columns.setdefault(column.name, evolve(column, values=()))
        if known.type != column.type:
            widest = {known.type, column.type} & {"decimal", "datetime"}
            columns[column.name] = evolve(known, type=widest.pop() if widest else "text")
    rows: list[Row] = []
    for file, table in zip(files, tables, strict=True):
        name = _short_name(file, step)
        positions = [table.names.index(own) if own in table.names else None for own in columns]
        rows += [(name, *(None if at is None else row[at] for at in positions)) for row in table.rows]
    label = label or Column("source_file" if "source" in columns else "source", heading="Source")
    stacked = (label, *columns.values())
    return evolve(
        first,
        columns=stacked,
        rows=tuple(rows),
        key=key_of(stacked, rows),
        origins=tuple(origin for table in tables for origin in table.origins),
        set_aside=tuple(part for table in tables for part in table.set_aside),
    )


def _documents(files: list[str], step: TableStep, job: Job) -> Reading:
    rows: list[Row] = []
    gaps: list[str] = []
    unreadable: list[str] = []
    origins: list[Origin] = []
    for file in files:
        try:
            document = read_document(file, job.mounts.read_bytes(file))
        except OrkeonError as error:
            if file == step.source:
                raise
            document = Document("", gaps=(error.message,))
        rows.append((_short_name(file, step), document.text.strip() or None))
        origins.append(Origin(file, "", modified(file, job.mounts), document.recognised))
        if document.text.strip():
            gaps += document.gaps
        else:
            unreadable += document.gaps
    table = Table(step.key, DOCUMENT_COLUMNS, tuple(rows), ("source",), tuple(origins))
    return Reading(table, tuple(gaps), tuple(unreadable))


def _short_name(file: str, step: TableStep) -> str:
    path = PurePosixPath(file)
    return path.name if file == step.source else str(path.relative_to(searched_folder(step.source)))
