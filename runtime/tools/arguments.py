"""A tool call's arguments, from the forms in which models send them to the declared one."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from orkeon.runtime.models.base import JsonSchema

# The original's tools disagree on what to call a file, and models mix the names up.
_PATH_NAMES = ("path", "file_path", "input")


class BadArguments(Exception):
    """What is wrong with a call, in a few words."""


def as_object(arguments: Mapping[str, Any] | str) -> dict[str, Any]:
    value: Any = arguments
    # Some servers encode the text twice.
    for _ in range(2):
        if isinstance(value, str):
            try:
                value = json.loads(value.strip() or "{}", strict=False)
            except (ValueError, RecursionError):
                raise BadArguments("the arguments are not valid JSON") from None
    if not isinstance(value, Mapping):
        raise BadArguments("the arguments must be one JSON object")
    return dict(value)


def conform(given: Mapping[str, Any], schema: JsonSchema) -> dict[str, Any]:
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match

    declared = schema["properties"]
    path_name = next((name for name in _PATH_NAMES if name in declared and name not in given), None)
    arguments = {}
    for key, value in given.items():
        name = path_name if path_name and key in _PATH_NAMES else key
        # Strict modes make a model fill in every parameter, so an empty one means "left out".
        if value is None or (value == "" and name not in schema["required"]):
            continue
        if name not in declared:
            raise BadArguments(f"there is no parameter {key[:40]!r}, only {', '.join(declared)}")
        arguments[name] = _coerced(value, declared[name])
    if fault := best_match(Draft202012Validator(schema).iter_errors(arguments)):
        place = f"{fault.path[0]}: " if fault.path else ""
        raise BadArguments(place + fault.message[-120:])
    return arguments


def _coerced(value: Any, schema: JsonSchema) -> Any:
    """The value in its declared type, where only one reading is possible."""
    kind = schema.get("type")
    if isinstance(value, str) and kind in ("integer", "boolean", "array", "object"):
        with suppress(ValueError, RecursionError):
            value = json.loads(value.lower() if kind == "boolean" else value)
    if kind == "integer" and isinstance(value, float) and value.is_integer():
        return int(value)
    if kind == "array":
        return [_coerced(item, schema["items"]) for item in (value if isinstance(value, list) else [value])]
    if kind == "object" and isinstance(value, dict):
        fields, other = schema.get("properties", {}), schema.get("additionalProperties", {})
        return {
            key: _coerced(item, fields.get(key, other)) for key, item in value.items() if item is not None
        }
    if kind == "string" and not isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, str):
        chosen = (choice for choice in schema.get("enum", ()) if choice.lower() == value.lower())
        return next(chosen, re.sub("[\ud800-\udfff]", "\ufffd", value))
    return value
