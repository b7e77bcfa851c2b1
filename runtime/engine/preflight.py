"""What can be known to be missing before any token is spent."""

from collections.abc import Mapping

from attrs import evolve

from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.ir import Crew, EachStep, ReportStep, Step, TableStep
from orkeon.grammar.names import nearest
from orkeon.grammar.paths import CREW, OUTPUT, SCRATCH, WORKSPACE, is_virtual, root_of, searched_folder
from orkeon.grammar.references import fill, placeholders
from orkeon.grammar.texts import Wording, joined
from orkeon.runtime.sandbox.locations import named_in
from orkeon.runtime.steps.job import Job
from orkeon.runtime.steps.task.promised_file import schema_of


def preflight(crew: Crew, job: Job) -> None:
    require_roots(crew, {root_of(root): mount.writable for root, mount in job.mounts.roots.items()})
    require_variables(crew, job)
    crew = filled(crew, job.values)
    for path in input_paths(crew):
        _require_input(path, job)
    for task in crew.tasks:
        if task.deliverable:
            schema_of(task.deliverable, job)


def filled(crew: Crew, variables: Mapping[str, str]) -> Crew:
    tasks = tuple(
        evolve(
            task,
            description=fill(task.description, variables),
            expected_output=fill(task.expected_output, variables),
        )
        for task in crew.tasks
    )
    steps = tuple(_filled_step(step, variables) for step in crew.steps)
    return evolve(crew, tasks=tasks, steps=steps, watch=tuple(fill(name, variables) for name in crew.watch))


def _filled_step(step: Step, variables: Mapping[str, str]) -> Step:
    """A query's SQL is left alone, so that no value can become code."""
    if isinstance(step, TableStep):
        return evolve(step, source=fill(step.source, variables))
    return evolve(step, description=fill(step.description, variables)) if isinstance(step, EachStep) else step


def promised_files(crew: Crew) -> list[tuple[str, str]]:
    """The key of each task or report that delivers, with the path that it delivers."""
    tasks = [
        (task.key, task.deliverable.path)
        for task in crew.tasks
        if task.deliverable and task.deliverable.source != "none"
    ]
    reports = [(step.key, path) for step in crew.steps if isinstance(step, ReportStep) for path in step.paths]
    return tasks + reports


def _table_sources(crew: Crew) -> list[str]:
    return [step.source for step in crew.steps if isinstance(step, TableStep)]


def named_roots(crew: Crew) -> set[str]:
    return {root_of(name) for task in crew.tasks for name in named_in(task) if is_virtual(name)}


def output_roots(crew: Crew) -> set[str]:
    return {OUTPUT, SCRATCH} | _delivery_roots(crew) - {WORKSPACE}


def input_paths(crew: Crew) -> list[str]:
    """The files and folders that must be there at the start."""
    delivered = {task.deliverable.path for task in crew.tasks if task.deliverable}
    roots = {WORKSPACE, *_declared_roots(crew)} - output_roots(crew)
    named = [name for task in crew.tasks for name in named_in(task) if root_of(name) in roots]
    return [
        name
        for name in dict.fromkeys((*named, *crew.watch, *_table_sources(crew)))
        if is_virtual(name) and name not in delivered
    ]


def require_roots(crew: Crew, writable: dict[str, bool]) -> None:
    """`writable` holds every root that is mounted."""
    delivery = _delivery_roots(crew)
    needed = {*_declared_roots(crew), *delivery, *map(root_of, input_paths(crew))} - {SCRATCH, CREW}
    needed |= named_roots(crew) & {OUTPUT}
    outputs = output_roots(crew) | delivery
    if missing := sorted(needed - set(writable), key=lambda root: (root not in outputs, root)):
        flags = " ".join(f"--mount <folder>:{root}:{'rw' if root in outputs else 'ro'}" for root in missing)
        names = joined((f"'{root}'" for root in missing), Wording("errors.and"))
        raise OrkeonError("RUN-MOUNT-MISSING", Wording("preflight.no_mount", names=names, flags=flags))
    for root in sorted(delivery):
        if not writable.get(root, True):
            raise OrkeonError(
                "RUN-MOUNT-MISSING",
                Wording("preflight.read_only", root=root),
            )


def _declared_roots(crew: Crew) -> set[str]:
    return {root_of(mount.rpartition("|")[2]) for mount in crew.mounts}


def _delivery_roots(crew: Crew) -> set[str]:
    return {root_of(path) for _, path in promised_files(crew)}


def unfilled(crew: Crew, job: Job) -> list[str]:
    """The placeholders that the job has no value for."""
    texts = [text for task in crew.tasks for text in (task.description, task.expected_output)]
    texts += [step.description for step in crew.steps if isinstance(step, EachStep)]
    texts += [*crew.watch, *_table_sources(crew)]
    known = {name.casefold() for name in job.values}
    return list(
        dict.fromkeys(name for text in texts for name in placeholders(text) if name.casefold() not in known)
    )


def require_variables(crew: Crew, job: Job) -> None:
    declared = {name.casefold() for name in job.declared}
    if missing := [name for name in unfilled(crew, job) if name.casefold() in declared]:
        flags = " ".join(f"--var {name}=<value>" for name in missing)
        raise OrkeonError(
            "RUN-INPUT-MISSING",
            Wording("preflight.no_value", names=", ".join(missing), flags=flags),
        )


def _require_input(path: str, job: Job) -> None:
    mounts, root = job.mounts, root_of(path)
    if root not in mounts.roots or mounts.exists(searched_folder(path)):
        return
    if mounts.roots[root].writable and root != WORKSPACE:
        return  # a task may be about to write it
    close = nearest(path, mounts.files(root, limit=500).paths)
    hint = Wording("preflight.nearest", name=close) if close else ""
    raise OrkeonError(
        "RUN-INPUT-MISSING",
        Wording("preflight.no_input", path=path, folder=mounts.roots[root].folder, hint=hint, root=root),
    )
