"""Virtual paths, by which a team names its files wherever they really are."""

import re
from fnmatch import fnmatchcase

WORKSPACE = "/workspace"
OUTPUT = "/output"
SCRATCH = "/forge"
CREW = "/crew"
UNPRINTABLE = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")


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
