"""What a team has already reported of its sources."""

import json
from collections.abc import Mapping
from typing import Any

from attrs import evolve

from orkeon.grammar.frozen import frozen
from orkeon.grammar.json.stored import Format
from orkeon.grammar.texts import Wording
from orkeon.runtime.data.values import Document, Grid, Table
from orkeon.runtime.steps.snapshot import Snapshot, Source, snapshot_of

# Its rows may be millions, so only its version goes through the format, and no schema is checked.
_FORMAT = Format(
    "team memory",
    dict,
    "RUN-STATE-DAMAGED",
    "stored.start_afresh",
    newer_code="RUN-STATE-NEWER",
)


@frozen
class Memory:
    snapshots: tuple[Snapshot, ...] = ()
    # The installation that wrote it. Version 1 did not say.
    owner: str = ""
    # A mark of the variables that it was kept for. Empty: it does not say.
    audience: str = ""

    def of(self, owner: str) -> "Memory":
        """What someone else was told is news to this user."""
        return evolve(self, owner=owner) if self.owner in ("", owner) else Memory(owner=owner)

    def find(self, source: Source) -> Snapshot | None:
        return next((known for known in self.snapshots if known.source.is_same(source)), None)

    def updated(self, snapshots: list[Snapshot]) -> "Memory":
        """A snapshot with nothing in it stands for a source that is gone."""
        named: dict[str, list[Source]] = {}
        for snapshot in snapshots:
            named.setdefault(snapshot.source.name, []).append(snapshot.source)
        kept = [
            known
            for known in self.snapshots
            if not any(map(known.source.is_same, named.get(known.source.name, ())))
        ]
        return evolve(self, snapshots=(*kept, *(new for new in snapshots if new.tables or new.lines)))


def anywhere(memory: Memory) -> Memory:
    """The memory, for whoever runs the team and wherever its sources now are."""
    return Memory(tuple(evolve(one, source=evolve(one.source, places=())) for one in memory.snapshots))


def memory_bytes(memory: Memory) -> bytes:
    from orkeon.runtime.data.storing import to_data

    snapshots = [
        {
            "source": snapshot.source.name,
            "part": snapshot.source.part,
            "places": snapshot.source.places,
            "tables": [to_data(table) for table in snapshot.tables],
            "lines": snapshot.lines,
            "size": snapshot.size,
            "endsLine": snapshot.ends_line,
            "held": [snapshot.held, snapshot.held_on],
        }
        for snapshot in memory.snapshots
    ]
    whose = {"owner": memory.owner, "audience": memory.audience}
    return json.dumps(_FORMAT.stamped({**whose, "snapshots": snapshots})).encode()


def read_memory(data: bytes, name: str = "the team's memory.json") -> Memory:
    try:
        state = _FORMAT.migrated(json.loads(data), name)
        return Memory(tuple(map(_snapshot, state["snapshots"])), state["owner"], state.get("audience", ""))
    except (ValueError, KeyError, TypeError, AttributeError, ArithmeticError, RecursionError):
        raise _FORMAT.damaged(name, Wording("stored.unreadable")) from None


def _snapshot(data: Mapping[str, Any]) -> Snapshot:
    from orkeon.runtime.data.storing import from_data

    if "untyped" in data:
        return _version_1(data["source"], data["untyped"])
    tables = tuple(table for table in map(from_data, data["tables"]) if isinstance(table, Table))
    source = Source(data["source"], data["part"], tuple(data["places"]))
    held, day = data.get("held", (0, ""))
    return Snapshot(source, tables, tuple(data["lines"]), int(data["size"]), data["endsLine"], held, str(day))


def _version_1(name: str, seen: Mapping[str, Any]) -> Snapshot:
    grids = tuple(
        Grid(grid["name"], tuple(grid["columns"]), tuple(map(tuple, grid["rows"])), grid["decimal_mark"])
        for grid in seen["tables"]
    )
    return snapshot_of(Source(name), Document(seen["text"], grids))
