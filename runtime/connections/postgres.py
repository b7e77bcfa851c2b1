"""A PostgreSQL database. Its server is only ever asked for whole tables, in a read-only transaction."""

import os
import ssl
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

import psycopg
from psycopg import sql
from psycopg.conninfo import conninfo_to_dict

from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.ir import Column, ColumnType
from orkeon.grammar.texts import Wording
from orkeon.runtime.connections import reaching
from orkeon.runtime.connections.reaching import Refused, Unreachable, reach, time_limit
from orkeon.runtime.data.limits import Unreadable
from orkeon.runtime.data.relations import Declared, relation
from orkeon.runtime.data.values import Origin, Table
from orkeon.runtime.secret import Secret
from orkeon.runtime.waking import LOOPBACK

_LOCK_SECONDS = 30
_BATCH_ROWS = 2000
_TYPES: dict[str, ColumnType] = {
    **dict.fromkeys(("int2", "int4", "int8"), "integer"),
    **dict.fromkeys(("numeric", "money", "float4", "float8"), "decimal"),
    **dict.fromkeys(("timestamp", "timestamptz"), "datetime"),
    **{"date": "date", "interval": "duration", "bool": "boolean"},
}
# Any other type that has no counterpart here is read as its text.
_CASTS = {"money": "{}::numeric", "bytea": "'(' || octet_length({}) || ' bytes)'"}
_TABLES = """SELECT
    CASE WHEN pg_table_is_visible(c.oid) THEN relname::text ELSE nspname || '.' || relname END,
    nspname, relname, c.oid
FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = relnamespace
WHERE relkind IN ('r', 'p', 'v', 'm') AND NOT relispartition AND nspname !~ '^(pg_|information_schema$)'
    AND has_schema_privilege(n.oid, 'USAGE') AND has_any_column_privilege(c.oid, 'SELECT')
ORDER BY 1"""
_COLUMNS = """SELECT attname, coalesce(base.typname, own.typname), coalesce(attnum = ANY(indkey), false)
FROM pg_catalog.pg_attribute JOIN pg_catalog.pg_type own ON own.oid = atttypid
    LEFT JOIN pg_catalog.pg_type base ON base.oid = own.typbasetype
    LEFT JOIN pg_catalog.pg_index ON indrelid = attrelid AND indisprimary
        AND has_table_privilege(attrelid, 'SELECT')
WHERE attrelid = %s AND attnum > 0 AND NOT attisdropped AND has_column_privilege(attrelid, attnum, 'SELECT')
ORDER BY attnum"""
# The library's own message spells out the address, so it is only looked at.
_REFUSALS = {
    "password": "connections.database_password",
    "does not exist": "connections.no_database",
    "pg_hba.conf": "connections.computer_refused",
    "certificate": "connections.database_certificate",
    "support SSL": "connections.no_tls",
    "invalid": "connections.bad_option",
}


class Postgres:
    def __init__(self, connection: psycopg.Connection[Any], source: str) -> None:
        self._connection, self._source = connection, source
        self._tables = {name: place for name, *place in connection.execute(_TABLES)}

    def names(self) -> list[str]:
        return list(self._tables)

    def read(self, name: str, expected: Sequence[Column] = (), first: int | None = None) -> Table:
        schema, table, oid = self._tables[name]
        described = self._connection.execute(_COLUMNS, (oid,)).fetchall()
        declared = [
            Declared(heading, _TYPES.get(kind, "text"), is_key) for heading, kind, is_key in described
        ]
        cells = [
            sql.SQL(_CASTS.get(kind) or ("{}" if kind in _TYPES else "{}::text")).format(
                sql.Identifier(heading)
            )
            for heading, kind, _ in described
        ]
        query = sql.SQL("SELECT {} FROM {}").format(sql.SQL(", ").join(cells), sql.Identifier(schema, table))
        if key := [sql.Literal(at) for at, own in enumerate(declared, 1) if own.is_key]:
            query += sql.SQL(" ORDER BY {}").format(sql.SQL(", ").join(key))
        query += sql.SQL(" LIMIT {}").format(first)
        try:
            with self._connection.transaction(), self._connection.cursor("orkeon") as cursor:
                cursor.itersize = _BATCH_ROWS
                return relation(name, declared, cursor.execute(query), Origin(self._source, name), expected)
        except psycopg.OperationalError:
            raise
        except psycopg.Error as error:
            cause = error.diag.message_primary or str(error).partition("\n")[0]
            raise Unreadable(Wording("refusals.table_error", table=name, cause=cause)) from None


@contextmanager
def opened(source: str, address: Secret, unattended_since: float | None = None) -> Iterator[Postgres]:
    options = _options(source, address)
    host = str(options.get("host") or "localhost")
    connection = reach(lambda: _connect(source, options, address), host, unattended_since)
    try:
        with closing(connection), time_limit(source, connection.fileno()):
            connection.read_only = True
            connection.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
            connection.execute(
                f"SET LOCAL statement_timeout = '{reaching.READ_SECONDS}s'; SET LOCAL DateStyle = ISO; "
                f"SET LOCAL lock_timeout = '{_LOCK_SECONDS}s'; SET LOCAL IntervalStyle = postgres"
            )
            yield Postgres(connection, source)
    except Unreadable as error:
        raise OrkeonError(
            "INPUT-UNREADABLE", Wording("refusals.file", name=source, cause=error.args[0])
        ) from None
    except psycopg.Error as error:
        raise Unreachable(source, error.diag.message_primary or Wording("connections.stopped")) from None


def _options(source: str, address: Secret) -> dict[str, Any]:
    try:
        given = conninfo_to_dict(address.require(Wording("connections.address", source=source)))
    except psycopg.Error:
        form = "postgresql://USER:PASSWORD@HOST/DATABASE"
        raise Refused(source, Wording("connections.bad_address", place=address.place, form=form)) from None
    options: dict[str, Any] = {"connect_timeout": reaching.CONNECT_SECONDS, "application_name": "orkeon"}
    hosts = str(given.get("hostaddr") or given.get("host") or os.environ.get("PGHOST", "")).split(",")
    # By itself, the library would take any certificate, or none.
    if "sslmode" not in given and any(host and host[0] != "/" and host not in LOOPBACK for host in hosts):
        import certifi

        options |= {
            "sslmode": "verify-full",
            "sslrootcert": ssl.get_default_verify_paths().cafile or certifi.where(),
        }
    return options | given | {"client_encoding": "utf8"}


def _connect(source: str, options: dict[str, Any], address: Secret) -> psycopg.Connection[Any]:
    try:
        return psycopg.connect(**options)
    except (psycopg.Error, UnicodeError) as error:
        key = next((key for sign, key in _REFUSALS.items() if sign in str(error)), None)
        # A server may give its refusal in another language.
        if not key and isinstance(error, psycopg.Error) and error.pgconn and error.pgconn.used_password:
            key = "connections.database_refused"
        if key:
            raise Refused(source, Wording(key, place=address.place)) from None
        raise Unreachable(source, Wording("connections.silent")) from None
