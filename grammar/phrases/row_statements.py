"""From a statement about a table's rows to checks. Every word must play a part, and all readings agree."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal

from orkeon.grammar.checks.tree import Check, Condition
from orkeon.grammar.phrases.conditions import (
    NoMeaning,
    implied_column,
    outline,
    require_kind,
    with_conditions,
)
from orkeon.grammar.phrases.meanings import AFTERTHOUGHTS, Clause, checks_of
from orkeon.grammar.phrases.tagging import Literal, Shape, Tag, readings
from orkeon.grammar.phrases.vocabulary import title_of


def row_checks(
    statement: str, literals: Sequence[Literal], table: Shape
) -> tuple[int, tuple[Check, ...]] | None:
    """The checks that the statement means on this table, after a rank that is lower for a closer fit."""
    meanings: dict[tuple[Check, ...], int] = {}
    for language in ("en", "fr"):
        for tags in readings(statement, literals, table, language):
            with suppress(NoMeaning):
                checks = _statement(_plain(tags), table)
                rank = sum(tag.rank for tag in tags)
                meanings[checks] = min(rank, meanings.get(checks, rank))
    best = [checks for checks, rank in meanings.items() if rank == min(meanings.values())]
    return (meanings[best[0]], best[0]) if len(best) == 1 else None


def _plain(tags: list[Tag]) -> list[Tag]:
    """French says `only` and `not` in two halves."""
    uses = Counter(tag.role for tag in tags)
    restricts = uses["ne"] > uses["no"] + uses["not"]
    if (restricts and uses["que"] != 1) or (uses["que"] and uses["ne"] > 1 and not restricts):
        raise NoMeaning
    que = Tag("only" if restricts else "that")
    return [que if tag.role == "que" else tag for tag in tags if tag.role not in ("filler", "ne", "file")]


def _statement(tags: list[Tag], table: Shape) -> tuple[Check, ...]:
    """One clause, or a clause and then an order, a total or a ban on duplicates, which need no subject."""
    with suppress(NoMeaning):
        return checks_of(_clause(tags, table))
    for at, tag in enumerate(tags):
        if at and tag.role in ("and", "with", "without", "sort", "order"):
            with suppress(NoMeaning):
                first = _clause(tags[:at], table)
                checks = checks_of(first)
                rest = tags[at + 1 :] if tag.role in ("and", "with") else tags[at:]
                second = _clause(rest, table)
                # `Lists paid invoices and the total` may or may not carry the condition over.
                if not second.where and not first.all("no", "not", "omit"):
                    more = checks_of(second, AFTERTHOUGHTS)
                    return checks + more
    raise NoMeaning


def _clause(tags: list[Tag], table: Shape) -> Clause:
    tags = _with_extremes(with_conditions(tags, table), table)
    where: list[Condition] = []
    kept: list[Tag] = []
    predicates = 0
    for tag in tags:
        if tag.role != "condition":
            kept.append(tag)
            continue
        lead = re.search(r"(?<![^ ])((that|with) (be |list )*|(be )+|and (be )?)$", outline(kept))
        words = lead[0].split() if lead and (where or lead[0].split()[0] != "and") else []
        follows_verb = not words and bool(re.search("(row|column) list $", outline(kept)))
        predicates += words[:1] == ["be"] or follows_verb
        del kept[len(kept) - len(words) :]
        where += tag.value
    if predicates and predicates != sum(tag.role == "condition" for tag in tags):
        raise NoMeaning
    kept = [tag for tag in kept if tag.role not in ("be", "that")]
    return Clause(table, tuple(kept), tuple(where), bool(predicates))


def _with_extremes(tags: list[Tag], table: Shape) -> list[Tag]:
    """`the 3 largest invoices` is a condition, unless the statement is about an order."""
    line = outline(tags)
    found = re.search(
        r"(?<![^ ])((number )?extreme (number )?(row|column) "
        r"|(number )?(row|column) (with )?extreme (column )?)(per column )?",
        line,
    )
    if not found or line.count("extreme") > 1 or re.search(r"\b(first|last|sort|order|measure) ", line):
        return tags
    start = line[: found.start()].count(" ")
    run = Clause(table, tuple(tags[start : start + found[0].count(" ")]), (), False)
    subject = run.all("row", "column")[0]
    order, _, kind = run.all("extreme")[0].detail.partition(" ")
    sizes = [tag.value for tag in run.all("number")]
    # The best customer may be the one with the largest sum, rather than the largest row.
    is_row = subject.role == "row" or (subject.value.name,) == table.key
    if not is_row or len(sizes) > 1 or (not sizes and subject.detail) or any(n < 1 or n % 1 for n in sizes):
        raise NoMeaning
    named = [tag.value for tag in run.all("column") if tag is not subject]
    column = require_kind(named[0], kind, table) if named else implied_column(table, kind)
    test = "in top" if order == "descending" else "in bottom"
    condition = Tag("condition", (Condition(title_of(column), test, sizes[0] if sizes else Decimal(1)),))
    return [*tags[:start], subject, condition, *tags[start + len(run.tags) :]]
