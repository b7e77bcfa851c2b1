"""JSON, laid out one record a line and with numbers spelt as in the file."""

import json
from collections.abc import Iterator
from typing import Any

from orkeon.grammar.texts import Wording
from orkeon.runtime.data.limits import MAX_NESTING, Unreadable, require_cells, require_nesting
from orkeon.runtime.data.readers.decoding import decode
from orkeon.runtime.data.values import Document, Grid


class _Number(str):
    """Keeps 2.40 from becoming 2.4, and a long identifier from being rounded."""


def read(name: str, data: bytes) -> Document:
    value = parse(decode(data))
    return Document(layout(value), tuple(_tables(name, value)))


def parse(text: str) -> Any:
    try:
        return json.loads(text, parse_float=_Number, parse_int=_Number, parse_constant=_Number)
    except json.JSONDecodeError as error:
        raise Unreadable(
            Wording("refusals.not_json", cause=error.msg, line=error.lineno, column=error.colno)
        ) from None
    except RecursionError:
        raise Unreadable(Wording("refusals.too_deep", limit=MAX_NESTING)) from None


def layout(value: Any, depth: int = 0) -> str:
    require_nesting(depth)
    if isinstance(value, dict):
        brackets, children = "{}", list(value.values())
        items = [f"{layout(key)}: {layout(child, depth + 1)}" for key, child in value.items()]
    elif isinstance(value, list):
        brackets, children = "[]", value
        items = [layout(child, depth + 1) for child in value]
    else:
        return value if isinstance(value, _Number) else _whole(json.dumps(value, ensure_ascii=False))
    if not any(isinstance(child, dict | list) for child in children):
        return brackets[0] + ", ".join(items) + brackets[1]
    lines = ",\n".join(" " * (depth + 1) + item for item in items)
    return f"{brackets[0]}\n{lines}\n{' ' * depth}{brackets[1]}"


def _tables(name: str, value: Any) -> Iterator[Grid]:
    if isinstance(value, dict):
        for key, child in value.items():
            yield from _tables(key, child)
    elif isinstance(value, list) and value and all(isinstance(item, dict) for item in value):
        columns = tuple(dict.fromkeys(key for item in value for key in item))
        require_cells(len(columns) * len(value))
        rows = tuple(tuple(_cell(item.get(key)) for key in columns) for item in value)
        yield Grid(name, columns, rows, ".")


def _cell(value: Any) -> str:
    return "" if value is None else _whole(value) if isinstance(value, str) else layout(value)


def _whole(text: str) -> str:
    """JSON can spell half a surrogate pair, which no encoding can write."""
    return text.encode(errors="replace").decode()
