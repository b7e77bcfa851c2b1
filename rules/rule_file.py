"""The form of a TOML file of rules, as a JSON Schema, and how a departure from it is worded."""

import tomllib
from typing import Any

from jsonschema import Draft202012Validator, ValidationError

from orkeon.grammar.names import nearest, quoted, suggestion
from orkeon.grammar.schemas import Schema
from orkeon.rules.query_language import QueryError

# `description` completes the sentence "`key` must be …".
_TEXT: Schema = {"type": "string", "description": "a text"}
_FILLED = _TEXT | {"minLength": 1, "description": "a text that is not empty"}
_TEXTS: Schema = {"type": ["string", "array"], "description": "a text or a list of texts"}
_TEXTS |= {"items": _TEXTS | {"type": "string"}}
_QUERIES = _TEXTS | {"minItems": 1}


def _table(required: Schema, **optional: Schema) -> Schema:
    return {
        "type": "object",
        "description": "a table",
        "properties": required | optional,
        "required": list(required),
        "additionalProperties": False,
    }


_RELATION = _table(
    {"name": _FILLED, "when": _QUERIES}, means=_TEXT, given={"type": "integer", "description": "a number"}
)
_RULE = _table(
    {
        "code": _TEXT | {"pattern": r"^[A-Za-z][\w.-]*$", "description": "letters, digits and hyphens"},
        "severity": {"enum": ["error", "warning"], "description": "`error` or `warning`"},
        "when": _QUERIES,
        "message": _FILLED,
    },
    **dict.fromkeys(("at", "help", "suggest", "title", "why", "bad", "good"), _TEXT),
)
_FILE = _table(
    {},
    lists={"type": "object", "additionalProperties": _TEXTS, "description": "written `[lists]`"},
    relation={"type": "array", "items": _RELATION, "description": "written `[[relation]]`"},
    rule={"type": "array", "items": _RULE, "description": "written `[[rule]]`"},
)


def read_tables(text: str) -> dict[str, Any]:
    tables = tomllib.loads(text)
    # A misspelt key comes before the required one that it leaves missing.
    errors = Draft202012Validator(_FILE).iter_errors(tables)
    if error := min(errors, key=lambda error: error.validator != "additionalProperties", default=None):
        path: list[object] = [*error.absolute_path, None, None]
        kind, number = path[:2]
        raise QueryError((f"{kind} {number + 1}: " if isinstance(number, int) else "") + _worded(error))
    return tables


def _worded(error: ValidationError) -> str:
    schema: Any = error.schema
    table: Any = error.instance
    if error.validator == "required":
        return f"it needs {', '.join(quoted(key) for key in schema['required'] if key not in table)}"
    if error.validator == "additionalProperties":
        key = next(key for key in table if key not in schema["properties"])
        if schema is _FILE and key in _RULE["properties"]:
            return f"unknown key {quoted(key)}; start each rule with a line `[[rule]]`"
        known = schema["properties"]
        return f"unknown key {quoted(key)}; {suggestion(nearest(key, known), known)}"
    key = next(part for part in reversed(error.absolute_path) if isinstance(part, str))
    return f"{quoted(key)} must be {schema['description']}"
