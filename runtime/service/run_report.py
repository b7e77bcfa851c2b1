"""What one `orkeon run` came to, however it ended."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from attrs import define, field

from orkeon.compiler.fingerprint import fingerprint
from orkeon.driver.user_language import locale_language
from orkeon.grammar.errors import Exit, OrkeonError, system_fault
from orkeon.grammar.texts import translated, wording_to_json
from orkeon.runtime.service.execution import Outcome
from orkeon.runtime.service.request import RunRequest
from orkeon.runtime.service.state import MEMORY, STATUS

if TYPE_CHECKING:
    from orkeon.runtime.service.batch_summary import Summary


@define(eq=False, repr=False)
class Report:
    time: str
    id: str = field(factory=lambda: os.urandom(6).hex())
    team: Path | None = None
    status: Exit = Exit.OK
    code: str = ""
    message: str = ""
    # These are set as far as the run got.
    request: RunRequest | None = None
    outcome: Outcome | None = None
    batch: "Summary | None" = None
    # The `task.completed` events so far, which a run that is cut short still records.
    tasks: list[dict[str, Any]] = field(factory=list)
    # What the team remembers from now on, if the result is delivered.
    memory: bytes | None = None
    memory_file: str = MEMORY
    # Other files of the team folder to write, or with None to remove, in the run's transaction.
    changes: dict[str, bytes | None] = field(factory=dict)
    # Where the results went, by virtual path: the deliverables, or those that did not replace them.
    deliverables: dict[str, Path] = field(factory=dict)
    rejected: dict[str, Path] = field(factory=dict)
    history: Path | None = None
    # The destinations that this run's messages reached, and those for which they are in the outbox.
    sent: list[str] = field(factory=list)
    waiting: list[str] = field(factory=list)
    # Why a message of this run or an earlier one could not go, by destination.
    unsent: dict[str, str] = field(factory=dict)

    @property
    def exit_code(self) -> Exit:
        """A good result that was not sent is still the team's result, but the caller must hear of it."""
        return Exit.FAILED if self.unsent and self.status is Exit.OK else self.status

    @property
    def language(self) -> str:
        return self.request.language if self.request else locale_language()

    def stopped_by(self, error: BaseException) -> None:
        if isinstance(error, OrkeonError):
            error.language = self.language
            self.status, self.code, self.message = error.status, error.code, error.coded
        elif isinstance(error, KeyboardInterrupt):
            self.status, self.message = Exit.INTERRUPTED, ""
        else:
            self.status = Exit.FAILED
            self.message = system_fault(error) if isinstance(error, OSError) else str(error)

    def to_json(self) -> dict[str, Any]:
        """last-run.json, and the `run.finished` event."""
        fields: dict[str, Any] = {"id": self.id, "time": self.time, "sent": self.sent}
        if self.waiting:
            fields["waiting"] = self.waiting
        if self.unsent:
            fields["unsent"] = self.unsent
        if self.tasks:
            fields |= {"tasks": self.tasks, "tokens": sum(task["tokens"] for task in self.tasks)}
        if self.outcome:
            log = self.outcome.run.log
            fields |= log.to_json() | {
                "deliverables": {path: str(real) for path, real in self.deliverables.items()},
                "rejected": {path: str(real) for path, real in self.rejected.items()},
                "fingerprints": {
                    path: fingerprint(data) for path, data in self.outcome.run.deliverables.items()
                },
                "verdict": self.outcome.verdict_json(),
                "unverified": self.outcome.unverified,
                "nothingNew": log.nothing_new,
                "news": dict(log.news),
            }
        if self.batch:
            fields |= self.batch.to_json()
        if self.history:
            fields["history"] = str(self.history)
        if self.code:
            fields["code"] = self.code
        if wording := wording_to_json(self.message):
            fields["wording"] = wording
        message = translated(self.message, self.language)
        return fields | {"status": STATUS[self.status], "exitCode": int(self.exit_code), "message": message}
