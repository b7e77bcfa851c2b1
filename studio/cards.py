"""A plan as cards: each step with a name, its recipe, and the files that it reads and writes."""

import re
import textwrap
from collections import Counter
from functools import lru_cache
from typing import Any

from orkeon.compiler.graph import in_order
from orkeon.compiler.recipe import recipe
from orkeon.compiler.recipe.display_names import heading_in, labels_of, source_name
from orkeon.grammar.ir import Crew, ReportStep, Step, TableStep, Task
from orkeon.grammar.json.writer import crew_to_json
from orkeon.grammar.steps import KINDS, columns_of, inputs_of
from orkeon.grammar.texts import say
from orkeon.runtime.sandbox.locations import named_in

_NAME_LENGTH = 56


@lru_cache(maxsize=16)
def plan_view(crew: Crew, spoken: str, language: str) -> dict[str, Any]:
    """The cards come in the order of the work. `spoken` is the need's language."""
    columns, names = columns_of(crew), _names(crew, language)
    cards = []
    for node in in_order(crew):
        card: dict[str, Any] = {
            "key": node.key,
            "kind": KINDS[type(node)],
            "name": names[node.key],
            "after": inputs_of(node),
            "reads": _reads(node),
            "writes": _writes(node),
            "columns": [
                {"name": column.name, "heading": heading_in(column, spoken), "type": column.type}
                for column in columns.get(node.key, ())
            ],
        }
        if isinstance(node, Task):
            card |= _instruction(node, spoken)
        else:
            card["recipe"] = by_card_names(recipe(node, columns, language, crew=crew), node, crew, language)
        cards.append(card)
    inputs_line = say(spoken, "planning.task_inputs", inputs="{inputs}")
    return {"plan": crew_to_json(crew), "cards": cards, "inputsLine": inputs_line}


def by_card_names(sentences: tuple[str, ...], step: Step, crew: Crew, language: str) -> list[str]:
    """A recipe quotes the key of a step that it reads, and the page shows no key."""
    names, text = _names(crew, language), "\n".join(sentences)
    for key in filter(names.__contains__, inputs_of(step)):
        quoted, name = (say(language, "recipe.quoted", text=words) for words in (key, names[key]))
        text = text.replace(quoted, name)
    return text.splitlines()


def _names(crew: Crew, language: str) -> dict[str, str]:
    names, uses = {}, Counter[str]()
    for node in in_order(crew):
        name = _name(node, crew, language)
        uses[name] += 1
        names[node.key] = name if uses[name] == 1 else f"{name} ({uses[name]})"
    return names


def _name(node: Step | Task, crew: Crew, language: str) -> str:
    match node:
        case Task():
            opening = re.sub(r"(?<!\S)/(workspace|output)/", "", node.description.strip().partition("\n")[0])
            return textwrap.shorten(opening, _NAME_LENGTH, placeholder="…").rstrip(".") or node.key
        case TableStep():
            source = labels_of(crew, language).get(node.key) or source_name(node.source)
            return say(language, "studio.name.table", source=source)
    return say(language, f"studio.name.{KINDS[type(node)]}")


def _reads(node: Step | Task) -> tuple[str, ...]:
    if isinstance(node, Task):
        return named_in(node)
    return (node.source,) if isinstance(node, TableStep) else ()


def _writes(node: Step | Task) -> tuple[str, ...]:
    if isinstance(node, Task):
        return (node.deliverable.path,) if node.deliverable else ()
    return node.paths if isinstance(node, ReportStep) else ()


def _instruction(task: Task, language: str) -> dict[str, Any]:
    """The planner names a task's inputs in a line of their own, which the page shows as choices."""
    before, _, after = say(language, "planning.task_inputs", inputs="\0").partition("\0")
    line = re.search(f"^{re.escape(before)}(.*){re.escape(after)}$\n?", task.description, re.MULTILINE)
    if not line:
        return {"instruction": task.description.strip(), "mentions": []}
    mentions = re.findall(r"(`[^`]*`|.+?)(?:, |$)", line[1])
    return {"instruction": task.description.replace(line[0], "").strip(), "mentions": mentions}
