"""Versioned JSON. An attrs class is the whole description of a stored file.

Keys are its fields in camelCase, or their metadata's `key`, and a field at its default is left out. A class
that has a field `extra` keeps there the keys that it does not know, and writes them back.
"""

import json
from collections.abc import Mapping
from datetime import date, datetime
from decimal import Decimal
from enum import Enum
from functools import cache
from pathlib import PurePath
from types import NoneType, UnionType
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar, Union, get_args, get_origin

from attrs import NOTHING, Attribute, fields, has, resolve_types

from orkeon.grammar.errors import Exit, OrkeonError
from orkeon.grammar.frozen import frozen
from orkeon.grammar.ir import Brief
from orkeon.grammar.json.casing import camel
from orkeon.grammar.json.migrations import BARE_LISTS, Json, upgraded, version_of
from orkeon.grammar.json.writer import brief_to_json
from orkeon.grammar.names import fold, quoted
from orkeon.grammar.texts import Wording

if TYPE_CHECKING:
    from cattrs import Converter

Value = TypeVar("Value")

# As a field's metadata: it is written even at its default.
ALWAYS = {"always": True}
_TYPES = {str: "string", bool: "boolean", int: "integer", float: "number", NoneType: "null"}
_AS_TEXT = (date, Decimal, PurePath)


@frozen
class Format(Generic[Value]):
    # What messages call the file, and its key in `migrations.py`.
    name: str
    kind: type[Value]
    # The failure for a damaged file, and the key of the text that says what to do about it.
    code: str
    way_out: str = "stored.restore"
    status: Exit = Exit.REFUSED
    newer_code: str = "FORGE-FORMAT-NEWER"

    @property
    def version(self) -> int:
        return version_of(self.name)

    @property
    def schema(self) -> Json:
        kind: Any = self.kind
        return schema_of(kind)

    def write(self, value: Value) -> str:
        return json.dumps(self.dump(value), ensure_ascii=False, indent=2) + "\n"

    def dump(self, value: Value) -> Json:
        return self.stamped(to_data(value))

    def stamped(self, data: Mapping[str, Any]) -> Json:
        return {"v": self.version, **data}

    def read(self, text: str, file: str) -> Value:
        return self.load(self.parse(text, file), file)

    def parse(self, text: str, file: str) -> Json:
        """The data, brought up to this version, and not yet validated."""
        try:
            data = json.loads(text)
        except (ValueError, RecursionError):
            # Only a file edited by hand needs the parser that allows comments.
            from orkeon.grammar.json.reader import read_data

            data = read_data(text)
        if not isinstance(data, dict):
            raise self.damaged(file, Wording("stored.not_an_object"))
        known: dict[str, str] = {fold(key): key for key in ("v", *self.schema["properties"])}
        return self.migrated({known.get(fold(key)) or key: value for key, value in data.items()}, file)

    def migrated(self, data: Any, file: str) -> Json:
        if isinstance(data, list) and self.name in BARE_LISTS:
            data = {BARE_LISTS[self.name]: data}
        version = data.get("v", 1)
        if type(version) is not int or version < 1:
            raise self.damaged(file, Wording("stored.bad_version"))
        if version > self.version:
            raise OrkeonError(self.newer_code, Wording("stored.newer", file=file, version=version))
        try:
            return upgraded(self.name, data, version) | {"v": self.version}
        except (LookupError, TypeError, ValueError, AttributeError):
            raise self.damaged(file, Wording("stored.wrong_form", version=version)) from None

    def load(self, data: Json, file: str) -> Value:
        from cattrs import BaseValidationError, transform_error
        from jsonschema import Draft202012Validator
        from jsonschema.exceptions import best_match

        data = {key: value for key, value in self.migrated(data, file).items() if key != "v"}
        if error := best_match(Draft202012Validator(self.schema).iter_errors(data)):
            place = quoted(".".join(map(str, error.absolute_path)))
            fault = (
                error.message if error.validator == "required" else Wording("stored.wrong_value", place=place)
            )
            raise self.damaged(file, fault)
        try:
            return _converter().structure(data, self.kind)
        except BaseValidationError as invalid:
            raise self.damaged(file, transform_error(invalid)[0]) from None

    def damaged(self, file: str, fault: str) -> OrkeonError:
        return OrkeonError(
            self.code,
            Wording(self.way_out, damage=Wording("stored.damaged", file=file, name=self.name, cause=fault)),
            self.status,
        )


