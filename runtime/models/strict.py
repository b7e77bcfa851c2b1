"""Fitting a JSON Schema to the subset that a hosted service enforces."""

import json
from typing import Any

from orkeon.grammar.frozen import frozen
from orkeon.runtime.models.base import JsonSchema

_SHAPE = {"type", "enum", "const", "description", "title", "required", "additionalProperties", "$ref"}
_TYPED = {"type", "enum", "const", "anyOf", "$ref"}


class _Inexpressible(Exception):
    pass


@frozen
class Dialect:
    # The constraints that the service enforces. Others move to the description and are checked afterwards.
    constraints: frozenset[str]
    optional_properties: bool
    # A choice that holds one of these cannot be enforced.
    unquotable: str = ""

    def fit(self, schema: JsonSchema) -> dict[str, Any] | None:
        """A schema of the same shape that the service accepts, or None when there is none."""
        try:
            return self._fit(schema) if schema.get("type") == "object" else None
        except _Inexpressible:
            return None

    def _fit(self, schema: Any) -> dict[str, Any]:
        if not isinstance(schema, dict) or not schema.keys() & _TYPED:
            raise _Inexpressible
        fitted: dict[str, Any] = {}
        notes = []
        for keyword, value in schema.items():
            if keyword in ("properties", "$defs"):
                fitted[keyword] = {name: self._fit(part) for name, part in value.items()}
            elif keyword == "items":
                fitted[keyword] = self._fit(value)
            elif keyword == "anyOf":
                fitted[keyword] = [self._fit(part) for part in value]
            elif keyword in ("enum", "const") and self._unquotable(value):
                notes.append(f"{keyword}: {json.dumps(value, ensure_ascii=False)}")
            elif keyword in _SHAPE or keyword in self.constraints:
                fitted[keyword] = value
            elif keyword != "$schema":
                notes.append(f"{keyword}: {json.dumps(value, ensure_ascii=False)}")
        if notes:
            fitted["description"] = f"{schema.get('description', '')} ({', '.join(notes)})".lstrip()
        choices = [schema["const"]] if "const" in schema else schema.get("enum")
        if choices and all(isinstance(choice, str) for choice in choices):
            fitted.setdefault("type", "string")
        if not fitted.keys() & _TYPED:
            raise _Inexpressible
        kinds = schema.get("type", ())
        if "array" in kinds and "items" not in schema:
            raise _Inexpressible
        if "object" in kinds:
            self._close(fitted)
        return fitted

    def _unquotable(self, value: Any) -> bool:
        choices = value if isinstance(value, list) else [value]
        return any(
            mark in choice for choice in choices if isinstance(choice, str) for mark in self.unquotable
        )

    def _close(self, schema: dict[str, Any]) -> None:
        if "properties" not in schema or schema.setdefault("additionalProperties", False) is not False:
            raise _Inexpressible
        required, declared = set(schema.setdefault("required", [])), set(schema["properties"])
        # Making an optional property required would have the model invent its value.
        if required - declared or (declared - required and not self.optional_properties):
            raise _Inexpressible


OPENAI = Dialect(
    frozenset({"pattern", "minimum", "maximum", "multipleOf", "minItems", "maxItems"}),
    optional_properties=False,
    unquotable='"\\\n\r\t',
)
ANTHROPIC = Dialect(frozenset(), optional_properties=True)
# Servers that compile a grammar also bound strings, which keeps a small model from rambling.
COMPATIBLE = Dialect(OPENAI.constraints | {"minLength", "maxLength"}, optional_properties=False)
