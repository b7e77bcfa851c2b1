"""Words as people type them, in one form whatever their case and accents."""

import re
import unicodedata

_PLAIN = str.maketrans({"’": "'", "œ": "oe", "æ": "ae"})
_ROOT_LENGTH = 6


def folded(text: str) -> str:
    """Without case or accents."""
    if text.isascii():
        return text.lower()
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold())).translate(_PLAIN)


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", folded(text))


def stem(word: str) -> str:
    """A folded word without the ending of an English or French plural or feminine."""
    if len(word) > 3 and word[-1] in "sx" and word[-2] != "s" and word != "ones":
        word = word[:-1]
    while len(word) > 4 and word[-1] in "eyi":
        word = word[:-1]
    return word


def root(word: str) -> str:
    """Shorter than its stem, so that "delivered" and "deliveries" read the same."""
    return word if word.isdigit() else stem(re.sub(r"(?<=\w{4})(?:ed|ing)$", "", word))[:_ROOT_LENGTH]


def identifier(heading: str) -> str:
    """A heading or a file's stem as SQL spells it: "Invoice No" is `invoice_no`."""
    name = "_".join(words(heading)) or "column"
    return f"n_{name}" if name[0].isdigit() else name