def to_data(value: object) -> Any:
    """Any value of a stored class as JSON data, with no version."""
    return _converter().unstructure(value)


@cache
def schema_of(kind: Any) -> Json:
    """The JSON Schema of a type. It is checked first, since cattrs would make "None" of null."""
    origin, arguments = get_origin(kind) or kind, get_args(kind)
    if origin in _TYPES:
        return {"type": _TYPES[origin]}
    if origin in (Union, UnionType):
        return {"anyOf": [schema_of(option) for option in arguments]}
    if origin is Literal:
        return {"enum": list(arguments)}
    if origin in (Any, object, Brief) or not isinstance(origin, type):
        return {}
    if issubclass(origin, Enum):
        return {"enum": [member.value for member in origin]}
    if issubclass(origin, _AS_TEXT):
        return {"type": "string"}
    if has(origin):
        stored = _stored_fields(origin)
        return {
            "type": "object",
            # As in the original Orkeon's files, null stands for a key that is absent.
            "properties": {
                _key(item): schema_of(item.type if item.default is NOTHING else item.type | None)
                for item in stored
            },
            "required": [_key(item) for item in stored if item.default is NOTHING],
        }
    if issubclass(origin, Mapping):
        return {"type": "object", "additionalProperties": schema_of(arguments[1]) if arguments else {}}
    if origin is tuple and arguments and arguments[-1] is not ...:
        return {"type": "array", "prefixItems": list(map(schema_of, arguments)), "minItems": len(arguments)}
    return {"type": "array", "items": schema_of(arguments[0]) if arguments else {}}


def _stored_fields(kind: Any) -> list[Any]:
    return [item for item in fields(resolve_types(kind)) if _is_stored(item)]


def _key(item: "Attribute[Any]") -> str:
    return str(item.metadata.get("key", camel(item.name)))


def _is_stored(item: "Attribute[Any]") -> bool:
    return item.init and item.name not in ("extra", "spans")


@cache
def _converter() -> "Converter":
    from cattrs.preconf.json import make_converter

    converter: Converter = make_converter(unstruct_collection_overrides={tuple: list})
    converter.register_unstructure_hook(Decimal, str)
    converter.register_structure_hook(Decimal, lambda text, _: Decimal(text))
    converter.register_unstructure_hook(datetime, lambda time: time.isoformat().replace("+00:00", "Z"))
    converter.register_unstructure_hook_factory(has, lambda kind: _writer(kind, converter))
    converter.register_unstructure_hook(Brief, brief_to_json)
    converter.register_structure_hook_factory(has, lambda kind: _reader(kind, converter))
    converter.register_structure_hook(Brief, _brief)
    return converter


def _brief(data: Json, _: object) -> Brief:
    from orkeon.grammar.json.reader import read_json

    if brief := read_json(json.dumps(data), "brief", stored=True).program.brief:
        return brief
    raise ValueError


def _overrides(kind: type) -> dict[str, Any]:
    from cattrs.gen import override

    return {
        item.name: override(
            rename=_key(item), omit=not _is_stored(item), omit_if_default="always" not in item.metadata
        )
        for item in fields(kind)
    }


def _writer(kind: type, converter: "Converter") -> Any:
    from cattrs.gen import make_dict_unstructure_fn

    write: Any = make_dict_unstructure_fn(resolve_types(kind), converter, **_overrides(kind))
    keys = [_key(item) for item in _stored_fields(kind)]

    def in_order(value: Any) -> Json:
        data = write(value)
        return {**{key: data[key] for key in keys if key in data}, **getattr(value, "extra", {})}

    return in_order


def _reader(kind: type, converter: "Converter") -> Any:
    from attrs import evolve
    from cattrs.gen import make_dict_structure_fn

    build: Any = make_dict_structure_fn(resolve_types(kind), converter, **_overrides(kind))
    known = schema_of(kind)

    def read(data: Json, _: object) -> object:
        given = {key: value for key, value in data.items() if value is not None or key in known["required"]}
        value = build(given, kind)
        extra = {key: item for key, item in data.items() if key not in known["properties"]}
        return evolve(value, extra=extra) if extra and hasattr(fields(kind), "extra") else value

    return read
