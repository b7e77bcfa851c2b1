"""From a criterion's own words to checks, with no model."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from attrs import evolve

from orkeon.grammar.checks.syntax import CheckError, format_check, parse_check
from orkeon.grammar.checks.tree import Check, Covers, Labels, Rows, all_of, conjuncts
from orkeon.grammar.ir import Criterion
from orkeon.grammar.phrases.parser import LANGUAGES, Parser
from orkeon.grammar.phrases.row_statements import row_checks
from orkeon.grammar.phrases.tagging import Literal, Shape
from orkeon.grammar.phrases.tokens import tokenize
from orkeon.grammar.phrases.vocabulary import title_of

# A longer statement is left to the judge. These also bound the parser's depth and time.
MAX_CHARACTERS = 1000
MAX_TOKENS = 64
_JOINT = re.compile(r"[;.] |,? (?:and|but|et|mais) |, ")


def with_checks(
    criterion: Criterion, tables: Sequence[Shape] = (), literals: Sequence[Literal] = ()
) -> Criterion:
    """Unchanged if it has checks already, or if nothing in its statement is understood."""
    if criterion.checks:
        return criterion
    statement = criterion.statement
    checks, partial = _understand(statement)
    is_open = (partial or not checks) and len(statement) <= MAX_CHARACTERS
    if tables and is_open and (on_rows := _with_tables(statement, tables, literals)):
        checks, partial = _sources(on_rows), False
    return evolve(criterion, checks=checks, partial=partial) if checks else criterion


def _with_tables(statement: str, tables: Sequence[Shape], literals: Sequence[Literal]) -> list[Check]:
    """The whole statement, or two that could each stand alone."""

    def part(start: int, end: int) -> list[Check]:
        checks, partial = _understand(statement[start:end])
        if checks and not partial:
            return list(map(parse_check, checks))
        own = [
            evolve(x, start=x.start - start, end=x.end - start) for x in literals if start <= x.start < end
        ]
        return _on_rows(statement[start:end], tables, own)

    if len(tokenize(statement)) > MAX_TOKENS:
        return []
    if whole := part(0, len(statement)):
        return whole
    for joint in _JOINT.finditer(statement):
        first, second = part(0, joint.start()), part(joint.end(), len(statement))
        # In `No paid invoices and overdue ones listed`, the denial may reach past the joint.
        denies = joint[0][0] not in ";." and any(isinstance(c, Rows) and c.rule == "no rows" for c in first)
        if first and second and not (denies and any(isinstance(check, Rows | Covers) for check in second)):
            return first + second
    return []


def _on_rows(statement: str, tables: Sequence[Shape], literals: Sequence[Literal]) -> list[Check]:
    """On the table that fits best. A sole file goes unnamed, since tomorrow's may have another name."""
    found = [(*meaning, table) for table in tables if (meaning := row_checks(statement, literals, table))]
    best = [(checks, table) for rank, checks, table in found if rank == min(rank for rank, _, _ in found)]
    if len({checks for checks, _ in best}) != 1:
        return []
    checks, table = best[0]
    if len(best) == len(tables) or (best[1:] and all(not isinstance(c, Rows) or c.columns for c in checks)):
        return list(checks)
    is_alone_in_file = sum(other.file == table.file for other in tables) == 1
    # With several sheets, only a column can say which one is meant.
    if best[1:] or not is_alone_in_file:
        key = next((title_of(column) for column in table.columns if (column.name,) == table.key), "")
        if best[1:] or (not key and any(isinstance(c, Rows) and not c.columns for c in checks)):
            return []
        checks = tuple(evolve(c, column=key) if isinstance(c, Rows) and not c.columns else c for c in checks)
    return [evolve(check, file=table.file) if isinstance(check, Rows | Covers) else check for check in checks]


@lru_cache(maxsize=1024)
def _understand(statement: str) -> tuple[tuple[str, ...], bool]:
    if len(statement) > MAX_CHARACTERS or len(tokens := tokenize(statement)) > MAX_TOKENS:
        return (), False
    parsers = []
    for language in LANGUAGES:
        parsers.append(Parser(tokens, language))
        if whole := _meaning(parsers[-1].translations("statement")):
            return _sources([whole]), False
    hedges = [at for at in range(len(tokens)) if any(parser.read("hedge", at) for parser in parsers)]
    for parser in parsers:
        if parts := list(_understood_parts(parser, len(tokens), hedges)):
            return _sources(parts), True
    return (), False


def _sources(checks: list[Check]) -> tuple[str, ...]:
    return tuple(map(format_check, conjuncts(all_of(checks))))


def _meaning(translations: set[str]) -> Check | None:
    """None unless every reading says the same."""
    try:
        readings = {parse_check(text) for text in translations}
    except CheckError:
        return None
    return readings.pop() if len(readings) == 1 else None


def _understood_parts(parser: Parser, size: int, hedges: list[int]) -> Iterator[Check]:
    """The opening or closing clauses, when the words around them cannot change what they mean."""
    joints = [(at, end) for at in range(1, size) for end, _ in parser.read("joint", at) if end < size]
    for at, end in reversed(joints):
        opening = _meaning({text for stop, text in parser.read("statement", 0) if stop == at})
        # In `No commas and dashes in the title`, the last words bear on the whole list.
        goes_on = parser.read("list-goes-on", end) and parser.read("known-negation", 0)
        if opening and not goes_on and all(hedge < end for hedge in hedges):
            yield opening
            break
    # The verb that follows `The title is short and...` or `Does not shout and...` is not free-standing.
    start = max((end for end, _ in parser.read("known-subject", 0)), default=0)
    for at, end in joints:
        # After a mere comma, as in `In the title, no commas`, the first words may say where.
        if any(hedge < at for hedge in hedges) or (end, "") not in parser.read("firm-joint", at):
            continue
        scoped = any(parser.read("scope-maker", word) for word in range(start, at))
        free = not scoped and not parser.read("determiner", start)
        rule = "anchored" if not free else "statement" if at - start <= 2 else "verbal-statement"
        if closing := _meaning(parser.translations(rule, end)):
            yield closing
            break


def json_keys(criteria: Iterable[Criterion]) -> tuple[str, ...]:
    """The keys that the criteria require of a JSON object. Faulty checks are reported elsewhere."""
    keys: list[str] = []
    # Every compile comes through here, and need not parse statements that cannot be about keys.
    for criterion in (c for c in criteria if c.checks or re.search("(?i)json|key|cl[eé]", c.statement)):
        for source in (source for source in with_checks(criterion).checks if "keys" in source):
            try:
                parts = conjuncts(parse_check(source))
            except CheckError:
                continue
            for part in parts:
                if isinstance(part, Labels) and part.kind == "keys":
                    keys += part.names
    return tuple(dict.fromkeys(keys))
