"""A query as sentences, one for each thing that it does to the rows, in the order in which it does them."""

from collections.abc import Iterator, Mapping, Sequence

from sqlglot import exp

from orkeon.compiler.recipe.display_names import count_text, heading_of, rows_text, with_count
from orkeon.compiler.recipe.query_parts import (
    bare,
    conjuncts,
    has_only,
    query_behind,
    sources,
    unmatched_test,
)
from orkeon.compiler.recipe.terms import RANKS, Terms
from orkeon.grammar.ir import Column
from orkeon.grammar.sql import analyse
from orkeon.grammar.sql.grouping import aggregates
from orkeon.grammar.texts import say

_ENDING = ("with_", "order", "limit", "offset")
_SELECT = ("expressions", "from_", "joins", "where", "group", "having", "qualify", "distinct", *_ENDING)


def query_sentences(
    sql: str,
    columns: Mapping[str, Sequence[Column]],
    language: str,
    counts: Mapping[str, int],
    labels: Mapping[str, str],
) -> tuple[str, ...]:
    analysis = analyse(sql, columns)
    terms = Terms(analysis.tree, columns, language, labels) if analysis.tree and analysis.columns else None
    if terms is None or not all(map(_has_wording, terms.stages)):
        return (with_count(say(language, "recipe.sql", sql=sql.strip()), counts.get("rows"), language),)
    *earlier, last = (_Stage(terms, query, counts) for query in terms.stages)
    steps = [
        terms.say("working_out", stage=terms.stage(s.query), how=" ".join(s.sentences())) for s in earlier
    ]
    return (*steps, *last.sentences())


def query_title(sql: str, columns: Mapping[str, Sequence[Column]], language: str) -> str:
    """What a plain query gives, as a heading. Empty if that takes more than a line."""
    query = analyse(sql, columns).tree
    if not isinstance(query, exp.Select) or not _has_wording(query) or query.args.get("qualify"):
        return ""
    terms, origins = Terms(query, columns, language, {}), sources(query)
    if len(terms.stages) > 1 or not origins:
        return ""
    figures = [terms.heading(output) for output in query.expressions if aggregates(output)]
    title = terms.listed(figures) if figures else heading_of(Column(origins[0].alias_or_name))
    if figures and (keys := [terms.heading(one) for one in query.expressions if not aggregates(one)]):
        title = terms.say("title_groups", title=title, keys=terms.listed(keys))
    if tests := [*conjuncts(query.args.get("where")), *conjuncts(query.args.get("having"))]:
        title = terms.say("title_where", title=title, condition=terms.all_of(tests))
    if limit := query.args.get("limit"):
        title = terms.say("title_first", title=title, number=terms.value(limit.expression))
    return title


def _has_wording(query: exp.Expr) -> bool:
    """Whether the sentences below cover every clause. If not, the whole query is shown as SQL."""
    parent, limit, group = query.parent, query.args.get("limit"), query.args.get("group")
    while isinstance(parent, exp.Subquery | exp.CTE):
        if not has_only(parent, "this", "alias") or parent.alias_column_names:
            return False
        parent = parent.parent
    if limit and not (isinstance(limit, exp.Limit) and has_only(limit, "expression")):
        return False
    if isinstance(query, exp.SetOperation):
        return has_only(query, "this", "expression", "distinct", *_ENDING)
    if not isinstance(query, exp.Select) or not has_only(query, *_SELECT):
        return False
    if group and (
        not has_only(group, "expressions", "all") or group.find(exp.Rollup, exp.Cube, exp.GroupingSets)
    ):
        return False
    for source in sources(query):
        if not isinstance(source, exp.Table | exp.Subquery) or not has_only(source, "this", "alias"):
            return False
        if source.alias_column_names:
            return False
    return all(has_only(join, "this", "on", "side", "kind") for join in query.args.get("joins", ()))


