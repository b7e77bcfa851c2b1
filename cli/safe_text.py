"""Text from users and models, made safe for a terminal."""

import re

# Control characters other than newline and tab, and the marks that reorder text.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def inert(text: str) -> str:
    return _ACTIVE.sub("\ufffd", text.replace("\r\n", "\n"))
