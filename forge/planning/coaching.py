"""Amending a team's tasks where they stand, so that hand edits survive."""

import re
from collections.abc import Sequence

from attrs import evolve

from orkeon.compiler.graph import ordered
from orkeon.forge.answer_schemas import choice, record, text
from orkeon.forge.planning.menu import Menu
from orkeon.forge.planning.plan import PlanRequest
from orkeon.grammar.frozen import frozen
from orkeon.grammar.ir import Crew
from orkeon.grammar.texts import say
from orkeon.rules.mentions import Mentions
from orkeon.runtime.prompts import prompt

# A second refine on the same faults must not give the same sentence.
_TEMPERATURE = 0.6
_LONGEST_ORDER = 240
_SAMPLED_ROWS = 2000


@frozen
class Feedback:
    """What the last trials got wrong, and what the user said of it."""

    findings: Sequence[str] = ()
    unmet: Sequence[str] = ()
    advice: Sequence[str] = ()
    remark: str = ""


def refine_tasks(request: PlanRequest, crew: Crew, menu: Menu, feedback: Feedback) -> Crew | None:
    """None when the user's remark asks for another team."""
    tasks = ordered(crew)
    faults = [*feedback.findings, *filter(None, [feedback.remark])]
    schema = record(
        change=choice(("instruction", "team") if feedback.remark else ()),
        task=choice(task.key for task in tasks),
        instruction=text(_LONGEST_ORDER),
    )
    answer = request.ask(
        "planner",
        "refine",
        schema,
        _TEMPERATURE,
        choices=prompt(__package__, "refine_choices") if len(schema["required"]) > 1 else "",
        job=menu.job(),
        plan="\n".join(f"- {task.key}: {task.description}" for task in tasks),
        faults="\n".join(f"- {fault}" for fault in faults) or "(none)",
    )
    if answer.get("change") == "team":
        return None
    order = menu.model_words(answer["instruction"])
    is_cut = len(answer["instruction"]) >= _LONGEST_ORDER
    orders = [] if is_cut or _copies_sample(order, request, menu) else [order]
    target = answer.get("task", tasks[-1].key)
    if target != tasks[-1].key:
        crew, orders = _insisting(crew, target, orders, menu), []
    return coached(crew, menu, feedback, orders)


def coached(crew: Crew, menu: Menu, feedback: Feedback, orders: Sequence[str] = ()) -> Crew:
    """The remark becomes a line of the last task, where the user may delete it."""
    last = ordered(crew)[-1]
    if (remark := menu.own_words(feedback.remark)) not in last.description:
        told = evolve(last, description=f"{last.description}\n{remark}")
        crew = evolve(crew, tasks=tuple(told if task is last else task for task in crew.tasks))
    points = [*orders, *feedback.unmet]
    if sum(task.agent == last.agent for task in crew.tasks) > 1:
        return _insisting(crew, last.key, [*points, *feedback.advice], menu)
    # A model heeds advice best as part of who it is.
    agents = tuple(
        evolve(agent, backstory=_above_all(agent.backstory, feedback.advice, menu))
        if agent.key == last.agent
        else agent
        for agent in crew.agents
    )
    return _insisting(evolve(crew, agents=agents), last.key, points, menu)


def _insisting(crew: Crew, key: str, points: Sequence[str], menu: Menu) -> Crew:
    tasks = tuple(
        evolve(task, description=_above_all(task.description, points, menu)) if task.key == key else task
        for task in crew.tasks
    )
    return evolve(crew, tasks=tasks)


def _above_all(before: str, points: Sequence[str], menu: Menu) -> str:
    """The points take the place of those that an earlier refine left."""
    said = " ".join(f"{' '.join(menu.own_words(point).split()).rstrip('.')}." for point in points if point)
    if not said:
        return before
    lead = "\n" + say(menu.brief.language, "planning.task_insist", text="")
    return (re.sub(rf"{re.escape(lead)}.*", "", f"\n{before}").rstrip() + lead + said).removeprefix("\n")


def _copies_sample(advice: str, request: PlanRequest, menu: Menu) -> bool:
    """Today's names and figures in an instruction would pass the trial, and be wrong tomorrow."""
    advised, briefed = Mentions(advice), Mentions(menu.job())
    tables = (table for path in menu.brief.files for table in request.survey.read(path))
    cells = {cell for table in tables for row in table.rows[:_SAMPLED_ROWS] for cell in row}
    names = (cell for cell in cells if isinstance(cell, str))
    is_new_figure = not set(advised.numbers) <= set(briefed.numbers)
    return is_new_figure or any(advised.says(name) and not briefed.says(name) for name in names)
