"""The interview's questions to the model. Each field asked has its line in the prompt."""

from collections.abc import Mapping
from typing import Any

from orkeon.forge.answer_schemas import record
from orkeon.runtime.models.base import JsonSchema, Message, Model
from orkeon.runtime.models.structured import ask_json
from orkeon.runtime.prompts import prompt

Fields = Mapping[str, JsonSchema | None]


def fill_in(model: Model, name: str, fields: Fields, shown: str) -> dict[str, Any]:
    """A field that is None is not asked, and with none left the model is not called."""
    asked = {key: schema for key, schema in fields.items() if schema}
    if not asked:
        return {}
    messages = (Message("system", prompt(__package__, name)), Message("user", shown))
    return dict(ask_json(model, messages, record(**asked), 1024))
