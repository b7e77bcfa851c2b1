"""What to run, on what, and with which permissions."""

import getpass
import time
from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

from attrs import evolve, field

from orkeon.driver.files import state_folder
from orkeon.grammar.frozen import frozen
from orkeon.grammar.ir import Brief, Crew, EachStep, TableStep
from orkeon.grammar.references import fill, urls
from orkeon.runtime.connections.access import Connections
from orkeon.runtime.events import Emit, silent
from orkeon.runtime.models.base import Model
from orkeon.runtime.models.meter import Meter, Metered
from orkeon.runtime.sandbox.mounts import Mount, Mounts
from orkeon.runtime.settings import Settings
from orkeon.runtime.steps.job import Job
from orkeon.runtime.tools.policy import Policy

if TYPE_CHECKING:
    from orkeon.runtime.grading.verdict import Voucher
    from orkeon.runtime.steps.memory import Memory


@frozen
class RunRequest:
    """It holds no key and no settings, so it may be sent to another machine."""

    crew: Crew
    brief: Brief | None = None
    crew_folder: Path | None = None
    mounts: tuple[Mount, ...] = ()
    hidden: tuple[Path, ...] = ()
    variables: Mapping[str, str] = field(factory=dict)
    initial_context: str = ""
    today: date = field(factory=date.today)
    # A trial runs no program, reads a sample of many items, and rehearses changes.
    trial: bool = False
    sends: bool = True
    allow_tools: tuple[str, ...] = ()
    # Private hosts that the user allowed, beyond those of the settings.
    allow_hosts: tuple[str, ...] = ()
    # The mailboxes and databases of the settings that the user allowed it to read.
    allow_sources: tuple[str, ...] = ()
    # None: as the settings say.
    max_parallel: int | None = None
    max_tokens: int | None = None
    max_seconds: int | None = None
    voucher: "Voucher | None" = None
    team: Path | None = None
    memory: "Memory | None" = None
    accept_removals: bool = False
    unattended: bool = False
    # The folder where `each` keeps its answers.
    cache: Path | None = None

    @property
    def language(self) -> str:
        return (self.brief and self.brief.language) or "en"

    def seconds(self, settings: Settings) -> int:
        return settings.max_seconds if self.max_seconds is None else self.max_seconds


def needs_model(crew: Crew) -> bool:
    return bool(crew.tasks) or any(isinstance(step, EachStep) for step in crew.steps)


def with_variables(request: RunRequest, variables: Mapping[str, str]) -> RunRequest:
    """Later values win, whatever the case of their names."""
    given = (*request.variables.items(), *variables.items())
    pairs = {name.casefold(): (name, value) for name, value in given}
    return evolve(request, variables=dict(pairs.values()))


def capped(model: Model, request: RunRequest, settings: Settings, emit: Emit = silent) -> Model:
    meter = Meter(
        settings.max_tokens if request.max_tokens is None else request.max_tokens,
        request.seconds(settings),
    )
    meter.on_spend = lambda: emit("cost.updated", **meter.cost)
    return Metered(model, meter)


def job_for(request: RunRequest, settings: Settings, *extra: Mount) -> Job:
    brief = request.brief
    # What the team wrote earlier is no input, even when it lies within a folder that the team reads.
    outputs = [mount.folder for mount in request.mounts if mount.writable]
    policy = Policy(
        trial=request.trial,
        network=True,  # the rules already refused a network tool that the brief did not ask for
        hosts=(*settings.allow_hosts, *request.allow_hosts),
        allowed=(*settings.allow_tools, *request.allow_tools),
        mcp=settings.mcp,
        sends=request.sends,
        private_tables=any(
            isinstance(step, TableStep) and not urls(step.source) for step in request.crew.steps
        ),
        instructions=_instructions(request),
        unattended_since=time.monotonic() if request.unattended else None,
        connections=Connections.of(settings, request.allow_sources),
    )
    return Job(
        Mounts([*extra, *request.mounts], (*settings.private_files, *request.hidden, *outputs)),
        policy,
        variables=request.variables,
        initial_context=request.initial_context,
        max_parallel=request.max_parallel or settings.max_parallel,
        crew_folder=request.crew_folder,
        memory=request.memory,
        declared=tuple(item.name for item in brief.inputs) if brief else (),
        today=request.today,
        language=request.language,
        team=request.team,
        owner=_owner(),
        accept_removals=request.accept_removals,
        cache=request.cache,
    )


def _instructions(request: RunRequest) -> str:
    crew = request.crew
    texts = [crew.goal, request.initial_context, *request.variables.values(), *crew.watch]
    texts += [text for agent in crew.agents for text in (agent.goal, agent.backstory)]
    texts += [text for task in crew.tasks for text in (task.description, task.expected_output)]
    texts += [step.source for step in crew.steps if isinstance(step, TableStep)]
    return fill("\n".join([*texts, *(request.brief.hosts if request.brief else ())]), request.variables)


def _owner() -> str:
    """Worked out and not stored, so that a container with a new home at each run stays the same user."""
    user = ""
    with suppress(KeyError, OSError):
        user = getpass.getuser()
    return sha256(ascii((user, str(state_folder("")))).encode()).hexdigest()[:16]
