"""Asking a model for JSON that is known to fit a schema, whether or not its server enforces one."""

import json
from collections.abc import Iterable
from itertools import islice
from typing import Any

from attrs import evolve

from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.texts import Wording
from orkeon.runtime.models.base import BadReply, JsonSchema, Message, Model, Reply, Request
from orkeon.runtime.models.replies import extract_json
from orkeon.runtime.prompts import prompt

REPAIRS = 2


def ask_json(
    model: Model,
    messages: Iterable[Message],
    schema: JsonSchema,
    max_tokens: int = 512,
    temperature: float = 0.0,
    repairs: int = REPAIRS,
) -> Any:
    question = tuple(messages)
    repair: tuple[Message, ...] = ()
    for _ in range(1 + repairs):
        reply = model.complete(Request(question + repair, schema, (), max_tokens, temperature))
        value, faults = _read(reply, schema)
        if not faults:
            return value
        if reply.cut:
            max_tokens *= 2
        advice = prompt(__package__, "repair", faults=faults, schema=json.dumps(schema, ensure_ascii=False))
        repair = (Message("assistant", reply.text[:2000].strip() or "(nothing)"), Message("user", advice))
    raise BadReply(Wording("models.no_json", name=model.info.name, count=1 + repairs, faults=faults))


def with_schema_in_prompt(request: Request) -> Request:
    """For a model that will not be held to the schema, and so has to be told."""
    shown = json.dumps(request.schema, ensure_ascii=False)
    *earlier, last = request.messages
    if request.schema is None or shown in last.text:
        return request
    demand = prompt(__package__, "schema", schema=shown)
    if last.role != "user":
        return evolve(request, messages=(*request.messages, Message("user", demand)))
    return evolve(request, messages=(*earlier, evolve(last, text=f"{last.text}\n\n{demand}")))


def schema_faults(value: Any, schema: JsonSchema) -> list[str]:
    """The first few ways in which a value misses a schema."""
    from jsonschema import Draft202012Validator
    from referencing import Registry
    from referencing.exceptions import Unresolvable

    # With a registry of its own, the validator never fetches a `$ref` from the network.
    validator = Draft202012Validator(schema, registry=Registry())
    try:
        errors = list(islice(validator.iter_errors(value), 5))
    except Unresolvable as error:
        raise OrkeonError("SCHEMA-INVALID", Wording("models.outside_reference", name=error.ref)) from None
    except RecursionError:
        return ["the JSON is nested too deeply"]
    return [f"{error.json_path}: {_fault(error)}" for error in errors]


def _fault(error: Any) -> str:
    if error.validator == "maxLength":
        return (
            f"the text has {len(error.instance)} characters, and at most {error.validator_value} are allowed"
        )
    message: str = error.message
    return message if len(message) <= 240 else f"{message[:80]} … {message[-150:]}"


def _read(reply: Reply, schema: JsonSchema) -> tuple[Any, str]:
    try:
        value = extract_json(reply.text)
    except ValueError as error:
        return None, "the reply was cut at its length limit" if reply.cut else str(error)
    return value, "; ".join(schema_faults(value, schema))
