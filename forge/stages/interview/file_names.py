"""The file names that a text spells out."""

import re
from pathlib import PurePosixPath

from orkeon.forge.survey import DOCUMENTS, Survey, short
from orkeon.grammar.frozen import frozen
from orkeon.grammar.paths import WORKSPACE
from orkeon.grammar.references import urls
from orkeon.grammar.words import folded
from orkeon.rules.catalogue import suffix

_NAME = re.compile(r"(?<![\w./\\~*@-])[\w./\\~*-]{1,255}\.\w{2,4}\b")


@frozen
class Named:
    # Virtual paths, in the order of the text.
    found: tuple[str, ...]
    # Names of documents that the folder does not have: mistakes, or the name of the result.
    absent: tuple[str, ...]
    # The text with neither, folded.
    rest: str


def spelt_names(text: str) -> list[str]:
    for url in urls(text):
        text = text.replace(url, " ")
    return [name for name in _NAME.findall(text) if suffix(name) in DOCUMENTS]


def base_name(path: str) -> str:
    return PurePosixPath(path.replace("\\", "/")).name


def named_in(text: str, survey: Survey) -> Named:
    """The longest name wins, so "2025 invoices.csv" does not name invoices.csv too."""
    said = rest = folded(text)
    for url in urls(rest):
        rest = rest.replace(url, " " * len(url))
    found: dict[str, int] = {}
    spellings = ((folded(name), path) for path in survey.files for name in {short(path), base_name(path)})
    present = [(name, path) for name, path in spellings if "." in name and name in said]
    for name, path in sorted(present, key=lambda pair: (-len(pair[0]), pair[1].count("/"))):
        pattern = re.compile(rf"(?<![\w.*-]){re.escape(name)}(?![\w-])")
        if match := pattern.search(rest):
            found.setdefault(path, match.start())
            rest = pattern.sub(" " * len(name), rest)
    absent = []
    for name in spelt_names(text):
        if folded(name) not in rest:
            continue
        # A pattern, or a file past the end of a very long listing.
        path = f"{WORKSPACE}/{short(name)}"
        if survey.within(path) if "*" in name else survey.mounts.exists(path):
            found.setdefault(path, rest.index(folded(name)))
        else:
            absent.append(base_name(name))
        rest = rest.replace(folded(name), " " * len(name))
    return Named(tuple(sorted(found, key=found.__getitem__)), tuple(absent), rest)
