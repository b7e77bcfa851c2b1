"""What a task is given to work on, and how it stands in a prompt."""

import re
from collections.abc import Iterable

from orkeon.grammar.frozen import frozen
from orkeon.runtime.data.values import Document
from orkeon.runtime.prompts import prompt


@frozen
class Material:
    name: str
    document: Document
    # One of many alike, such as the files of a folder, as opposed to a reference that all the work needs.
    one_of_many: bool = False


def say(name: str, /, **values: object) -> str:
    return prompt("orkeon.runtime.steps.task", name, **values)


def fenced(name: str, text: str) -> str:
    """Text as data, in more quotes than it holds itself. A small model would copy tags into its answer."""
    quotes = '"' * max([3, *(len(run) + 1 for run in re.findall('"{3,}', text))])
    label = " ".join(name.replace('"""', "").split())
    return say("data", name=label, quotes=quotes, text=text.strip("\n"))


def fence_all(materials: Iterable[Material]) -> str:
    return paragraphs(*(fenced(material.name, material.document.text) for material in materials))


def paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))
