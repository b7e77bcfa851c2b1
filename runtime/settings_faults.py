"""What is wrong in a settings file, by its schema. No message quotes a value, since it may be a secret."""

import json
from collections.abc import Iterator
from importlib import resources
from typing import Any

from jsonschema import Draft202012Validator, validators

from orkeon.grammar.texts import Wording, joined

# TOML tells 2.0 from 2, which JSON Schema does not.
_TYPES = Draft202012Validator.TYPE_CHECKER.redefine("integer", lambda _, value: type(value) is int)
_Validator: Any = validators.extend(Draft202012Validator, type_checker=_TYPES)  # type: ignore[no-untyped-call]


def settings_faults(data: dict[str, Any]) -> list[str]:
    schema = json.loads((resources.files(__package__) / "settings.schema.json").read_bytes())
    errors = _Validator(schema).iter_errors(data)
    faults = (fault for error in errors for fault in _worded(error))
    return list(dict.fromkeys(faults))


def _worded(error: Any) -> Iterator[str]:
    path = [part for part in error.absolute_path if isinstance(part, str)]
    table = f"[{'.'.join(path)}]"
    if error.validator == "additionalProperties":
        known = error.schema["properties"]
        for key in (key for key in error.instance if key not in known):
            if f"{key}_file" in known:
                yield Wording("settings.holds_secret", name=key, table=table)
            else:
                yield Wording("settings.unknown_key", name=key, place=_within(path), known=", ".join(known))
    elif error.validator == "required":
        yield from (
            Wording("settings.needs", table=table, name=key)
            for key in error.validator_value
            if key not in error.instance
        )
    elif error.validator in ("anyOf", "oneOf"):
        keys = (f"`{choice['required'][0]}`" for choice in error.validator_value)
        yield Wording("settings.needs_either", table=table, names=joined(keys, Wording("errors.or")))
    else:
        key = "settings.wrong_item" if isinstance(error.absolute_path[-1], int) else "settings.wrong_value"
        wanted = error.schema.get("description", "a table")
        yield Wording(key, name=path[-1], place=_within(path[:-1]), wanted=wanted)


def _within(path: list[str]) -> str:
    return Wording("settings.in_table", table=".".join(path)) if path else Wording("settings.at_top")
