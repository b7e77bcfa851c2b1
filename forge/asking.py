"""Questions to the model whose answers are held to a schema made on the spot."""

from collections.abc import Iterable
from typing import Any

from orkeon.runtime.models.base import JsonSchema, Message, Model
from orkeon.runtime.models.structured import ask_json
from orkeon.runtime.prompts import prompt


def ask(model: Model, name: str, schema: JsonSchema, temperature: float = 0.0, **values: object) -> Any:
    messages = (
        Message("system", prompt(__package__, "planner")),
        Message("user", prompt(__package__, name, **values)),
    )
    return ask_json(model, messages, schema, 1024, temperature)


def record(**fields: JsonSchema | None) -> JsonSchema:
    """A field that is None has nothing to choose from, and is not asked."""
    asked = {name: schema for name, schema in fields.items() if schema}
    return {"type": "object", "properties": asked, "required": list(asked), "additionalProperties": False}


def text(length: int) -> JsonSchema:
    return {"type": "string", "maxLength": length}


def choice(names: Iterable[str]) -> JsonSchema | None:
    listed = list(names)
    return {"type": "string", "enum": listed} if len(listed) > 1 else None


def choices(names: Iterable[str], most: int = 4) -> JsonSchema | None:
    listed = list(names)
    items = {"type": "string", "enum": listed}
    return {"type": "array", "items": items, "maxItems": min(most, len(listed))} if listed else None
