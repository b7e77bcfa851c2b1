"""How many tokens a text takes, with no tokenizer."""

import re

_TOKEN = re.compile(r"[A-Za-z]{1,6}|\n|\s{2,8}|\S")


def estimate_tokens(text: str) -> int:
    """Errs on the high side. Digits and marks count one each, as they do for small models."""
    return sum(1 for _ in _TOKEN.finditer(text))
