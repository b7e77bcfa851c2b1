"""session.json: the point from which a session resumes."""

import uuid
from typing import Any

from attrs import define, evolve, field

from orkeon.forge.session.machine import State
from orkeon.grammar.errors import Exit
from orkeon.grammar.ir import CrewFormat
from orkeon.grammar.json.stored import ALWAYS, Format
from orkeon.grammar.texts import wording_from_json, wording_to_json
from orkeon.runtime.events import now

ACTIVE, EXHAUSTED, FAILED = "Active", "BudgetExhausted", "Failed"


def _always(default: Any) -> Any:
    """The original Orkeon expects these keys even at their defaults."""
    return field(default=default, metadata=ALWAYS)


@define
class Budget:
    """A limit of 0 is no limit."""

    max_iterations: int = _always(3)
    max_tokens: int = _always(0)
    max_wall_seconds: int = _always(0)
    consumed_iterations: int = _always(1)
    consumed_tokens: int = _always(0)
    consumed_prompt_tokens: int = _always(0)
    consumed_completion_tokens: int = _always(0)
    consumed_estimated_tokens: int = _always(0)
    consumed_wall_seconds: int = _always(0)
    extra: dict[str, Any] = field(factory=dict)


@define
class CriteriaChange:
    """What the user did to the criteria after seeing a trial."""

    run: int
    at: str
    removed: list[str] = field(factory=list)
    added: list[str] = field(factory=list)


@define(kw_only=True)
class Record:
    id: str = field(factory=lambda: str(uuid.uuid4()), metadata=ALWAYS)
    slug: str
    title: str = ""
    format: CrewFormat = field(default="yaml", metadata=ALWAYS)
    state: State
    status: str = _always(ACTIVE)
    iteration: int = _always(1)
    repair_attempts: int = _always(0)
    budget: Budget = field(factory=Budget, metadata=ALWAYS)
    error: str = ""
    # That of `error`, on disk only.
    wording: dict[str, Any] | None = None
    need: str = ""
    language: str = ""
    # The folder that trials mount as /workspace.
    read: str = ""
    # Earlier trials answered another goal, and are not offered again.
    first_trial: int = 1
    criteria_changes: list[CriteriaChange] = field(factory=list)
    # The verdict at hand was given before the criteria or the voucher changed.
    regrade_due: bool = False
    promoted_to: str = ""
    # What `promote` was given as --read and --settings, which later promotions keep.
    promoted_read: str = ""
    promoted_settings: str = ""
    # The fingerprint of crew/ as it last stood in the team folder, which tells hand edits there.
    promoted_crew: str = ""
    created_at: str = field(factory=now, metadata=ALWAYS)
    updated_at: str = field(factory=now, metadata=ALWAYS)
    extra: dict[str, Any] = field(factory=dict)

    def next_iteration(self) -> None:
        self.iteration += 1
        self.budget.consumed_iterations += 1
        self.repair_attempts = 0

    def give_back_iteration(self) -> None:
        self.iteration -= 1
        self.budget.consumed_iterations -= 1


SESSION_FORMAT = Format(
    "session",
    Record,
    "FORGE-SESSION-CORRUPT",
    "stored.rebuild",
    Exit.FAILED,
)


def write_record(record: Record) -> str:
    return SESSION_FORMAT.write(evolve(record, wording=wording_to_json(record.error)))


def read_record(stored: dict[str, Any], file: str) -> Record:
    """A state that only a later version of the original knows counts as a failure, which starts again."""
    if stored.get("state", State.FAILED) not in list(State):
        stored = stored | {"state": State.FAILED.value}
    record = SESSION_FORMAT.load(stored, file)
    return evolve(record, error=wording_from_json(record.error, record.wording), wording=None)
