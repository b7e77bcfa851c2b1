"""A SQLite file, read without changing it or leaving anything beside it."""

import shutil
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from orkeon.grammar.ir import Column, ColumnType
from orkeon.grammar.texts import Wording
from orkeon.runtime.data import limits
from orkeon.runtime.data.documents import reading
from orkeon.runtime.data.limits import Unreadable
from orkeon.runtime.data.relations import Declared, relation
from orkeon.runtime.data.values import Origin, Table

_SIGNATURE = b"SQLite format 3\0"
_LOCK_SECONDS = 10
# By a part of the declared type, as SQLite itself reads one.
_DECLARED: dict[str, ColumnType] = {
    **{"BOOL": "boolean", "INT": "integer", "TIME": "datetime", "DATE": "date"},
    **dict.fromkeys(("REAL", "FLOA", "DOUB", "DEC", "NUM", "MONEY"), "decimal"),
}
_NAMES = """SELECT name FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*'
AND name NOT IN (SELECT own.name FROM sqlite_master own, sqlite_master special
    WHERE special.sql LIKE 'CREATE VIRTUAL%'
        AND (own.name = special.name OR instr(own.name, special.name || '_') = 1))
ORDER BY name"""


class SqliteFile:
    def __init__(self, connection: sqlite3.Connection, source: str, modified: datetime) -> None:
        self._connection, self._source, self._modified = connection, source, modified

    def names(self) -> list[str]:
        return [name for (name,) in self._connection.execute(_NAMES)]

    def read(self, name: str, expected: Sequence[Column] = (), first: int | None = None) -> Table:
        try:
            return self._read(name, expected, first)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_ERROR:
                raise
            raise Unreadable(Wording("refusals.table_error", table=name, cause=error)) from None

    def _read(self, name: str, expected: Sequence[Column], first: int | None) -> Table:
        described = self._connection.execute("SELECT name, type, pk FROM pragma_table_xinfo(?)", (name,))
        declared = [Declared(heading, _type(kind), is_key > 0) for heading, kind, is_key in described]
        quoted = name.replace('"', '""')
        rows = self._connection.execute(f'SELECT * FROM "{quoted}" LIMIT ?', (first or -1,))
        return relation(name, declared, rows, Origin(self._source, name, self._modified), expected)


@contextmanager
def sqlite_file(source: str, file: Path) -> Iterator[SqliteFile]:
    """All that is read meanwhile is one state of the database, with what its write-ahead log holds."""
    with reading(source), ExitStack() as held:
        log = Path(f"{file}-wal")
        changed = max(
            file.stat().st_mtime, log.stat().st_mtime if log.is_file() and log.stat().st_size else 0
        )
        address = f"{_readable(file, held).absolute().as_uri()}?mode=ro"
        connection = held.enter_context(closing(sqlite3.connect(address, _LOCK_SECONDS, uri=True)))
        connection.text_factory = lambda data: data.decode(errors="replace")
        connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, limits.MAX_DOCUMENT_BYTES)
        # A view is a program, and may never end.
        deadline = time.monotonic() + limits.PARSE_SECONDS
        connection.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
        try:
            connection.executescript("PRAGMA trusted_schema = OFF; PRAGMA query_only = ON; BEGIN")
            yield SqliteFile(connection, source, datetime.fromtimestamp(int(changed)))
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_INTERRUPT:
                raise Unreadable(
                    Wording("refusals.database_too_slow", seconds=limits.PARSE_SECONDS)
                ) from None
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise Unreadable(Wording("refusals.locked")) from None
            raise


def _readable(file: Path, held: ExitStack) -> Path:
    """The file itself, or a copy where opening it would make SQLite create files in the user's folder."""
    with file.open("rb") as opened:
        header = opened.read(20)
    if not header.startswith(_SIGNATURE):
        raise Unreadable(Wording("refusals.not_sqlite"))
    log, index, journal = (Path(f"{file}-{ending}") for ending in ("wal", "shm", "journal"))
    for companion in (log, index, journal):
        if companion.is_symlink() or (companion.exists() and not companion.is_file()):
            raise Unreadable(Wording("refusals.odd_companion", name=companion.name))
    uses_log = header[18] == 2
    if not uses_log or (log.exists() and index.exists()):
        return file
    # With no index, no program has it open.
    folder = Path(held.enter_context(TemporaryDirectory(prefix="orkeon-")))
    before = file.stat().st_mtime_ns
    for own in (file, log):
        if own.exists():
            shutil.copyfile(own, folder / own.name)
    if file.stat().st_mtime_ns != before:
        raise Unreadable(Wording("refusals.changed_meanwhile"))
    return folder / file.name


def _type(declared: str) -> ColumnType | None:
    return next((kind for part, kind in _DECLARED.items() if part in declared.upper()), None)
