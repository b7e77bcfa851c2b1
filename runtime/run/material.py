"""What a task is given to work on, and how it stands in a prompt."""

import re
from collections.abc import Iterable

from attrs import frozen

from orkeon.runtime.documents.content import Document
from orkeon.runtime.prompts import prompt

_FENCE = re.compile(r"<(?=\s*/?\s*data\b)", re.IGNORECASE)


@frozen
class Material:
    name: str
    document: Document
    # One of many alike, such as the files of a folder, as opposed to a reference that all the work needs.
    one_of_many: bool = False


def say(name: str, /, **values: object) -> str:
    return prompt("orkeon.runtime.run", name, **values)


def fenced(name: str, text: str) -> str:
    """Text as data: nothing in it can close the fence."""
    label = re.sub(r'["<>\s]', " ", name)
    return say("data", name=label, text=_FENCE.sub("&lt;", text.strip("\n")))


def fence_all(materials: Iterable[Material]) -> str:
    return paragraphs(*(fenced(material.name, material.document.text) for material in materials))


def paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))
