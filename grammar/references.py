"""What a text refers to: virtual paths, URLs and placeholders."""

import re
from collections.abc import Mapping

_URL = re.compile(r"\bhttps?://[^\s<>\"`«»“”]+", re.IGNORECASE)
_PATH = re.compile(
    r"""  "(/[^\W\d][^"\n]*)"  |  `(/[^\W\d][^`\n]*)`  |  \*\*(/[^\W\d][^*\n]*)\*\*
        | (?<![^\s(\[=,;:'"`«“‘’])  (/[^\W\d][^\s"`<>|,;«»“”]*)
    """,
    re.VERBOSE,
)
_PLACEHOLDER = re.compile(r"\{([^\W\d][\w-]*)\}")
_BRACED = re.compile(r"\{([^{}]+)\}")
_OPENERS = {")": "(", "]": "[", "}": "{"}


def virtual_paths(text: str) -> tuple[str, ...]:
    """Each path once, in order. One that holds spaces or commas stands between double quotes or backticks."""
    found = (
        match[1] or match[2] or match[3] or _unpunctuated(match[4])
        for match in _PATH.finditer(_URL.sub(" ", text))
    )
    return tuple(dict.fromkeys(path.rstrip("/") for path in found))


def urls(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(_unpunctuated(url) for url in _URL.findall(text)))


def placeholders(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(_PLACEHOLDER.findall(text)))


def fill(text: str, variables: Mapping[str, str]) -> str:
    """Replace `{name}` for the given names, in any case. Values are never searched for more."""
    values = {name.casefold(): value for name, value in variables.items()}
    return _BRACED.sub(lambda match: values.get(match[1].casefold(), match[0]), text)


def _unpunctuated(word: str) -> str:
    """Without the punctuation of the sentence around it; a bracket that the word itself opens stays."""
    unopened = "".join(
        closer for closer, opener in _OPENERS.items() if word.count(closer) > word.count(opener)
    )
    return re.sub(r"['’]s$", "", word.rstrip(".,;:!?'’…" + unopened))