class _Stage:
    def __init__(self, terms: Terms, query: exp.Expr, counts: Mapping[str, int]) -> None:
        self.query = query
        self._terms = terms
        self._counts = counts
        self._is_last = query is terms.stages[-1]
        order = query.args.get("order")
        self._order: list[exp.Expr] = order.expressions if order else []

    def sentences(self) -> list[str]:
        terms, query = self._terms, self.query
        if isinstance(query, exp.SetOperation):
            left, right = terms.stage(query.left.unnest()), terms.stage(query.right.unnest())
            text = terms.say(query.key, left=left, right=right)
            text = terms.say("once" if query.args.get("distinct") else "with_repeats", text=text)
            return [f"{text}.", *self._ending()]
        later = [*self._groups(), *self._best(), *self._distinct()]
        is_cut = query.args.get("limit") or query.args.get("offset")
        if later or is_cut or query.args.get("joins") or not sources(query):
            return [*self._picking(""), *later, *self._ending(), self._outputs()]
        return [*self._picking(f", {terms.ordering(self._order)}" if self._order else ""), self._outputs()]

    def _count(self, clause: str) -> int | None:
        return self._counts.get(f"{self._terms.number_of(self.query)}:{clause}")

    def _counted(self, text: str, count: int | None) -> str:
        return with_count(text, count, self._terms.language)

    def _size(self, source: exp.Expr) -> str:
        count = None if query_behind(source) else self._counts.get(f"table:{source.name.lower()}")
        return "" if count is None else rows_text(count, self._terms.language)

    def _picking(self, order: str) -> Iterator[str]:
        """Where the rows come from, what they are matched with, and which are kept."""
        terms, tests = self._terms, conjuncts(self.query.args.get("where"))
        joins, unmatched = list(self.query.args.get("joins", ())), []
        if joins and (test := unmatched_test(joins[-1])):
            join = joins.pop()
            tests = [other for other in tests if other is not test]
            unmatched = [terms.has_match(join.this, conjuncts(join.args["on"]), "not")]
        kept = [terms.all_of(tests)] if tests else []
        if unmatched and len(tests) == 1 and isinstance(tests[0], exp.Or):
            kept = [f"({kept[0]})"]
        condition, count = terms.listed([*kept, *unmatched]), self._count("where")
        if first := sources(self.query)[:1]:
            size = self._size(first[0])
            rows = size or terms.say("every_row")
            if condition and not joins:
                if size and count is not None:
                    number = count_text(count, terms.language)
                    rows = terms.say("some_of", rows=size, number=number, condition=condition)
                else:
                    rows = terms.say("the_rows", condition=condition)
            yield terms.say("reading", source=terms.source(first[0]), rows=rows + order)
        for place, join in enumerate(joins):
            yield self._counted(self._join(join), self._count(f"join{place}"))
        if condition and (joins or not first):
            yield self._counted(terms.say("keep", condition=condition), count)

    def _join(self, join: exp.Join) -> str:
        terms, tests = self._terms, conjuncts(join.args.get("on"))
        if join.kind in ("SEMI", "ANTI"):
            prefix = "is" if join.kind == "SEMI" else "not"
            return terms.say("keep", condition=terms.has_match(join.this, tests, prefix))
        source, matching = terms.source(join.this), terms.matching(join.this, tests)
        if not matching and not join.side:
            return terms.say("join_cross", source=source)
        rows = terms.say("rows_of", source=source, matching=matching).strip()
        return terms.say(f"join_{join.side.lower() or 'inner'}", rows=rows, source=source)

    def _named(self, node: exp.Expr) -> str:
        """A computed value goes by its heading in the result, where the last sentence explains it."""
        output = next((output for output in self.query.expressions if bare(output) == bare(node)), None)
        if output and "written" in output.meta and not isinstance(bare(node), exp.Column):
            return self._terms.heading(output)
        return self._terms.noun(node)

    def _groups(self) -> Iterator[str]:
        terms, group = self._terms, self.query.args.get("group")
        if group:
            keys = group.expressions or [
                bare(output) for output in self.query.expressions if not aggregates(output)
            ]
            if keys:
                text = terms.say("group", keys=terms.listed([self._named(key) for key in keys]))
                yield self._counted(text, self._count("group"))
        if tests := conjuncts(self.query.args.get("having")):
            yield self._counted(terms.say("having", condition=terms.all_of(tests)), self._count("having"))

    def _best(self) -> Iterator[str]:
        terms, tests = self._terms, conjuncts(self.query.args.get("qualify"))
        if tests:
            text = self._top_ranks(tests[0]) if len(tests) == 1 else ""
            yield self._counted(
                text or terms.say("keep", condition=terms.all_of(tests)), self._count("qualify")
            )

    def _top_ranks(self, test: exp.Expr) -> str:
        if not isinstance(test, exp.EQ | exp.LTE) or not test.expression.is_int:
            return ""
        window, count = bare(test.this), int(test.expression.to_py())
        if not isinstance(window, exp.Window) or not isinstance(window.this, RANKS):
            return ""
        is_top = count == 1 or (isinstance(test, exp.LTE) and not isinstance(window.this, exp.DenseRank))
        if (
            not is_top
            or not window.args.get("order")
            or not has_only(window, "this", "partition_by", "order")
        ):
            return ""
        text = self._firsts(window.args.get("partition_by"), window.args["order"].expressions, count)
        return text if isinstance(window.this, exp.RowNumber) else self._terms.say("with_ties", text=text)

    def _firsts(self, keys: Sequence[exp.Expr] | None, order: Sequence[exp.Expr], count: int) -> str:
        terms = self._terms
        if len(order) == 1 and terms.type_of(order[0].this) in ("date", "number"):
            rows = terms.say("best", count=count, best=terms.ranking(order[0], "best"))
        else:
            rows = terms.say("first", count=count, order=terms.ordering(order) or terms.say("any_order"))
        if not keys:
            return terms.say("keep_rows", rows=rows)
        return terms.say("keep_for_each", keys=terms.listed([self._named(key) for key in keys]), rows=rows)

    def _distinct(self) -> Iterator[str]:
        if distinct := self.query.args.get("distinct"):
            if on := distinct.args.get("on"):
                keys = on.expressions or [on]
                yield self._firsts(keys, [key for key in self._order if key.this not in keys], 1) + "."
            else:
                yield self._terms.say("distinct")

    def _ending(self) -> Iterator[str]:
        terms, limit, offset = self._terms, self.query.args.get("limit"), self.query.args.get("offset")
        order = terms.ordering(self._order)
        if limit and limit.expression.is_int and not offset:
            count = int(limit.expression.to_py())
            rows = terms.say("first", count=count, order=order or terms.say("any_order"))
            yield terms.say("keep_rows", rows=rows) + "."
            return
        if order:
            yield terms.say("sort", order=order)
        if offset:
            yield terms.say("offset", number=terms.value(offset.expression))
        if limit:
            yield terms.say("limit", number=terms.value(limit.expression))

    def _outputs(self) -> str:
        terms, outputs = self._terms, self.query.expressions
        shown = []
        for output in outputs:
            heading, meaning = terms.heading(output), terms.value(output)
            is_renamed = "written" in output.meta and heading != meaning
            shown.append(terms.say("defined", heading=heading, meaning=meaning) if is_renamed else meaning)
        origins = sources(self.query)
        is_whole = (
            len(origins) == 1
            and len(outputs) > 3
            and [o.alias for o in outputs] == terms.names_in(origins[0])
        )
        if is_whole and all(isinstance(bare(o), exp.Column) and bare(o).name == o.alias for o in outputs):
            shown = [terms.say("every_column")]
        return terms.say("shows" if self._is_last else "gives", columns=terms.listed(shown))
