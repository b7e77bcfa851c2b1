"""Prompts are text files beside the code that uses them."""

from functools import cache
from importlib import resources
from string import Template


@cache
def _template(package: str, name: str) -> Template:
    file = resources.files(package) / "prompts" / f"{name}.txt"
    return Template(file.read_text(encoding="utf-8").rstrip("\n"))


def prompt(package: str, name: str, /, **values: object) -> str:
    """Fill `<package>/prompts/<name>.txt`. A `$` inside a value stays as it is."""
    return _template(package, name).substitute(values)
