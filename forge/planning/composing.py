"""Agents and their tasks. The model chooses among what exists so far, and code ties up the rest."""

import textwrap
from collections.abc import Collection, Sequence
from itertools import count

from attrs import define, evolve, field

from orkeon.compiler.backends.placement import slugify
from orkeon.forge.answer_schemas import choice, choices, record, text
from orkeon.forge.planning.menu import Menu
from orkeon.forge.planning.plan import PlanRequest
from orkeon.grammar.ir import Agent, Task
from orkeon.grammar.texts import say
from orkeon.runtime.prompts import prompt

MOST_AGENTS, MOST_TASKS = 4, 6


@define
class Draft:
    key: str
    agent: str
    instruction: str = ""
    result: str = ""
    inputs: list[str] = field(factory=list)
    after: list[str] = field(factory=list)
    tools: list[str] = field(factory=list)


def compose(request: PlanRequest, menu: Menu, given: Sequence[str] = ()) -> tuple[list[Agent], list[Task]]:
    """`given` are the keys of the steps whose tables the tasks start from. The last task has the answer."""
    job = "\n".join([menu.job(), *(f"To put right: {change}" for change in request.changes)])
    agents, total = _team(request, menu, job)
    drafts: list[Draft] = []
    if total == 1:
        drafts.append(_sole_task(request, next(iter(agents)), menu, job))
    while len(drafts) < total:
        drafts.append(_next_task(request, drafts, total, agents, menu, job))
    _finish(drafts, menu)
    held: dict[str, list[str]] = {}
    for draft in drafts:
        readers = [reader for source in draft.inputs for reader in menu.sources[source].readers]
        held.setdefault(draft.agent, []).extend([*readers, *draft.tools])
    tasks = [
        Task(
            draft.key,
            menu.describe(draft.instruction or menu.own_words(menu.brief.goal), draft.inputs),
            draft.result or say(menu.brief.language, "planning.task_notes"),
            draft.agent,
            (*given, *draft.after),
        )
        for draft in drafts
    ]
    return [evolve(agents[key], tools=tuple(dict.fromkeys(tools))) for key, tools in held.items()], tasks


def _team(request: PlanRequest, menu: Menu, job: str) -> tuple[dict[str, Agent], int]:
    """A small model does best as one agent with one task, in the user's own words."""
    is_small = request.model.info.profile.small
    member = (
        record(role=text(40), goal=text(140))
        if is_small
        else record(role=text(80), goal=text(400), method=text(1900))
    )
    schema = record(
        agents={"type": "array", "items": member, "minItems": 1, "maxItems": 1 if is_small else MOST_AGENTS},
        tasks=None if is_small else {"type": "integer", "enum": list(range(1, MOST_TASKS + 1))},
    )
    method = "" if is_small else prompt(__package__, "team_method")
    team = request.ask("planner", "team", schema, job=job, method=method)
    agents: dict[str, Agent] = {}
    for entry in team["agents"]:
        role = _as_prose(menu.model_words(entry["role"])) or "Assistant"
        if all(role != other.role for other in agents.values()):
            key, goal = _key(role, "agent", agents), _as_prose(menu.model_words(entry["goal"])) or role
            agents[key] = Agent(key, role, goal, menu.model_words(entry.get("method", "")))
    return agents, int(team.get("tasks", 1))


def _sole_task(request: PlanRequest, agent: str, menu: Menu, job: str) -> Draft:
    draft = Draft("result", agent)
    if not request.model.info.profile.small:
        answer = request.ask(
            "planner", "sole_task", record(instruction=text(1900), result=text(1000)), job=job
        )
        draft.instruction, draft.result = (
            menu.model_words(answer[name]) for name in ("instruction", "result")
        )
    if menu.tools:
        schema = record(tools=choices(menu.tools))
        draft.tools = request.ask("planner", "tools", schema, job=job, tools=menu.tool_list())["tools"]
    return draft


def _next_task(
    request: PlanRequest, drafts: list[Draft], total: int, agents: dict[str, Agent], menu: Menu, job: str
) -> Draft:
    keys = [draft.key for draft in drafts]
    schema = record(
        name=text(24),
        agent=choice(agents),
        instruction=text(1900),
        result=text(1000),
        inputs=choices(menu.sources, most=8),
        after=choices(keys),
        tools=choices(menu.tools),
    )
    answer = request.ask(
        "planner",
        "task",
        schema,
        job=job,
        agents="\n".join(f"- {key}: {agent.goal}" for key, agent in agents.items()),
        earlier="\n".join(f"- {draft.key}: {draft.instruction}" for draft in drafts) or "(none)",
        number=len(drafts) + 1,
        total=total,
        tools=menu.tool_list(),
    )
    inputs, after, tools = (
        list(dict.fromkeys(answer.get(name, ()))) for name in ("inputs", "after", "tools")
    )
    instruction, result = (menu.model_words(answer[name]) for name in ("instruction", "result"))
    agent = answer.get("agent", next(iter(agents)))
    return Draft(_key(answer["name"], "task", keys), agent, instruction, result, inputs, after, tools)


def _finish(drafts: list[Draft], menu: Menu) -> None:
    """Every input gets read, every result gets used, and the last task answers the brief in its own words."""
    brief, last = menu.brief, drafts[-1]
    drafts[0].inputs += [name for name in menu.sources if all(name not in draft.inputs for draft in drafts)]
    last.after += [
        draft.key for draft in drafts[:-1] if all(draft.key not in other.after for other in drafts)
    ]
    told = {"task_context": brief.context, "task_constraints": "; ".join(brief.constraints)}
    own = [
        brief.goal,
        *(say(brief.language, f"planning.{key}", text=value) for key, value in told.items() if value),
    ]
    last.instruction = "\n".join(dict.fromkeys(filter(None, [*map(menu.own_words, own), last.instruction])))
    expected = "\n".join(filter(None, [brief.output_description, last.result]))
    last.result = expected or say(brief.language, "planning.default_output")


def _as_prose(words: str) -> str:
    """A small model may write `email_writer` where a person would read a title."""
    spaced = words if " " in words else words.replace("_", " ").strip()
    return spaced[:1].upper() + spaced[1:]


def _key(name: str, kind: str, taken: Collection[str]) -> str:
    whole_words = textwrap.wrap(slugify(name), 25)
    stem = whole_words[0].strip("-") if whole_words else ""
    # This also steers clear of the short names that Windows keeps for devices.
    if len(stem) < 5 or not stem[0].isalpha():
        stem = f"{kind}-{stem}".strip("-")
    return next(
        key for number in count(1) if (key := stem if number == 1 else f"{stem}-{number}") not in taken
    )
