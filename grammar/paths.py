"""Virtual paths, and how a text refers to them, to URLs and to placeholders."""

import re
from collections.abc import Mapping
from fnmatch import fnmatchcase

WORKSPACE = "/workspace"
OUTPUT = "/output"
SCRATCH = "/forge"
CREW = "/crew"
UNPRINTABLE = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")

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


def is_virtual(source: str) -> bool:
    """As opposed to a URL, a mailbox or a database."""
    return source.startswith("/")


def root_of(path: str) -> str:
    return "/" + path.lstrip("/").partition("/")[0]


def searched_folder(path: str) -> str:
    """For a pattern such as `/workspace/in/*.pdf`, the folder that it searches. Otherwise the path."""
    return path.partition("*")[0].rpartition("/")[0] if "*" in path else path


def is_under(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def within(file: str, name: str) -> bool:
    """Whether `name` stands for `file`: as itself, as a folder that holds it, or as a pattern."""
    if file == name or not is_virtual(name):
        return file == name
    if "*" in name:
        return fnmatchcase(file.casefold(), name.casefold().replace("**/", "*"))
    return is_under(file, name)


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
