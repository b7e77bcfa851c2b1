"""How much a document may hold, and the error for one that cannot be read."""

import io
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager

from orkeon.grammar.texts import Wording

MAX_CELLS = 2_000_000
MAX_ROWS = 10_000_000
MAX_EXPANDED_BYTES = 200 * 1024 * 1024
MAX_PAGES = 2000
# Recognition takes several seconds a page, and must end within PARSE_SECONDS.
MAX_SCANNED_PAGES = 20
MAX_NESTING = 100
MAX_DOCUMENT_BYTES = 50 * 1024**2
MAX_TABLE_BYTES = 1024**3
PARSE_SECONDS = 120
PARSE_MIB = 1024
# When each run in progress must end, and its budget in seconds.
_budgets: list[tuple[float, float]] = []


class Unreadable(Exception):
    """Why a file cannot be read, worded to follow its name and a colon."""


@contextmanager
def parsing_within(seconds: float) -> Iterator[None]:
    """Meanwhile, in any thread, no parse goes on once the run's budget is spent. 0 is no budget."""
    budget = (time.monotonic() + seconds if seconds else math.inf, seconds)
    _budgets.append(budget)
    try:
        yield
    finally:
        _budgets.remove(budget)


def require_time() -> None:
    """Runs that share the process are not told apart, so the one that may last longest counts."""
    deadline, seconds = max(_budgets, default=(math.inf, 0))
    if time.monotonic() > deadline:
        raise Unreadable(Wording("refusals.run_too_long", seconds=seconds))


def require_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise Unreadable(Wording("refusals.too_many_cells", limit=MAX_CELLS))


def require_scanned_pages(count: int) -> None:
    if count > MAX_SCANNED_PAGES:
        raise Unreadable(Wording("refusals.too_many_scans", limit=MAX_SCANNED_PAGES))


def require_nesting(depth: int) -> None:
    if depth > MAX_NESTING:
        raise Unreadable(Wording("refusals.too_deep", limit=MAX_NESTING))


def office_archive(data: bytes) -> io.BytesIO:
    """An Office file that is safe to expand: zipfile never yields more than the declared sizes."""
    import zipfile

    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise Unreadable(Wording("refusals.password_or_old"))
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MAX_EXPANDED_BYTES:
            raise Unreadable(Wording("refusals.expands", size=MAX_EXPANDED_BYTES >> 20))
    return io.BytesIO(data)
