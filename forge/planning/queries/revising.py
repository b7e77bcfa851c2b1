"""A query changed in the user's words. Whatever those words do not bear on stays as it was."""

from collections.abc import Iterator, Sequence

from attrs import evolve
from sqlglot import exp, parse_one

from orkeon.compiler.recipe.query_parts import conjuncts
from orkeon.forge.planning.queries.candidates import Candidate, Derived, Proposer
from orkeon.forge.planning.queries.clause_options import Options
from orkeon.forge.planning.queries.form import Form, neighbours
from orkeon.forge.planning.queries.form_sql import headed
from orkeon.forge.planning.queries.offered_conditions import FIGURE
from orkeon.forge.planning.queries.remarks import names_column, read_remark
from orkeon.forge.planning.queries.scope import Scope, Source
from orkeon.forge.planning.queries.table_summaries import Shapes
from orkeon.forge.planning.queries.tidying import laid_out, readable
from orkeon.grammar.texts import Wording
from orkeon.rules.query_traits import QueryTraits, columns_in

_SIDES = {"gt": "above", "gte": "above", "lt": "below", "lte": "below", "neq": "", "not": ""}


def revise(proposer: Proposer, was_vouched: bool) -> Derived:
    """The proposer's need is the remark alone, and its shapes hold the earlier query."""
    said, sql = proposer.shapes.need.text, proposer.shapes.earlier
    earlier = parse_one(sql, read="duckdb")
    remark = read_remark(proposer.shapes, earlier)
    shapes = Shapes(proposer.shapes.tables, remark.wanted, earlier=sql)
    proposer = Proposer(shapes, proposer.model, proposer.language, proposer.today)
    written = proposer.written("amend", sql=" ".join(sql.split()), change=" ".join(said.split()))
    formed = Candidate("", None, written.objections)
    if isinstance(earlier, exp.Select):
        _set_conditions(earlier, [test for test in _conditions(earlier) if test not in remark.lifted])
        written, formed = _confined(written, earlier, remark.lifted, proposer), _formed(earlier, proposer)
    derived = proposer.settled(formed, written)
    tree = parse_one(derived.sql, read="duckdb")
    if tree.is_star or tree.args.get("group"):
        derived = evolve(derived, sql=readable(derived.sql, shapes))
    before, after = (QueryTraits(query).filtered_columns() for query in (laid_out(earlier), derived.sql))
    lost = (name for name in sorted(before - after) if not _bears_on(name, shapes, _conditions(earlier)))
    reasons = [Wording("planning.condition_lost", name=name) for name in lost]
    if derived.is_vouched and not was_vouched:
        reasons.append(Wording("planning.unconfirmed_before"))
    return Derived(derived.sql, derived.is_vouched and not reasons, (*reasons, *derived.objections))


def _confined(
    written: Candidate, earlier: exp.Select, lifted: Sequence[exp.Expr], proposer: Proposer
) -> Candidate:
    """Asked for one change, a small model also drops a condition, swaps a status or forgets the order."""
    shapes = proposer.shapes
    tree = parse_one(written.sql, read="duckdb") if written.result else None
    if not isinstance(tree, exp.Select):
        return written
    old, new = _conditions(earlier), _conditions(tree)
    tested = {name for test in (*old, *lifted) for name in columns_in(test)}
    fixed = {name for name in tested if not _bears_on(name, shapes, [*old, *new])}
    changed = (test for test in new if test not in lifted and not columns_in(test) <= fixed)
    _set_conditions(tree, [*(test for test in old if columns_in(test) <= fixed), *changed])
    if not shapes.says("sort_word", "lowest_word", "highest_word"):
        # New figures or groups get their own order, unless it decides which rows are kept.
        if _shape(tree) == _shape(earlier):
            _copy("order", earlier, tree)
        elif not earlier.args.get("limit"):
            tree.set("order", None)
        if not (tree.args.get("limit") and shapes.need.numbers):
            _copy("limit", earlier, tree)
    confined = proposer.tried(laid_out(tree))
    return confined if confined.result else written


def _bears_on(column: str, shapes: Shapes, tests: list[exp.Expr]) -> bool:
    """Whether the remark names the column, or something that these tests hold against it."""
    said = shapes.need
    own = [one for columns in shapes.columns.values() for one in columns if one.name == column]
    if names_column(said, column) or any(said.names_value(value) for one in own for value in one.values):
        return True
    if any(one.type in ("date", "datetime") for one in own) and (said.months or shapes.says("today_word")):
        return True
    traits = (QueryTraits(test.sql("duckdb")) for test in tests if column in columns_in(test))
    held = ({*test.numbers(), *(day.year for day in test.dates())} for test in traits)
    return any(not numbers.isdisjoint(said.numbers) for numbers in held)


def _formed(earlier: exp.Select, proposer: Proposer) -> Candidate:
    """Code makes the change itself, and the model only picks where the rules leave a choice."""
    read = (table.name for table in earlier.find_all(exp.Table) if table.parent_select is earlier)
    tables = tuple(name for name in read if name in proposer.shapes.tables)
    if not tables:
        return proposer.tried(laid_out(earlier))
    options = Options(Scope(proposer.shapes, Source("", tables)))

    def changes(form: Form) -> Iterator[Form]:
        for other in neighbours(form, options):
            if not other.figures and (earlier.args.get("group") or not other.per):
                yield other

    return proposer.narrowed(
        Form(""), changes, lambda form: _applied(form, earlier.copy(), options, proposer.language)
    )


def _applied(form: Form, tree: exp.Select, options: Options, language: str) -> str:
    figures = [item for item in tree.expressions if item.find(exp.AggFunc)]
    chosen = (options.conditions[label] for label in form.where)
    added = [parse_one(sql, read="duckdb") for sql in chosen if not sql.startswith(f"{FIGURE} ")]
    kept = (old for old in _conditions(tree) if not any(_replaces(new, old) for new in added))
    _set_conditions(tree, [*kept, *added])
    if groups := [options.groups[name] for name in form.per]:
        shown = (headed(term.sql, term, options, language) for term in groups)
        tree = tree.select(*shown, *figures, append=False, dialect="duckdb")
        tree = tree.group_by(*(term.sql for term in groups), append=False, dialect="duckdb")
        if not tree.args.get("limit"):
            tree.set("order", None)
    key, _, direction = options.orders[form.sort].rpartition(" ")
    if key and (key == FIGURE) == bool(figures):
        ranked = figures[0].unalias().sql("duckdb") if figures else key
        tree = tree.order_by(f"{ranked} {direction}", append=False, dialect="duckdb")
    return laid_out(tree.limit(form.top) if form.top else tree)


def _replaces(new: exp.Expr, old: exp.Expr) -> bool:
    """A new lower limit takes the place of the old one, and stands beside an upper one or a denial."""
    sides = [_SIDES.get(test.key, "exactly") for test in (new, old)]
    return columns_in(new) == columns_in(old) and sides[0] == sides[1] != ""


def _shape(tree: exp.Select) -> tuple[object, ...]:
    return tree.args.get("group"), [call for item in tree.expressions for call in item.find_all(exp.AggFunc)]


def _copy(clause: str, source: exp.Select, target: exp.Select) -> None:
    target.set(clause, source.args[clause].copy() if source.args.get(clause) else None)


def _conditions(tree: exp.Expr) -> list[exp.Expr]:
    return conjuncts(tree.args.get("where"))


def _set_conditions(tree: exp.Select, conditions: list[exp.Expr]) -> None:
    tree.set("where", exp.Where(this=exp.and_(*conditions)) if conditions else None)
