"""forge.json: who a team is, what it was asked, and what its crew files cannot hold."""

from collections.abc import Mapping
from typing import Any, TypeVar

from attrs import evolve, field

from orkeon import __version__
from orkeon.compiler.fingerprint import UNSEALED, seal
from orkeon.compiler.roots import roots
from orkeon.grammar.diagnostics import has_errors
from orkeon.grammar.frozen import frozen
from orkeon.grammar.ir import Agent, Brief, Crew, CrewFormat, Step, Task
from orkeon.grammar.json.stored import ALWAYS, Format

RECORD = "forge.json"
TEAM_UNREADABLE = "FORGE-TEAM-UNREADABLE"

Entity = TypeVar("Entity", bound=Agent | Task | Step)


@frozen
class RecordedSchedule:
    # As `--schedule` takes it.
    expression: str = ""
    # The original Orkeon notes here what it installed.
    extra: Mapping[str, Any] = field(factory=dict)


@frozen
class PlanNotes:
    """The parts of a blueprint that rendering would lose."""

    agents: tuple[str, ...] = ()
    tasks: tuple[str, ...] = ()
    rationale: str = ""
    mounts: tuple[str, ...] = ()
    watch: tuple[str, ...] = ()
    # The tasks whose answer is JSON alone, which the builder API cannot say.
    json_answers: tuple[str, ...] = ()
    steps: tuple[str, ...] = ()


@frozen
class TeamRecord:
    id: str = ""
    slug: str = ""
    title: str = ""
    format: CrewFormat = field(default="yaml", metadata=ALWAYS)
    promoted_at: str = ""
    engine: str = field(default="", eq=False)
    brief: Brief | None = None
    verdict: dict[str, Any] | None = None
    accepted_on_sight: bool = False
    scheduled: RecordedSchedule | None = field(default=None, metadata={"key": "schedule"})
    workspace: str = ""
    # Only for writing the launchers again: a run never takes these two from a team folder.
    settings: str = ""
    send: tuple[str, ...] = ()
    # None in a record of the original Orkeon.
    plan: PlanNotes | None = None
    # The fingerprint of each generated file, by its path in the team folder.
    files: Mapping[str, str] = field(factory=dict)
    extra: Mapping[str, Any] = field(factory=dict)

    @property
    def schedule(self) -> str:
        return self.scheduled.expression if self.scheduled else ""


_FORMAT = Format("team record", TeamRecord, TEAM_UNREADABLE, "stored.mend")


def notes_of(crew: Crew) -> PlanNotes:
    agents, tasks = tuple(agent.key for agent in crew.agents), tuple(task.key for task in crew.tasks)
    json_answers = tuple(task.key for task in crew.tasks if task.json_answer)
    steps = tuple(step.key for step in crew.steps)
    return PlanNotes(agents, tasks, crew.rationale, crew.mounts, crew.watch, json_answers, steps)


def restore(crew: Crew, record: TeamRecord) -> Crew:
    """The crew read from crew/, with its order, rationale, watch and declared mounts put back."""
    notes = record.plan
    if notes is None:
        return crew
    if record.format == "yaml":
        agents, tasks = _in_order(crew.agents, notes.agents), _in_order(crew.tasks, notes.tasks)
        crew = evolve(crew, agents=agents, tasks=tasks, steps=_in_order(crew.steps, notes.steps))
    else:
        marked = set(notes.json_answers)
        tasks = tuple(evolve(task, json_answer=task.json_answer or task.key in marked) for task in crew.tasks)
        crew = evolve(crew, tasks=tasks)
    crew = evolve(crew, rationale=notes.rationale, watch=notes.watch)
    added = roots(evolve(crew, mounts=())).keys() - set(notes.mounts)
    declared = tuple(mount for mount in crew.mounts if mount not in added)
    return evolve(crew, mounts=declared if crew.mounts else notes.mounts)


def write_record(record: TeamRecord) -> bytes:
    files = {**dict(sorted(record.files.items())), RECORD: UNSEALED}
    return seal(_FORMAT.write(evolve(record, engine=__version__, files=files)).encode())


def read_record(text: str, file: str) -> TeamRecord:
    """The record in forge.json. A brief that is absent or invalid reads as None."""
    from orkeon.grammar.json.reader import read_json

    fields = record_fields(text, file)
    # Read from the text, a brief keeps the positions that its diagnostics point at.
    parsed = read_json(text, file, stored=True) if fields.pop("brief", None) else None
    brief = parsed.program.brief if parsed and not has_errors(parsed.diagnostics) else None
    return evolve(_FORMAT.load(fields, file), brief=brief)


def record_fields(text: str, file: str) -> dict[str, Any]:
    """The top level of forge.json, not validated."""
    return _FORMAT.parse(text, file)


def _in_order(entities: tuple[Entity, ...], keys: tuple[str, ...]) -> tuple[Entity, ...]:
    """Those added by hand come last."""
    position = {key: index for index, key in enumerate(keys)}
    return tuple(sorted(entities, key=lambda entity: position.get(entity.key, len(keys))))
