"""What the product says to people: one catalogue for each language, with a file for each topic.

An entry is a text, or a table of `one` and `other` forms that follows the value `count`. A fault's entry may
be a table of parts, each of which is such a text:

    cause      what is wrong
    way_out    what anyone can do about it
    terminal   the way out as a terminal gives it instead, with commands, flags and variables
    page       the cause as a page gives it instead, if `cause` names such things
"""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

LANGUAGES = ("en", "fr")
_JOINED = "joined"


class Wording(str):
    """A text that remembers its key and values, so that whoever shows it can choose the language.

    It reads as English until it is `translated`. A value may be another wording. Any operation on it, such
    as an f-string, gives a plain text, which stays in the language that it was in.
    """

    key: str
    values: dict[str, Any]

    def __new__(cls, key: str, /, **values: object) -> "Wording":
        kept = {name: _storable(value) for name, value in values.items()}
        return _worded(_whole("en", key, kept), key, kept)

    def __reduce__(self) -> tuple[object, ...]:
        return _worded, (self[:], self.key, self.values)


def joined(parts: Iterable[str], separator: str = "; ") -> Wording:
    return Wording(_JOINED, parts=list(parts), separator=separator)


def listed(names: Iterable[str]) -> str:
    return ", ".join(names) or Wording("errors.none")


def say(language: str, key: str, /, **values: object) -> str:
    """The text `topic.name`, filled in."""
    return _whole(language, key, values)


def translated(text: str, language: str) -> str:
    """A wording in that language, which is still a wording. A plain text stays as it is."""
    if not isinstance(text, Wording):
        return text
    return _worded(_whole(language, text.key, text.values), text.key, text.values)


def cause_and_way_out(text: str, language: str) -> tuple[str, str]:
    """For a reader with no terminal. A wording with no way out of its own has those of its values."""
    if not isinstance(text, Wording):
        return text, ""
    inner_ways: dict[str, None] = {}

    def cause_of(value: Any) -> Any:
        cause, way_out = cause_and_way_out(value, language)
        if way_out:
            inner_ways[way_out] = None
        return cause

    parts: Mapping[str, Any] = {}
    if text.key == _JOINED:
        cause = _join(language, map(cause_of, text.values["parts"]), text.values["separator"])
    else:
        parts = _parts(language, text.key)
        causes = {name: cause_of(value) for name, value in text.values.items()}
        cause = _filled(language, parts.get("page", parts["cause"]), causes)
    if "way_out" in parts:
        return cause, _filled(language, parts["way_out"], text.values)
    return cause, _join(language, inner_ways)


def wording_to_json(text: str) -> dict[str, Any] | None:
    """What is stored or sent beside a text. A plain text has none."""
    if not isinstance(text, Wording):
        return None
    return {"key": text.key, "values": {name: _to_json(value) for name, value in text.values.items()}}


def wording_from_json(text: str, data: Any) -> str:
    """The text with its wording back. It stays plain if it had none, or one that this version lacks."""
    if data is None:
        return text
    try:
        wording = _from_json(data)
        return _worded(text, wording.key, wording.values)
    except (LookupError, TypeError, ValueError, AttributeError, OSError):
        return text


@cache
def texts(language: str, topic: str) -> dict[str, Any]:
    import pkgutil
    import tomllib

    return tomllib.loads((pkgutil.get_data(__name__, f"{language}/{topic}.toml") or b"").decode())


def _worded(text: str, key: str, values: dict[str, Any]) -> Wording:
    wording = str.__new__(Wording, text)
    wording.key, wording.values = key, values
    return wording


def _whole(language: str, key: str, values: Mapping[str, Any]) -> str:
    if key == _JOINED:
        return _join(language, (translated(part, language) for part in values["parts"]), values["separator"])
    parts = _parts(language, key)
    cause = _filled(language, parts["cause"], values)
    way_out = parts.get("terminal", parts.get("way_out"))
    return _join(language, (cause, _filled(language, way_out, values))) if way_out else cause


def _parts(language: str, key: str) -> Mapping[str, Any]:
    topic, _, name = key.partition(".")
    if not topic.isidentifier():
        raise KeyError(key)
    entry = texts(language if language in LANGUAGES else "en", topic)[name]
    return entry if isinstance(entry, dict) and "cause" in entry else {"cause": entry}


def _filled(language: str, form: Any, values: Mapping[str, Any]) -> str:
    if isinstance(form, dict):
        is_singular = values["count"] == 1 or (values["count"] == 0 and language == "fr")
        form = form["one" if is_singular else "other"]
    return str(form).format(**{name: _shown(value, language) for name, value in values.items()})


def _shown(value: Any, language: str) -> object:
    if language == "fr" and type(value) in (int, float):
        return _FrenchNumber(value)
    return translated(value, language)


class _FrenchNumber:
    """`{size:,}` and `{seconds:g}` take French marks."""

    def __init__(self, number: float) -> None:
        self._number = number

    def __format__(self, spec: str) -> str:
        text = format(self._number, spec)
        return text.replace(",", "\u202f").replace(".", ",") if spec else text


def _join(language: str, parts: Iterable[str], separator: str = "; ") -> str:
    separator = translated(separator, language)
    if language == "fr" and separator in ("; ", ": "):
        separator = f" {separator}"
    return separator.join(parts)


def _storable(value: object) -> object:
    if isinstance(value, list | tuple):
        return [_storable(item) for item in value]
    return value if isinstance(value, str | int | float) else str(value)


def _to_json(value: Any) -> Any:
    return [_to_json(item) for item in value] if isinstance(value, list) else wording_to_json(value) or value


def _from_json(data: Any) -> Any:
    if isinstance(data, dict):
        return Wording(data["key"], **{name: _from_json(value) for name, value in data["values"].items()})
    return [_from_json(item) for item in data] if isinstance(data, list) else data
