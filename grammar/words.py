"""Words as people type them, in one form whatever their case and accents."""

import re
import unicodedata

_PLAIN = str.maketrans({"’": "'", "œ": "oe", "æ": "ae"})
_STEM_LENGTH = 6


def folded(text: str) -> str:
    """Without case or accents."""
    if text.isascii():
        return text.lower()
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold())).translate(_PLAIN)


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", folded(text))


def stem(word: str) -> str:
    """A folded word, cut so that its plural and its feminine read the same."""
    return word if len(word) <= 3 or word.isdigit() else word.rstrip("sxe")[:_STEM_LENGTH]


def identifier(heading: str) -> str:
    """A heading or a file's stem as SQL spells it: "Invoice No" is `invoice_no`."""
    name = "_".join(words(heading)) or "column"
    return f"n_{name}" if name[0].isdigit() else name
