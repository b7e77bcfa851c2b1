"""Checking many programs at once, as `orkeon check` does."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from orkeon.driver.loading import Loaded, link
from orkeon.driver.policies import read_rules
from orkeon.driver.sources import discover
from orkeon.driver.targets import Source, read_source
from orkeon.grammar.diagnostics import Diagnostic
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.frontend import Parsed
from orkeon.grammar.ir import Program, Span


def check_all(*paths: Path, sandbox: bool = False, rules: Path | None = None) -> list[Loaded]:
    """Every program at or beneath the paths. One that cannot be read is a diagnostic, and stops no other."""
    book = read_rules(rules)
    found = {os.path.realpath(source): source for path in paths for source in discover(Path(path))}
    sources = {tuple(source.texts) or source.path: source for source in map(_read, found.values())}
    groups: dict[Path | None, list[Source]] = {}
    for source in sources.values():
        groups.setdefault(None if len(paths) == len(sources) == 2 else source.path.parent, []).append(source)
    return [
        link(parts, sandbox=sandbox, rules=book) for group in groups.values() for parts in _programs(group)
    ]


def _read(path: Path) -> Source:
    try:
        return read_source(path)
    except OrkeonError as error:
        fault = Diagnostic(error.code, "error", error.message, Span(path.as_posix()))
        return Source(path, Parsed(Program(), (fault,)), {})


def _programs(neighbours: Sequence[Source]) -> Iterator[list[Source]]:
    """The one brief that has no crew goes with the one crew that has no brief."""
    briefs = [source for source in neighbours if source.parsed.program.brief and not source.has_crew]
    crews = [source for source in neighbours if source.has_crew and not source.parsed.program.brief]
    pair = briefs + crews if len(briefs) == len(crews) == 1 else []
    if pair:
        yield pair
    yield from ([source] for source in neighbours if all(source is not paired for paired in pair))
