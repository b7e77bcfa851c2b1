"""Telling an export that went wrong from rows that really went."""

from collections.abc import Iterable, Sequence
from itertools import takewhile

from attrs import evolve

from orkeon.compiler.recipe.display_names import source_name
from orkeon.grammar.paths import is_virtual
from orkeon.grammar.texts import Wording
from orkeon.rules.catalogue import suffix
from orkeon.runtime.data.values import Row, Table
from orkeon.runtime.steps.changes.news import News, TableNews, compare
from orkeon.runtime.steps.changes.row_diff import RowChange, aligned, fitted, unmatched, widened
from orkeon.runtime.steps.failure import StepFailed
from orkeon.runtime.steps.job import Job
from orkeon.runtime.steps.snapshot import Snapshot

_LINE_FORMATS = (".csv", ".tsv")
# So many rows missing from the very end, and a tenth of all, look like a file that was cut short.
_SUSPECT_TAIL = 5
_NAMED = 5


def with_line_end(snapshot: Snapshot, file: str, job: Job) -> Snapshot:
    if not is_virtual(file) or suffix(file) not in _LINE_FORMATS:
        return snapshot
    with job.mounts.real(file).open("rb") as opened:
        opened.seek(max(0, opened.seek(0, 2) - 2))
        return evolve(snapshot, ends_line=opened.read().rstrip(b"\0").endswith((b"\n", b"\r")))


def sound_news(old: Snapshot | None, now: Snapshot, key: Sequence[str] | None, name: str, job: Job) -> News:
    """A bad export is refused, and rows that it may only have lost are not yet called gone."""
    news = compare(old, now, key)
    if job.accept_removals:
        return news
    fault = _fault(old, news) if old else ""
    if not now.size and not now.lines and (old or now.tables or suffix(name) in _LINE_FORMATS):
        fault = "export_empty"
    if fault:
        cause = Wording(f"steps.{fault}", name=name, was=old.size if old else 0, now=now.size)
        raise StepFailed(Wording("steps.bad_export", cause=cause), "RUN-EXPORT-SUSPECT")
    if old is None or not (tail := _missing_end(old, news, name)):
        return news
    table = news.tables[0].table
    told = {"name": source_name(name), "count": len(tail), "rows": _named(tail, table)}
    was_held = old.held == len(tail)
    if was_held and news.count > len(tail):
        return news  # another export ends at the very same row
    # One last row is far more often withdrawn than cut off. Several in a row are not.
    if len(tail) == 1 or (was_held and old.held_on < job.today.isoformat()):
        return evolve(news, doubt=Wording("steps.end_gone", **told))
    rows = (*table.rows, *(fitted(row, table) for row in tail))
    whole = evolve(widened(now.tables[0], tail), rows=rows)
    kept = evolve(now, tables=(whole,), size=len(rows), held=len(tail), held_on=job.today.isoformat())
    changes = unmatched(news.tables[0].changes, (RowChange(row, None) for row in tail))
    held = TableNews(evolve(whole, key=table.key), changes)
    return evolve(news, now=kept, tables=(held,), doubt=Wording("steps.end_held", **told))


def _missing_end(old: Snapshot, news: News, name: str) -> list[Row]:
    """The last rows of a file of lines, if it now stops before them and nothing shows that it is whole."""
    if len(old.tables) != 1 or len(news.now.tables) != 1:
        return []
    own = news.tables[0]
    files = (name, *(origin.part for origin in own.table.origins))
    if not any(suffix(file) in _LINE_FORMATS for file in files):
        return []
    tail = _gone_from_the_end(old.tables[0], own)
    if not tail or RowChange(None, own.table.rows[-1]) in own.changes:
        return []
    # A total or a note below the last row shows where the file ends.
    aside = own.table.set_aside
    return [] if any(part.line > len(own.table.rows) + len(aside) for part in aside) else tail


def _named(rows: Iterable[Row], table: Table) -> str:
    from orkeon.runtime.data.formats import plain_text

    places = [table.names.index(name) for name in table.key] or [0]
    names = [" ".join(plain_text(row[at]) for at in places)[:40] for row in rows]
    return ", ".join(names[:_NAMED]) + ("…" if names[_NAMED:] else "")


def _fault(old: Snapshot, news: News) -> str:
    now = news.now
    if 2 * now.size < old.size:
        return "export_shrank"
    if len(old.tables) != 1 or len(now.tables) != 1 or not now.size:
        return ""
    was, own = old.tables[0], news.tables[0]
    if len(was.columns) > 1 and len(own.table.columns) == 1:
        return "export_no_table"
    tail = min(len(_gone_from_the_end(was, own)), old.size - now.size)
    stops_mid_line = old.ends_line and not now.ends_line and (tail > 0 or _last_row_is_cut(own))
    return "export_cut" if stops_mid_line or tail >= max(_SUSPECT_TAIL, old.size / 10) else ""


def _gone_from_the_end(old: Table, news: TableNews) -> list[Row]:
    gone = [change.row for change in news.changes if change.after is None]
    pairs = zip(reversed(gone), reversed(aligned(old, news.table) if gone else []), strict=False)
    return [row for row, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)][::-1]


def _last_row_is_cut(news: TableNews) -> bool:
    last = news.table.rows[-1]
    for change in news.changes:
        if change.after == last:
            was = change.before[-1] if change.before else ""
            return was != last[-1] and (last[-1] is None or str(was).startswith(str(last[-1])))
    return False
