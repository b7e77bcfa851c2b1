"""What the model is asked about every item. Only the item's own text changes from one call to the next."""

from collections.abc import Iterator

from orkeon.grammar.frozen import frozen
from orkeon.grammar.ir import Agent, Column, EachStep
from orkeon.runtime.models.base import JsonSchema, Message, ModelInfo
from orkeon.runtime.models.token_estimate import estimate_tokens
from orkeon.runtime.prompts import prompt
from orkeon.runtime.steps.task.loop import object_schema
from orkeon.runtime.steps.task.material import fenced
from orkeon.runtime.steps.task.perform import persona

RECORDS = "records"
# Asked for null, a small model writes words of its own, such as "not provided".
ABSENT = "not found"
# A model finds less in a very long text, whatever its context.
_LONGEST_PART = 24_000
_TOKENS_A_FIELD = 80
_TOKENS_TO_COMPOSE = 600


@frozen
class Question:
    system: str
    schema: JsonSchema
    max_tokens: int
    # How many tokens of an item fit beside it.
    room: int

    def about(self, text: str) -> tuple[Message, Message]:
        return Message("system", self.system), Message("user", fenced("Text", text))


def question_for(step: EachStep, agent: Agent, info: ModelInfo) -> Question:
    rules = [_say("copy")] if any(map(is_copied, step.fields)) else []
    # Among several records, a small model that is allowed to find nothing soon stops looking.
    if rules and not (step.many and info.profile.small):
        rules.append(_say("absent", absent=ABSENT))
    system = _say(
        "system",
        persona=persona(agent),
        description=step.description.strip(),
        form=_say("many" if step.many else "one"),
        fields="\n".join(map(_described, step.fields)),
        rules=" ".join([*rules, _say("data")]),
    )
    record = object_schema(**{field.name: _schema(field) for field in step.fields})
    schema = object_schema(records={"type": "array", "items": record}) if step.many else record
    free = info.context_tokens - estimate_tokens(system)
    reply = sum(_TOKENS_TO_COMPOSE if field.composed else _TOKENS_A_FIELD for field in step.fields)
    reply = min(free // 3 if step.many else min(reply, free // 3), info.profile.max_reply_tokens)
    return Question(system, schema, max(reply, 64), max(100, min((free - reply) * 7 // 10, _LONGEST_PART)))


def is_copied(field: Column) -> bool:
    """Whether its value stands in the item, as opposed to a choice that the agent makes or its own words."""
    return not (field.values or field.composed or field.type == "boolean")


def parts_of(text: str, room: int) -> Iterator[str]:
    """The text in parts that fit, cut between lines where it has any."""
    if estimate_tokens(text) <= room:
        yield text
    else:
        for half in halves(text):
            yield from parts_of(half, room)


def halves(text: str) -> tuple[str, str]:
    start, end = len(text) // 4, len(text) * 5 // 8
    cuts = (text.rfind(mark, start, end) for mark in ("\n\n", "\n", ". ", " "))
    cut = next((at + 1 for at in cuts if at > 0), len(text) // 2)
    return text[:cut], text[cut:]


def _described(field: Column) -> str:
    heading = field.heading if field.heading.casefold() != field.name.replace("_", " ") else ""
    kind = {"boolean": "true or false", "date": "a date", "integer": "a number", "decimal": "a number"}
    form = f"one of {', '.join(field.values)}" if field.values else kind.get(field.type, "")
    about = (field.description or heading).rstrip(".")
    return f"- {field.name}: {'; '.join(filter(None, (about, form)))}".removesuffix(": ")


def _schema(field: Column) -> JsonSchema:
    if field.values:
        return {"type": ["string", "null"], "enum": [*field.values, None]}
    # Numbers and dates come as text too: the model copies them, and code reads them.
    return {"type": ["boolean" if field.type == "boolean" else "string", "null"]}


def _say(name: str, /, **values: object) -> str:
    return prompt(__package__, name, **values)
