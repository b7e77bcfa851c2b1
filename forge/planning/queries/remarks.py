"""What a remark takes back of the earlier query, as in "Retail, not Housing", and what it asks for."""

import re

from sqlglot import exp

from orkeon.compiler.recipe.query_parts import conjuncts
from orkeon.forge.planning.queries.table_summaries import Shapes
from orkeon.grammar.frozen import frozen
from orkeon.grammar.words import folded, words
from orkeon.rules.mentions import Mentions
from orkeon.rules.planning import phrases, speaks_of
from orkeon.rules.query_traits import QueryTraits

_OPERATIONS = {"sum": "total_word", "average": "average_word", "count": "count_word"}


@frozen
class Remark:
    wanted: str
    # The earlier query's conditions that are to go.
    lifted: tuple[exp.Expr, ...]


def read_remark(shapes: Shapes, earlier: exp.Expr) -> Remark:
    """The remark is the need of these shapes."""
    tests, lifted = conjuncts(earlier.args.get("where")), []
    leads = [lead for name in ("instead_word", "any_word", "lifting_word") for lead in phrases(name)]

    def without_what_is_taken_back(found: re.Match[str]) -> str:
        said = Mentions(found["object"])
        if _is_news(said, shapes):
            return found[0]
        # "Not cancelled" only repeats a condition that leaves those out.
        is_denial = found["lead"] in phrases("instead_word")
        named = [
            test for test in tests if _names(said, test) and not (is_denial and test.find(exp.NEQ, exp.Not))
        ]
        lifted.extend(named)
        return "" if named or (is_denial and _names_the_shape(said, shapes.earlier)) else found[0]

    lead = "|".join(sorted(leads, key=len, reverse=True))
    pattern = rf"\b(?P<lead>{lead})(?P<object>(?: (?!and\b|et\b|but\b|mais\b)\S*[^\s,;.?!]){{1,4}})"
    return Remark(re.sub(pattern, without_what_is_taken_back, folded(shapes.need.text)), tuple(lifted))


def names_column(said: Mentions, column: str) -> bool:
    return any(map(said.names, [word for word in words(column) if len(word) > 3] or [column]))


def _is_news(said: Mentions, shapes: Shapes) -> bool:
    """Whether the words hold a number or a value that the earlier query lacks, or only one of its list."""
    earlier = QueryTraits(shapes.earlier)
    for column in (column for own in shapes.columns.values() for column in own):
        named, held = set(filter(said.names_value, column.values)), earlier.texts() & set(column.values)
        if named and named != held:
            return True
    return not earlier.numbers().issuperset(said.numbers)


def _names(said: Mentions, test: exp.Expr) -> bool:
    traits = QueryTraits(test.sql("duckdb"))
    if said.numbers:
        return not traits.numbers().isdisjoint(said.numbers)
    return any(map(said.names_value, traits.texts())) or any(
        names_column(said, name) for name in traits.columns()
    )


def _names_the_shape(said: Mentions, sql: str) -> bool:
    """As in "by month rather than by depot", or "the average, not the total"."""
    traits = QueryTraits(sql)
    operations = set(traits.operations())
    done = [cues for operation, cues in _OPERATIONS.items() if operation in operations]
    periods = [f"{name.removeprefix('per ')}_name" for name in operations if name.startswith("per ")]
    return speaks_of(said, *done, *periods) or any(
        names_column(said, name) for name in traits.grouped_columns()
    )
