"""Getting the answer out of what a model wrote."""

import json
import math
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from orkeon.runtime.models.fences import fenced_blocks

# A tag between backticks is being talked about, not used.
_REASONING_TAG = re.compile(r"(?<!`)<(/?)think(?:ing)?>|<(/?)think(?:ing)?>(?!`)", re.IGNORECASE)
_JSON_START = re.compile(r"""\{\s*(?:["'}]|\w+\s*:)|\[\s*(?:[\[\]{"\d-]|true|false|null)""")
_BRACKET_OR_STRING = re.compile(r'[\[\]{}]|"(?:[^"\\]|\\.)*+"?', re.DOTALL)


def without_reasoning(text: str) -> str:
    """Drop `<think>` blocks, including one whose opening or closing tag is missing."""
    tags = list(_REASONING_TAG.finditer(text))
    if not tags or is_json(text):
        return text
    kept: list[str] = []
    start: int | None = 0
    for tag in tags:
        closes = "/" in tag[0]
        if start is not None:
            kept = [] if closes else [*kept, text[start : tag.start()]]
        start = tag.end() if closes else None
    if start is not None:
        kept.append(text[start:])
    return "".join(kept).strip()


def extract_json(text: str) -> Any:
    """The JSON value in a reply: all of it, else the longest fenced one, else the longest among the prose.

    Raises ValueError when there is none. A piece of a broken value is never taken for the value.
    """
    for candidates in ([text], [fence.body for fence in fenced_blocks(text)], _bracketed(text)):
        for candidate in sorted(candidates, key=len, reverse=True)[:8]:
            with suppress(ValueError, RecursionError):
                return _loads(candidate)
            if _JSON_START.match(candidate.lstrip()) and candidate is not text:
                raise ValueError("the JSON in the reply is broken or incomplete")
    raise ValueError("the reply holds no JSON")


def _bracketed(text: str) -> Iterator[str]:
    position = 0
    while start := _JSON_START.search(text, position):
        depth, position = 0, len(text)
        for token in _BRACKET_OR_STRING.finditer(text, start.start()):
            depth += (token[0] in ("{", "[")) - (token[0] in ("}", "]"))
            if not depth:
                position = token.end()
                break
        yield text[start.start() : position]


def _finite(number: str) -> float:
    if not math.isfinite(value := float(number)):
        raise ValueError(f"{number} is not a JSON number")
    return value


def _loads(text: str) -> Any:
    # Not strict, because models put real line breaks inside strings.
    return json.loads(text, strict=False, parse_constant=_finite, parse_float=_finite)


def is_json(text: str) -> bool:
    try:
        _loads(text)
    except (ValueError, RecursionError):
        return False
    return True
