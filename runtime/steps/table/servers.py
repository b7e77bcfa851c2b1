"""A run's way to its mailboxes and databases, whether on a server or in a file."""

from contextlib import AbstractContextManager

from orkeon.grammar.ir import TableStep
from orkeon.runtime.connections.opening import open_database, open_mail
from orkeon.runtime.data.mail_folder import MailFolder
from orkeon.runtime.data.relations import Database, find_table
from orkeon.runtime.data.values import Table
from orkeon.runtime.steps.job import Job
from orkeon.runtime.steps.table.contract import under_contract
from orkeon.runtime.steps.table.source_reading import failure

_LISTED = 20


def mail_at(source: str, job: Job) -> AbstractContextManager[MailFolder]:
    return open_mail(source, job.policy.connections, job.mounts.readable, job.policy.unattended_since)


def database_at(source: str, job: Job) -> AbstractContextManager[Database]:
    return open_database(source, job.policy.connections, job.mounts.readable, job.policy.unattended_since)


def database_table(step: TableStep, job: Job) -> Table:
    source = step.source
    with database_at(source, job) as database:
        names = database.names()
        name = find_table(step.part, names) if step.part else names[0] if len(names) == 1 else None
        if name is None:
            listed = ", ".join(names[:_LISTED]) or "-"
            text = "sources.table_missing" if step.part else "sources.table_unnamed"
            raise failure(text, name=source, part=step.part, parts=listed)
        table = database.read(name, step.columns)
    return under_contract(table, step.columns, f"{source} ({name})")
