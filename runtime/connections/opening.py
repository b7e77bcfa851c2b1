"""Opening a mailbox or a database by the name that a crew gives it."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from importlib.util import find_spec
from pathlib import Path

from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.paths import is_virtual
from orkeon.grammar.texts import Wording
from orkeon.runtime.connections.access import Connections
from orkeon.runtime.data.mail_folder import MailFolder, mbox_folder
from orkeon.runtime.data.relations import Database

# From a virtual path to its file, through the mounts.
Locate = Callable[[str], Path]


def open_mail(
    source: str, connections: Connections, locate: Locate, unattended_since: float | None = None
) -> AbstractContextManager[MailFolder]:
    if is_virtual(source):
        return mbox_folder(source, locate(source))
    from orkeon.runtime.connections import imap

    return imap.opened(source, connections.mailbox(source), unattended_since)


def open_database(
    source: str, connections: Connections, locate: Locate, unattended_since: float | None = None
) -> AbstractContextManager[Database]:
    if is_virtual(source):
        from orkeon.runtime.data.sqlite_file import sqlite_file

        return sqlite_file(source, locate(source))
    address = connections.database(source)
    if not find_spec("psycopg"):
        message = Wording("connections.needs_extra", source=source)
        raise OrkeonError("SETTINGS-INVALID", message)
    from orkeon.runtime.connections import postgres

    return postgres.opened(source, address, unattended_since)


def probe(source: str, connections: Connections) -> str:
    """What one of the settings' sources holds, in a few words. Raises OrkeonError with the remedy."""
    if source in connections.mailboxes:
        with open_mail(source, connections, Path) as folder:
            return Wording(
                "connections.mailbox_readable",
                folder=connections.mailboxes[source].folder,
                count=len(folder.numbers()),
            )
    with open_database(source, connections, Path) as database:
        names = database.names()
    if not names:
        raise OrkeonError("SOURCE-REFUSED", Wording("connections.no_table", source=source))
    return Wording(
        "connections.database_readable", names=", ".join(names[:8]), more=", …" if names[8:] else ""
    )
