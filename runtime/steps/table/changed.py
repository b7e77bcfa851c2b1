"""What changed in a step's table, as a table."""

from contextlib import suppress
from decimal import Decimal
from pathlib import PurePosixPath

from attrs import evolve

from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.ir import TableStep
from orkeon.grammar.paths import is_virtual
from orkeon.grammar.steps import changed_columns, gives_messages, is_mail
from orkeon.grammar.texts import Wording
from orkeon.runtime.data.values import Cell, Origin, Row, Table
from orkeon.runtime.sandbox.locations import files_at
from orkeon.runtime.steps.changes.exports import sound_news, with_line_end
from orkeon.runtime.steps.changes.news import News, TableNews, compare, source_of
from orkeon.runtime.steps.changes.rehearsal import rehearsed
from orkeon.runtime.steps.changes.row_diff import NUMBERS, RowChange, fitted, widened
from orkeon.runtime.steps.failure import StepFailed
from orkeon.runtime.steps.job import Job
from orkeon.runtime.steps.report import Note
from orkeon.runtime.steps.series import older_copy, oldest_first
from orkeon.runtime.steps.snapshot import Snapshot
from orkeon.runtime.steps.step_context import StepResult
from orkeon.runtime.steps.table.source_readers import read

# Both versions are held in memory, at about a kilobyte a row.
MAX_COMPARED_ROWS = 5_000_000


def what_changed(table: Table, step: TableStep, job: Job, earlier: Table | None = None) -> StepResult:
    """`earlier` is the version before, if the reader has found it."""
    if gives_messages(step):
        return StepResult(table)  # its reader has already kept only the new ones
    if len(table.rows) > MAX_COMPARED_ROWS:
        message = Wording("steps.too_many_to_compare", name=step.source, limit=MAX_COMPARED_ROWS)
        raise StepFailed(message, "RUN-INPUT-TOO-LARGE")
    # A contract with no key promised a table of changes with none.
    key = step.row_key or (None if step.documents or not step.columns else ())
    file = table.origins[0].source if len(table.origins) == 1 else step.source
    now = Snapshot(source_of(step.source, job, step.part), (table,), size=len(table.rows))
    if len(table.origins) == 1:
        now = with_line_end(now, file, job)
    if job.memory is None and job.policy.trial and table.rows:
        return _for_a_trial(now, earlier or _earlier(table, file, step, job), key)
    old = job.memory.find(now.source) if job.memory else None
    result = _result(sound_news(old, now, key, file, job), table.origins)
    if old:
        return result
    return evolve(result, notes=(Wording("steps.starting_point"),), labels=(Note("start", file),))


def _for_a_trial(now: Snapshot, old: Table | None, key: tuple[str, ...] | None) -> StepResult:
    table = now.tables[0]
    if old and (news := compare(evolve(now, tables=(old,)), now, key)).count:
        origin = old.origins[0]
        name = origin.part if is_mail(origin.source) else PurePosixPath(origin.source).name
        note = Wording("steps.compared_with", name=name)
        return evolve(_result(news, (*table.origins, *old.origins)), notes=(note,))
    before, after = rehearsed(table, table.key if key is None else key)
    news = compare(evolve(now, tables=(before,)), evolve(now, tables=(after,)), key)
    file = table.origins[0].source if len(table.origins) == 1 else now.source.name
    note = Wording("steps.rehearsal")
    return evolve(_result(news, table.origins), notes=(note,), labels=(Note("rehearsal", file),))


def _earlier(table: Table, file: str, step: TableStep, job: Job) -> Table | None:
    with suppress(OrkeonError):  # an earlier file that is unlike this one is no use
        if earlier := _earlier_file(file, step, job):
            contract = tuple(evolve(column, values=()) for column in table.columns)
            return read(evolve(step, source=earlier, columns=contract), job).table
    return None


def _earlier_file(file: str, step: TableStep, job: Job) -> str | None:
    if not is_virtual(file) or step.documents:
        return None
    if step.newest:
        return next(reversed(oldest_first(files_at(step.source, job.mounts), job.mounts)[:-1]), None)
    return older_copy(file, job.mounts) if job.mounts.exists(file) and not job.mounts.is_dir(file) else None


def _result(news: News, origins: tuple[Origin, ...]) -> StepResult:
    own = news.tables[0]
    return StepResult(evolve(_as_table(own), origins=origins), whole=own.table, news=news)


def _as_table(news: TableNews) -> Table:
    table = news.table
    key = [table.names.index(name) for name in table.key]
    others = [(at, column) for at, column in enumerate(table.columns) if at not in key]

    def cells(change: RowChange) -> Row:
        before = fitted(change.before, table) if change.before else ()
        row: list[Cell] = [change.kind, *((change.after or before)[at] for at in key)]
        for at, column in others:
            now = change.after[at] if change.after else None
            was = before[at] if before else None
            row += [now, was]
            if column.type in NUMBERS:
                row.append(
                    now - was if isinstance(now, int | Decimal) and isinstance(was, int | Decimal) else None
                )
        return tuple(row)

    ordered = sorted(news.changes, key=lambda change: ("new", "changed", "gone").index(change.kind))
    rows = tuple(map(cells, ordered))
    earlier = [change.before for change in news.changes if change.before]
    columns = [evolve(column, values=()) for column in widened(table, earlier).columns]
    is_unique = len({row[1 : 1 + len(key)] for row in rows}) == len(rows)
    changed = changed_columns(columns, table.key)
    return Table(
        table.name,
        changed,
        rows,
        table.key if is_unique else (),
        set_aside=table.set_aside,
        faults=table.faults,
    )
