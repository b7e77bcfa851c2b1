"""Everything that one run is given, beside its crew and its model."""

from collections.abc import Mapping
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from attrs import field

from orkeon.grammar.frozen import frozen
from orkeon.runtime.sandbox.mounts import Mounts
from orkeon.runtime.tools.policy import Policy

if TYPE_CHECKING:
    from orkeon.runtime.steps.memory import Memory


@frozen
class Job:
    mounts: Mounts
    policy: Policy
    variables: Mapping[str, str] = field(factory=dict)
    initial_context: str = ""
    max_parallel: int = 4
    # Where a deliverable's `schemaPath` is looked up.
    crew_folder: Path | None = None
    # What the team has already reported. None: there is no team, so everything is new.
    memory: "Memory | None" = None
    temperature: float = 0.0
    # The brief's inputs. A task that uses one needs its value; any other `{word}` is plain text.
    declared: tuple[str, ...] = ()
    today: date = field(factory=date.today)
    language: str = "en"
    # The team folder, and the installation that runs it: a memory holds only for its own.
    team: Path | None = None
    owner: str = ""
    # The user confirmed that the rows missing from a source really went.
    accept_removals: bool = False
    # The folder where `each` keeps its answers.
    cache: Path | None = None

    @property
    def given(self) -> dict[str, str]:
        """The variables, with the initial context as one more."""
        context = {"initial_context": self.initial_context} if self.initial_context else {}
        return context | dict(self.variables)

    @property
    def values(self) -> dict[str, str]:
        """What each placeholder stands for."""
        return {"today": self.today.isoformat()} | self.given
