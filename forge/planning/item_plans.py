"""Plans in which an agent fills in the same fields for each row or document."""

from collections.abc import Sequence
from typing import Any

from attrs import evolve

from orkeon.forge.answer_schemas import choice, record, text
from orkeon.forge.planning.input_tables import Input, free_key
from orkeon.forge.planning.plan import Plan, PlanRequest
from orkeon.forge.planning.planned_report import report
from orkeon.forge.planning.queries.candidates import Proposer
from orkeon.forge.planning.queries.deriving import write
from orkeon.forge.planning.queries.table_summaries import Shapes
from orkeon.forge.planning.table_plans import section_for, with_reports_refined
from orkeon.grammar.ir import Agent, Column, ColumnType, Crew, EachStep, QueryStep, Section, Step
from orkeon.grammar.steps import DOUBT, columns_of
from orkeon.grammar.texts import say
from orkeon.rules.mentions import Mentions
from orkeon.rules.planning import speaks_of
from orkeon.runtime.data.headings import sql_names
from orkeon.runtime.data.values import Table
from orkeon.runtime.models.base import JsonSchema

READER = "reader"
_TYPES: dict[str, ColumnType] = {"text": "text", "number": "decimal", "date": "date", "category": "text"}
_MOST_FIELDS, _MOST_VALUES = 12, 30
# How many characters of the items the planner is shown.
_SHOWN = 450


def plan_items(request: PlanRequest, inputs: Sequence[Input]) -> Plan:
    crew = extraction(request, inputs)
    last, wish = crew.steps[-1], f"{request.need} {request.brief.output_description}"
    # "The total of each invoice" names a field, and asks for no total line.
    wish = Mentions(wish).without(column.name for column in columns_of(crew)[last.key]).text
    sections = [section_for(Section(last.key), crew, wish)]
    if isinstance(last, QueryStep):
        sections.append(Section(crew.steps[-2].key))
    return Plan(evolve(crew, steps=(*crew.steps, report(request, sections))))


def extraction(request: PlanRequest, inputs: Sequence[Input]) -> Crew:
    """The steps that read the items, fill in their fields, and work out any figures from those."""
    steps: list[Step] = [item.step for item in inputs]
    if inputs[1:]:
        union = "\nUNION ALL\n".join(f"SELECT * FROM {item.step.key}" for item in inputs)
        steps.append(QueryStep(_key("documents", steps), union))
    reply = request.ask("fields", "items", _schema(request), job=request.need, items=_examples(inputs))
    fields = _fields(reply["fields"], inputs[0].table.columns)
    many = reply["records"] == "several" and not all(field.values for field in fields)
    steps.append(EachStep(_key("records", steps), steps[-1].key, READER, request.need, fields, many))
    language = request.brief.language
    reader = Agent(READER, say(language, "planning.reader_role"), say(language, "planning.reader_goal"))
    crew = Crew(request.name, request.brief.goal, (reader,), steps=tuple(steps))
    return evolve(crew, steps=(*steps, *_figures(request, crew)))


def refine_items(request: PlanRequest, crew: Crew) -> Plan:
    """The agent is told the change, and the fields follow it. One that stays keeps any edit."""
    each = next(step for step in reversed(crew.steps) if isinstance(step, EachStep))
    change = "; ".join(request.changes)
    listed = ", ".join(
        f"{field.heading or field.name} ({'|'.join(field.values) or field.type})" for field in each.fields
    )
    reply = request.ask(
        "fields", "other_fields", _schema(request), job=request.work, fields=listed, change=change
    )
    asked = {field.name: field for field in _fields(reply["fields"], columns_of(crew).get(each.source, ()))}
    # A field goes only if the change names it.
    kept = [field for field in each.fields if field.name in asked or not Mentions(change).names(field.name)]
    fields = {
        field.name: evolve(field, values=asked.get(field.name, field).values or field.values)
        for field in kept
    }
    added = [field for name, field in asked.items() if name not in fields]
    refined = evolve(each, description=f"{each.description}\n{change}", fields=(*fields.values(), *added))
    crew = evolve(crew, steps=tuple(refined if step is each else step for step in crew.steps))
    return Plan(with_reports_refined(crew, change))


def _schema(request: PlanRequest) -> JsonSchema:
    about = {} if request.model.info.profile.small else {"description": text(300)}
    plain = record(name=text(40), type=choice(("text", "number", "date")), **about)
    values = {"type": "array", "items": text(60), "minItems": 2, "maxItems": _MOST_VALUES}
    category = record(name=text(40), type={"type": "string", "enum": ["category"]}, values=values, **about)
    fields = {"type": "array", "items": {"anyOf": [plain, category]}, "minItems": 1, "maxItems": _MOST_FIELDS}
    return record(records=choice(("one", "several")), fields=fields)


def _examples(inputs: Sequence[Input]) -> str:
    first = inputs[0]
    column = "text" if first.step.documents else first.prose_column
    at = first.table.names.index(column) if column else None
    lines, room = [], _SHOWN
    for row in first.table.rows[:8]:
        item = " ".join(str(row[at] or "" if at is not None else " | ".join(map(str, row))).split())[:room]
        lines.append(f"Item: {item}")
        if (room := room - len(item)) < 40:
            break
    return "\n".join(lines)


def _fields(asked: Sequence[dict[str, Any]], given: Sequence[Column]) -> tuple[Column, ...]:
    """A field that the rows already have is not asked for again."""
    taken = [DOUBT.name, *(column.name for column in given)]
    named = {
        " ".join(field["name"].replace("_", " ").split()).capitalize() or "Field": field for field in asked
    }
    new = {
        heading: field for heading, field in named.items() if sql_names([heading])[0] not in taken
    } or named
    names = sql_names([*taken, *new])[len(taken) :]
    return tuple(
        Column(
            name,
            _TYPES[field["type"]],
            heading,
            values=tuple(dict.fromkeys(filter(None, map(str.strip, field.get("values", ()))))),
            description=field.get("description", ""),
        )
        for name, (heading, field) in zip(names, new.items(), strict=True)
    )


def _figures(request: PlanRequest, crew: Crew) -> list[Step]:
    """A count, a sum or a yearly cost comes from a query over the fields, never from the agent."""
    each = crew.steps[-1]
    columns = columns_of(crew)[each.key]
    need = Mentions(request.need).without(column.name for column in columns)
    is_grouped = any(
        Mentions(request.need).names(f"{word} {column.name}") for word in ("per", "par") for column in columns
    )
    if not is_grouped and not speaks_of(need, "count_word", "sum_word", "average_word", "reckoning_word"):
        return []
    shapes = Shapes({each.key: Table(each.key, columns, ())}, request.need)
    sql = write(Proposer(shapes, request.model, request.brief.language, request.today))
    return [QueryStep(_key("figures", crew.steps), sql)] if sql else []


def _key(stem: str, steps: Sequence[Step]) -> str:
    return free_key(stem, [step.key for step in steps])
