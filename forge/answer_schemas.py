"""Schemas made on the spot, to which a model's answers are held."""

from collections.abc import Iterable

from orkeon.runtime.models.base import JsonSchema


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
