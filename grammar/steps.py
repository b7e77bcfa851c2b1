"""What each step reads and gives, worked out with no data."""

import re
from collections.abc import Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

from attrs import evolve

from orkeon.grammar.ir import Column, Crew, EachStep, QueryStep, ReportStep, Step, TableStep, Task
from orkeon.grammar.paths import is_virtual

CHANGE = Column("change", "text", "Change", values=("new", "changed", "gone"))
DOUBT = Column("doubt", "text", "Doubt")
DOCUMENT_COLUMNS = (Column("source", "text", "Source"), Column("text", "text", "Text"))
MAIL_COLUMNS = (
    Column("date", "datetime", "Date"),
    Column("sender", "text", "From"),
    Column("recipients", "text", "To"),
    Column("subject", "text", "Subject"),
    Column("text", "text", "Text"),
    Column("attachments", "text", "Attachments"),
)
KINDS: Mapping[type, str] = {
    TableStep: "table",
    QueryStep: "query",
    EachStep: "each",
    ReportStep: "report",
    Task: "task",
}


def inputs_of(step: Step | Task) -> tuple[str, ...]:
    """The keys of the steps and tasks that it reads."""
    match step:
        case TableStep():
            return ()
        case QueryStep():
            from orkeon.grammar.sql import tables_named

            return tables_named(step.sql)
        case EachStep():
            return (step.source,)
        case ReportStep():
            return tuple(dict.fromkeys(section.step for section in step.sections))
        case Task():
            return (*step.dependencies, *step.after) if step.after else step.dependencies


def is_connection(source: str) -> bool:
    return source.startswith(("mailbox:", "database:"))


def is_mail(source: str) -> bool:
    return source.startswith("mailbox:") or (is_virtual(source) and source.lower().endswith(".mbox"))


def gives_messages(step: TableStep) -> bool:
    """With a `part`, a mailbox gives the table in an attachment instead."""
    return is_mail(step.source) and not step.part


def gives_news(step: TableStep) -> bool:
    """A live mailbox hands over only its new messages, even without `changes`."""
    return step.changes or (gives_messages(step) and step.source.startswith("mailbox:"))


def connections_named(crew: Crew) -> tuple[str, ...]:
    """The mailboxes and databases of the settings that the crew would read."""
    read = [step.source for step in crew.steps if isinstance(step, TableStep)]
    spoken = [name for task in crew.tasks for name in re.findall(r"\bdatabase:[\w-]+", task.description)]
    return tuple(dict.fromkeys(filter(is_connection, (*read, *spoken))))


def columns_of(crew: Crew) -> dict[str, tuple[Column, ...]]:
    """The columns of each step that gives a table. Empty: they are not known until it runs."""
    steps = {step.key: step for step in crew.steps if not isinstance(step, ReportStep)}
    columns: dict[str, tuple[Column, ...]] = dict.fromkeys(steps, ())
    try:
        order = list(TopologicalSorter({key: inputs_of(step) for key, step in steps.items()}).static_order())
    except CycleError:
        order = [key for key, step in steps.items() if isinstance(step, TableStep)]
    for key in order:
        match steps.get(key):
            case TableStep() as step if gives_messages(step):
                columns[key] = step.columns or MAIL_COLUMNS
            case TableStep() as step:
                given = step.columns or (DOCUMENT_COLUMNS if step.documents else ())
                row_key = step.row_key or (("source",) if step.documents else ())
                columns[key] = changed_columns(given, row_key) if step.changes and given else given
            case QueryStep() as step:
                from orkeon.grammar.sql import analyse

                columns[key] = analyse(step.sql, columns).columns
            case EachStep() as step if columns.get(step.source):
                columns[key] = each_columns(columns[step.source], step.fields)
    return columns


def changed_columns(columns: Sequence[Column], row_key: Sequence[str]) -> tuple[Column, ...]:
    """`change`, the key, then each other column as it is now, as it was, and their difference."""
    result = [CHANGE, *(column for name in row_key for column in columns if column.name == name)]
    for column in columns:
        if column.name not in row_key:
            heading = column.heading or column.name
            result += [column, evolve(column, name=f"{column.name}_before", heading=f"{heading} (before)")]
            if column.type in ("integer", "decimal"):
                name = f"{column.name}_difference"
                result.append(evolve(column, name=name, heading=f"{heading} (difference)", values=()))
    return tuple(result)


def each_columns(given: Sequence[Column], fields: Sequence[Column]) -> tuple[Column, ...]:
    """The items' columns, less a document's or message's text and any doubt, then the fields and `doubt`."""
    names = {column.name for column in given}
    is_read = {"source", "text"} <= names or {"sender", "subject", "attachments"} <= names
    dropped = {"text", "doubt"} if is_read else {"doubt"}
    return (*(column for column in given if column.name not in dropped), *fields, DOUBT)


def remembers(crew: Crew) -> bool:
    return bool(crew.watch) or any(isinstance(step, TableStep) and gives_news(step) for step in crew.steps)
