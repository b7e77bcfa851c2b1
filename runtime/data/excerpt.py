"""The rows of a large file that its layout is worked out from. The others are plainly data."""

from collections.abc import Mapping
from functools import cache

from orkeon.grammar.texts import Wording
from orkeon.runtime.data.database import Connection, literal
from orkeon.runtime.data.headers import SEARCH_ROWS, Row
from orkeon.runtime.data.limits import MAX_CELLS, Unreadable
from orkeon.runtime.data.sheet_layout import LOOK_AHEAD, Block, Sheet, find_blocks
from orkeon.runtime.data.staging import Staged
from orkeon.runtime.data.totals import TOTAL_WORD

_LAST_ROWS = 30
_LINES = """(SELECT unnest(from_json($lines, '["BIGINT"]')))"""


def excerpt(connection: Connection, rows: str, staged: Staged) -> dict[int, Row]:
    """`rows` is a subquery with the cells, their count as `width`, and the row's number as `line`."""
    names = staged.names
    is_empty = f"coalesce({', '.join(names)}) IS NULL"
    has_figure = " OR ".join(rf"coalesce(regexp_matches({name}, '\d[-/.,]\d'), false)" for name in names)
    after_gaps = f"SELECT line + 1 FROM {rows} WHERE {is_empty}"
    # Another table may start there.
    starts = (
        f"WITH next AS MATERIALIZED (SELECT * FROM {rows} WHERE line IN ({after_gaps})) "
        f"SELECT line FROM next WHERE NOT ({is_empty} OR {has_figure})"
    )
    connection.execute(
        f"SELECT line FROM {rows} WHERE NOT {is_empty} AND ({' OR '.join(_signs(staged))}) "
        f"UNION ALL SELECT line + unnest(range(-1, {2 * LOOK_AHEAD})) FROM ({starts}) LIMIT {MAX_CELLS}"
    )
    lines = {line for (line,) in connection.fetchall()}
    if len(lines) * len(names) > 2 * MAX_CELLS:
        raise Unreadable(Wording("refusals.too_many_odd_rows"))
    lines.update(range(2 * SEARCH_ROWS), range(staged.length - _LAST_ROWS, staged.length + 1))
    connection.execute(
        f"SELECT line, width, {', '.join(names)} FROM {rows} WHERE line IN {_LINES} ORDER BY line",
        {"lines": str(list(lines))},
    )
    found = connection.fetchall()
    return {line: [cell or "" for cell in (*cells, "")[:width]] for line, width, *cells in found}


def _signs(staged: Staged) -> list[str]:
    """Conditions, each of which makes a row worth a closer look."""
    names, first = staged.names, dict(enumerate(staged.first_rows, 1))
    block = next(find_blocks(Sheet(first, lambda *_: 0.0, ".")), Block((), range(0), (), ()))
    signs = [f"width > {max(len(first.get(block.lines.start, ())), len(block.header))}"]
    signs += [f"{name} IS NOT NULL" for at, name in enumerate(names) if at not in block.columns]
    for line in range(max(1, block.lines.start - 3), block.lines.start):
        same = [f"c{at} = {literal(cell)}" for at, cell in enumerate(first[line]) if cell]
        signs += [f"({' AND '.join(same)})"] if same else []
    if block.labels:
        signs.append(f"coalesce({', '.join(f'c{at}' for at in block.labels)}) IS NULL")
    if len(block.columns) > 1:
        count = " + ".join(f"({name} IS NOT NULL)::INTEGER" for name in names)
        # A lone name is data, but a sentence may be a note.
        signs.append(rf"if({count} = 1, regexp_matches(coalesce({', '.join(names)}), '[^\w.-]'), false)")
    if staged.mentions_totals:
        signs += [f"""regexp_matches({name} COLLATE "binary", {literal(TOTAL_WORD)})""" for name in names]
    return signs


def sheet_of(connection: Connection, rows: str, seen: Mapping[int, Row], mark: str) -> Sheet:
    @cache
    def sums(column: int) -> dict[int, float]:
        cell = f'c{column} COLLATE "binary"'
        digits = f"replace(regexp_replace({cell}, '[^0-9{mark}]+', '', 'g'), ',', '.')"
        number = f"TRY_CAST({digits} AS DOUBLE) * if(regexp_matches({cell}, '[-−–(]|DR'), -1, 1)"
        is_number = rf"NOT regexp_matches({cell}, '\pL{{4}}')"
        running = f"sum(if({is_number}, coalesce({number}, 0), 0)) OVER (ROWS UNBOUNDED PRECEDING)"
        connection.execute(
            f"SELECT * FROM (SELECT line + 1 AS below, {running} FROM {rows}) WHERE below IN {_LINES}",
            {"lines": str([*seen, *(line + 1 for line in seen)])},
        )
        return dict(connection.fetchall())

    return Sheet(seen, lambda column, line: sums(column).get(line, 0.0), mark)
