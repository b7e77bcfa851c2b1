"""The news of one source, and what to remember of it once a result has been written."""

from collections import Counter
from collections.abc import Sequence
from pathlib import PurePosixPath

from attrs import evolve

from orkeon.grammar.frozen import frozen
from orkeon.grammar.paths import is_virtual, searched_folder
from orkeon.runtime.data.values import Table
from orkeon.runtime.steps.changes.row_diff import (
    RowChange,
    compare_rows,
    counterparts,
    fitted,
    unmatched,
    widened,
)
from orkeon.runtime.steps.changes.shown_news import Mentions
from orkeon.runtime.steps.job import Job
from orkeon.runtime.steps.snapshot import Snapshot, Source


@frozen
class TableNews:
    # As it is now, with the key that it was compared by.
    table: Table
    changes: Sequence[RowChange]


@frozen
class News:
    now: Snapshot
    # The team has no memory of this source.
    is_first: bool
    tables: tuple[TableNews, ...] = ()
    new_lines: tuple[str, ...] = ()
    gone_lines: tuple[str, ...] = ()
    # What its reader must know about rows that are missing from the end of the file.
    doubt: str = ""

    @property
    def count(self) -> int:
        return sum(len(own.changes) for own in self.tables) + len(self.new_lines) + len(self.gone_lines)

    @property
    def kinds(self) -> Counter[str]:
        rows = Counter(change.kind for own in self.tables for change in own.changes)
        return rows + Counter(new=len(self.new_lines), gone=len(self.gone_lines))

    def left_out_of(self, result: Mentions) -> "News":
        """The part of the news that a result does not show."""
        tables = tuple(evolve(own, changes=_rows_left_out(own, result)) for own in self.tables)
        new, gone = self.new_lines, self.gone_lines
        is_named = result.has(PurePosixPath(self.now.source.name).name)
        if self.is_first:
            # A whole document is one item, which a summary shows without each of its lines.
            new = () if is_named or result.shows_passage(" ".join(new)) else new
        else:
            new = tuple(line for line in new if not result.shows_passage(line))
        left = evolve(self, tables=tables, new_lines=new)
        # Text that went was reported when it came, so it waits only for a result that says something.
        if is_named or left.count < self.count or any(map(result.shows_passage, gone)):
            return evolve(left, gone_lines=())
        return left

    def undone(self) -> Snapshot:
        """The source without this news, which the next run will therefore find again."""
        tables = []
        for own in self.tables:
            before = [fitted(change.before, own.table) for change in own.changes if change.before]
            rest = unmatched(own.table.rows, (change.after for change in own.changes if change.after))
            tables.append(evolve(widened(own.table, before), rows=(*before, *filter(None, rest))))
        lines = (*self.gone_lines, *unmatched(self.now.lines, self.new_lines))
        return evolve(self.now, tables=tuple(table for table in tables if table.rows), lines=lines)


def compare(old: Snapshot | None, now: Snapshot, key: Sequence[str] | None = None) -> News:
    """Without a `key`, each table's own serves."""
    was = old or Snapshot(now.source)
    # A file's only table keeps its identity whatever its sheet is called.
    alone = len(was.tables) == len(now.tables) == 1
    earlier = {now.tables[0].name if alone else table.name: table for table in was.tables}
    pairs = [(earlier.pop(table.name, evolve(table, rows=())), table) for table in now.tables]
    pairs += [(table, evolve(table, rows=())) for table in earlier.values()]
    tables = []
    for before, table in pairs:
        own_key = _lasting_key(before, table) if key is None else tuple(key)
        tables.append(TableNews(evolve(table, key=own_key), compare_rows(before, table, own_key)))
    new, gone = unmatched(now.lines, was.lines), unmatched(was.lines, now.lines)
    return News(now, old is None, tuple(tables), tuple(new), tuple(gone))


def source_of(name: str, job: Job, part: str = "") -> Source:
    if not is_virtual(name):
        return Source(name, part, (name,))
    real = job.mounts.real(searched_folder(name))
    places = [str(real)]
    if job.team and real.is_relative_to(team := job.team.resolve()):
        places.append(real.relative_to(team).as_posix())
    return Source(name, part, tuple(places))


def _lasting_key(old: Table, new: Table) -> tuple[str, ...]:
    """Yesterday's key still tells which row is which on a day when a row is there twice."""
    pairs = zip(counterparts(old, new), new.names, strict=True)
    renamed = {old.names[source]: name for source, name in pairs if source is not None}
    if old.key and all(name in renamed for name in old.key):
        return tuple(renamed[name] for name in old.key)
    return new.key


def _rows_left_out(news: TableNews, result: Mentions) -> list[RowChange]:
    key = [news.table.names.index(name) for name in news.table.key]
    gone = [change.row for change in news.changes if change.after is None and key]
    shows = result.row_test((*news.table.rows, *gone), key)
    return [change for change in news.changes if not shows(change.row)]
