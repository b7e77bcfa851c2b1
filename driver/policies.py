"""A team's own rules, read from a folder."""

from pathlib import Path

from orkeon.driver.sources import read_text
from orkeon.grammar.errors import OrkeonError
from orkeon.rules.examples import check_examples
from orkeon.rules.rulebook import Rulebook, builtin, extend


def read_rules(folder: Path | None) -> Rulebook:
    """The built-in rules and those of every .toml file beneath `folder`, whose examples must hold."""
    if folder is None:
        return builtin()
    paths = sorted(Path(folder).rglob("*.toml"))
    if not paths:
        message = (
            f"{folder} is not a folder that holds .toml files; `orkeon explain rules` shows how to write one"
        )
        raise OrkeonError("FORGE-RULES-INVALID", message)
    book = extend(builtin(), {path.as_posix(): read_text(path) for path in paths})
    for code, rule in book.rules.items():
        if code not in builtin().rules:
            check_examples(rule, book)
    return book
