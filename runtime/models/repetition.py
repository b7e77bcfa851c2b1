"""Noticing that a small model has begun to write the same thing for ever.

A sampling penalty would do harm here: it also pushes against the names and figures that must be copied.
"""

import re

REPEATS = 3
SHORTEST_LOOP = 240
LONGEST_UNIT = 1200

_LIST_NUMBER = re.compile(r"^\s*\d+[.)] ", re.MULTILINE)


def is_looping(text: str, prompt: str) -> bool:
    """The text ends with one passage over and over, and the prompt holds no such run to copy."""
    text = _LIST_NUMBER.sub("", text[-2 * REPEATS * LONGEST_UNIT :])
    for unit in range(1, min(LONGEST_UNIT, len(text) // REPEATS) + 1):
        length = max(unit * REPEATS, SHORTEST_LOOP)
        if length <= len(text) and text[-length:-unit] == text[unit - length :]:
            return text[-length:] not in _LIST_NUMBER.sub("", prompt)
    return False
