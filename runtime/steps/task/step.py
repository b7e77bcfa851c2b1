"""Running a task: what it is given, and who does it."""

import json
from contextlib import suppress
from functools import partial

from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.ir import Agent, Crew, Task
from orkeon.grammar.paths import is_virtual, root_of, within
from orkeon.grammar.references import placeholders
from orkeon.grammar.words import words
from orkeon.rules.catalogue import can_read
from orkeon.runtime.data.values import Document, Json, Table, Text, Value
from orkeon.runtime.sandbox.locations import files_at, named_in
from orkeon.runtime.steps.step_context import StepContext, StepResult
from orkeon.runtime.steps.task.map_reduce import MAX_SLICES, too_large
from orkeon.runtime.steps.task.material import Material, paragraphs, say
from orkeon.runtime.steps.task.perform import Setting, perform, require_room, tools_of
from orkeon.runtime.steps.task.preload import QUERY

_REVIEWING = ("review", "proofread", "editor", "relect", "relir", "relis", "revis", "correct", "corrig")


def run(task: Task, context: StepContext) -> StepResult:
    crew = context.run.crew
    # One tool result may take about a fifth of the context.
    context.toolbox.result_chars = min(context.info.context_tokens * 3 // 5, 32_000)
    setting = Setting(
        inputs=(*named_in(task), *(() if task.dependencies else _unnamed(crew))),
        given=[*_from_user(task, context), *_materials(context)],
        earlier=[Material(key, Document(text_of(given.output))) for key, given in context.earlier.items()],
        remark=_remark(task, context),
    )
    agents = agents_of(task, crew)
    if task.manager:
        from orkeon.runtime.steps.task.manager import manage

        manager = next(agent for agent in crew.agents if agent.key == task.manager)
        answer = manage(task, manager, agents, setting, context)
    elif len(agents) > 1:
        from orkeon.runtime.steps.task.vote import by_vote

        answer = by_vote(task, agents, setting, context)
    else:
        answer = perform(task, agents[0], setting, context)
    origins = tuple(
        dict.fromkeys(origin for given in context.inputs.values() for origin in given.output.origins)
    )
    output: Value = Text(answer, origins)
    if task.json_answer:
        with suppress(ValueError):  # an agent that wrote its file with a tool may answer in words
            output = Json(json.loads(answer), origins)
    return StepResult(output, labels=context.labels)


def agents_of(task: Task, crew: Crew) -> list[Agent]:
    """Those who may do it, its own agent first."""
    agents = {agent.key: agent for agent in crew.agents}
    return [agents[key] for key in task.candidates or (task.agent,) if key in agents] or [crew.agents[0]]


def require_size(task: Task, context: StepContext) -> None:
    """Refuse, before anything is paid for, files and tables that the task could not get through."""
    run = context.run
    agent = agents_of(task, run.crew)[0]
    tools = tools_of(agent, task)
    if QUERY in tools or "grep" in tools:
        return  # it need not read them
    materials = _materials(context)
    for name in named_in(task):
        if is_virtual(name) and root_of(name) not in run.output_roots:
            with suppress(OrkeonError):  # the task will say so itself
                materials += [
                    Material(file, context.toolbox.peek(file), file != name)
                    for file in files_at(name, run.job.mounts)
                    if file not in run.watch.news and any(can_read(tool, file) for tool in tools)
                ]
    if materials:
        require_room(task, agent, materials, context)


def text_of(output: Value) -> str:
    if isinstance(output, Json):
        return json.dumps(output.data, ensure_ascii=False, indent=2)
    return output.text if isinstance(output, Text) else ""


def _materials(context: StepContext) -> list[Material]:
    materials = []
    for key, given in context.inputs.items():
        if isinstance(given.output, Table):
            facts = (*given.recipe, *given.notes)
            materials.append(Material(f"facts about {key}", Document("\n".join(facts))))
            materials += _table_materials(key, given.output, context)
        else:
            materials.append(Material(key, Document(text_of(given.output))))
    return materials


def _table_materials(key: str, table: Table, context: StepContext) -> list[Material]:
    from orkeon.runtime.data.formats import cell_text
    from orkeon.runtime.steps.changes.retelling import document_of, grid_of

    if len(table.rows) > MAX_SLICES * context.info.context_tokens // 80:
        raise too_large(key)
    if table.names == ("source", "text"):
        return [Material(str(name), Document(str(text or "")), True) for name, text in table.rows]
    grid = grid_of(table, table.rows, partial(cell_text, language=context.job.language))
    return [Material(key, document_of(() if table.rows else ("No row.",), [grid]))]


def _remark(task: Task, context: StepContext) -> str:
    outputs = [given.output for given in (*context.inputs.values(), *context.earlier.values())]
    role = words(agents_of(task, context.run.crew)[0].role)
    reviews = any(word.startswith(_REVIEWING) for word in (*role, *words(task.description)[:1]))
    objections = "\n".join(f"- {objection}" for objection in context.objections)
    return paragraphs(
        say("computed") if any(isinstance(own, Table) and "text" not in own.names for own in outputs) else "",
        say("revise") if reviews and any(isinstance(output, Text) for output in outputs) else "",
        say("objections", objections=objections) if objections else "",
    )


def _unnamed(crew: Crew) -> list[str]:
    """Watched inputs that no description names go to the tasks that start the work."""
    named = [name for task in crew.tasks for name in named_in(task)] if crew.watch else []
    return [watched for watched in crew.watch if not any(within(watched, name) for name in named)]


def _from_user(task: Task, context: StepContext) -> list[Material]:
    """The variables and the context that the task's own words do not already hold."""
    job = context.job
    source = next(written for written in context.run.written.tasks if written.key == task.key)
    used = {name.casefold() for name in placeholders(f"{source.description}\n{source.expected_output}")}
    values = [f"{name}: {value}" for name, value in job.variables.items() if name.casefold() not in used]
    texts = {"values": "\n".join(values), "context": "" if "initial_context" in used else job.initial_context}
    return [Material(name, Document(text)) for name, text in texts.items() if text]
