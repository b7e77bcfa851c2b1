"""A team keeps a memory for each set of variables, so that what one audience was told is news to another.

A variable may also be no audience at all, such as the day's date. Its new value goes on from the last one.
"""

import os
import re
import shlex
from collections.abc import Mapping
from contextlib import suppress
from datetime import timedelta
from hashlib import sha256
from itertools import pairwise
from pathlib import Path, PurePosixPath

from attrs import astuple, evolve

from orkeon.driver.files import state_folder, write_atomic
from orkeon.grammar.frozen import frozen
from orkeon.grammar.paths import is_virtual, searched_folder
from orkeon.runtime.service.request import RunRequest
from orkeon.runtime.service.state import AUDIENCES, MEMORY, STATE, read_state, state_bytes
from orkeon.runtime.steps.memory import Memory, read_memory
from orkeon.runtime.steps.snapshot import Source

_WEEKDAY = re.compile(
    r"(?i)(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:lun|mar|mercre|jeu|vendre|same)di|dimanche"
)
_MEMORY_FILE = re.compile(rf"{STATE}/memory(-[0-9a-f]+)?\.json")
_DATE = "date"
# A value that served on one day only, and that another went on from, may still come back next month.
_KEPT = timedelta(35)


@frozen
class _Use:
    """One set of variables that the team has run with. A value may be private, so only its marks are kept."""

    file: str
    values: dict[str, str]
    # What is left of each value without its digits.
    shapes: dict[str, str]
    first: str
    last: str
    is_followed: bool = False

    def leads_to(self, new: "_Use") -> bool:
        def passes(name: str) -> bool:
            is_alike = self.shapes[name] == new.shapes[name]
            is_fleeting = self.first == self.last and (is_alike or self.last < new.first)
            return is_fleeting or (is_alike and new.shapes[name] == _DATE)

        return self.values.keys() == new.values.keys() and all(map(passes, self.differences(new)))

    def differences(self, new: "_Use") -> frozenset[str]:
        return frozenset(name for name, value in new.values.items() if self.values[name] != value)


def audience_of(variables: Mapping[str, str]) -> str:
    return _mark(sorted(_telling(variables).items()))


def memory_for(team: Path, request: RunRequest) -> tuple[str, Memory]:
    """With the file to keep it in. The first audience has memory.json, and each later one another file."""
    uses, is_own = _read_uses(team)
    file, memory = _own_memory(team, request)
    if memory is None:
        earlier = _predecessor(uses, _use(file, request))
        memory = _read(team / earlier.file) if earlier else Memory()
    return file, _after_renaming(memory) if is_own else memory


def noted(team: Path, file: str, request: RunRequest) -> dict[str, bytes | None]:
    """The changes to the team's state that go with saving that memory."""
    uses, new = _read_uses(team)[0], _use(file, request)
    known = next((use for use in uses if use.file == file), None)
    earlier = None if known else _predecessor(uses, new)
    uses = [evolve(use, is_followed=True) if use is earlier else use for use in uses if use is not known]
    oldest = (request.today - _KEPT).isoformat()
    stale = [use for use in uses if use.is_followed and use.first == use.last < oldest]
    kept = [*(use for use in uses if use not in stale), evolve(new, first=known.first) if known else new]
    index = state_bytes({"installation": _installation(), "uses": list(map(astuple, kept))})
    return {**{use.file: None for use in stale}, AUDIENCES: index}


def _own_memory(team: Path, request: RunRequest) -> tuple[str, Memory | None]:
    audience = audience_of(request.variables)
    own = f"{STATE}/memory-{audience}.json"
    if (team / own).exists():
        return own, _read(team / own)
    if not (team / MEMORY).exists():
        return MEMORY, None
    first = _read(team / MEMORY)
    if audience == (first.audience or audience_of(_launcher_values(team, request))):
        return MEMORY, first
    return own, None


def _predecessor(uses: list[_Use], new: _Use) -> _Use | None:
    """Of those that differ least, the latest. If they differ in several ways, the oldest loses no news."""
    latest = {use.differences(new): use for use in uses if use.leads_to(new)}
    fewest = min(map(len, latest), default=0)
    return min((use for names, use in latest.items() if len(names) == fewest), key=uses.index, default=None)


def _after_renaming(memory: Memory) -> Memory:
    """A source whose folder no longer exists is the one that the team reads now, unless it knows another."""
    lost = {known.source for known in memory.snapshots if _folder_is_gone(known.source)}
    present = {known.source.name for known in memory.snapshots if known.source not in lost}
    snapshots = (
        evolve(known, source=evolve(known.source, places=()))
        if known.source in lost and known.source.name not in present
        else known
        for known in memory.snapshots
    )
    return evolve(memory, snapshots=tuple(snapshots))


def _folder_is_gone(source: Source) -> bool:
    if not (source.places and is_virtual(source.name)):
        return False
    place = Path(source.places[0])
    depth = len(PurePosixPath(searched_folder(source.name)).parts) - 2
    return not any(folder.exists() for folder in [place, *place.parents][depth : depth + 1])


def _use(file: str, request: RunRequest) -> _Use:
    values, day = _telling(request.variables), request.today.isoformat()
    marks = {name: _mark(value) for name, value in values.items()}
    return _Use(file, marks, {name: _shape(value) for name, value in values.items()}, day, day)


def _telling(variables: Mapping[str, str]) -> dict[str, str]:
    return {name.casefold(): value for name, value in variables.items() if not _WEEKDAY.fullmatch(value)}


def _shape(value: str) -> str:
    from orkeon.grammar.dates import find_dates

    return _DATE if any(find_dates(value)) else _mark(re.sub(r"\d+", "0", value))


def _mark(value: object) -> str:
    return sha256(ascii(value).encode()).hexdigest()[:16]


def _read_uses(team: Path) -> tuple[list[_Use], bool]:
    """The latest last, and whether this very installation wrote them. A damaged list is an empty one."""
    state = read_state(team / AUDIENCES) or {}
    with suppress(KeyError, TypeError, ValueError):
        uses = [
            _Use(file, dict(values), {name: shapes[name] for name in values}, str(first), str(last), followed)
            for file, values, shapes, first, last, followed in state["uses"]
            if _MEMORY_FILE.fullmatch(file) and (team / file).is_file()
        ]
        return uses, bool(state["installation"]) and state["installation"] == _installation()
    return [], False


def _installation() -> str:
    """Two colleagues may have the same user name and home folder, but not this."""
    file = state_folder("installation")
    with suppress(OSError, ValueError):
        if not file.exists():
            write_atomic(file, os.urandom(16).hex().encode())
        return file.read_text("ascii")
    return ""


def _read(file: Path) -> Memory:
    return read_memory(file.read_bytes(), str(file))


def _launcher_values(team: Path, request: RunRequest) -> dict[str, str]:
    """Those that a memory with no audience was kept for. The user may have adapted the brief's sample."""
    values = dict(request.brief.sample) if request.brief else {}
    with suppress(OSError, ValueError):
        script = (team / ("run.cmd" if os.name == "nt" else "run.sh")).read_text("utf-8")
        for flag, pair in pairwise(shlex.split(script, comments=True)):
            name, sign, value = pair.partition("=")
            if flag == "--var" and sign:
                values[name] = value
    return values
