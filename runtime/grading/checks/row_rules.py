"""Finds the tables that a rule on rows is about, and applies it to each."""

from collections.abc import Callable

from attrs import evolve

from orkeon.grammar.checks.tree import OF_COMPUTED_TABLES, Covers, Rows
from orkeon.grammar.phrases.vocabulary import EXACT, content_of, fit, sense, stems_of, title_of, words_for
from orkeon.runtime.grading.check_context import Context, Output
from orkeon.runtime.grading.checks import aggregates, arrangement, membership
from orkeon.runtime.grading.checks.listed import Listed
from orkeon.runtime.grading.facts.index import place_of
from orkeon.runtime.grading.facts.run_inputs import Source
from orkeon.runtime.grading.outcome import Outcome, worst

_RULES: dict[str, Callable[[Listed], Outcome]] = {
    "every row": membership.every_row,
    "only rows": membership.only_rows,
    "no rows": membership.only_rows,
    "flags rows": membership.flags_rows,
    "no duplicates": arrangement.no_duplicates,
    "one line each": arrangement.one_line_each,
    "shows": arrangement.shows,
    "correct": arrangement.shows,
    "sorted by": arrangement.sorted_by,
    "grouped by": arrangement.sorted_by,
    "total": aggregates.measure,
    "average": aggregates.measure,
    "row count": aggregates.measure,
}


def rows(check: Rows, output: Output, context: Context) -> Outcome:
    inputs = context.inputs.tables(check.file)
    sources = [source for source in inputs if _has_columns(source, check)]
    outcomes = [_applied(check, source, output, context) for source in sources]
    if check.rule in OF_COMPUTED_TABLES and not any(outcome.applies for outcome in outcomes):
        shown = [s for s in context.inputs.computed if any(s.table is table for table in output.tables)]
        own = [(source, _for_computed(check, source)) for source in shown or context.inputs.computed[-1:]]
        outcomes = [_applied(rule, source, output, context) for source, rule in own if rule] or outcomes
    if not outcomes:
        return _no_column(check.columns, inputs, context, is_fault=False)
    deciding = [outcome for outcome in outcomes if outcome.applies] or outcomes
    if check.rule != "every row" and len({outcome.result for outcome in deciding}) > 1:
        return context.say.inapplicable("depends_on_table", evidence=worst(deciding).evidence)
    return worst(outcomes if check.rule == "every row" else deciding)


def _has_columns(source: Source, check: Rows) -> bool:
    return all(place_of(source.table, name) is not None for name in check.columns)


def _for_computed(check: Rows, source: Source) -> Rows | None:
    """A summary that is sorted by amount is sorted by its totals."""
    if _has_columns(source, check):
        return check
    senses = set(map(sense, content_of(check.column)))
    titles = [title_of(source.table.columns[at]) for at in source.index.measures]
    sums = [title for title in titles if not senses.isdisjoint(map(sense, content_of(title)))]
    is_clear = check.rule == "sorted by" and len(sums) == 1 and not check.where
    return evolve(check, column=sums[0]) if is_clear else None


def _applied(check: Rows, source: Source, output: Output, context: Context) -> Outcome:
    if source.is_cut or (output.tables and any(s.is_cut for s in context.inputs.computed)):
        return context.say.unverified("cut_log")
    return _RULES[check.rule](Listed(check, source, output, context))


def covers(check: Covers, output: Output, context: Context) -> Outcome:
    """Its name stands for a column, or else for the rows, as `ticket` does in tickets.csv."""
    sources = context.inputs.tables(check.file)
    if check.file and not any(s.table.rows or s.fresh or "change" in s.table.names[:1] for s in sources):
        documents = context.inputs.documents(check.file)
        if sources or check.column or not any(document.text.strip() for document in documents.values()):
            return context.say.unmet("no_rows", file=context.say.listed(documents))
    found = [(source, name) for source in sources if (name := _column(check.name, source, check.column))]
    if not found and not check.column:
        found = [(source, "") for source in sources if _names_rows(check.name, source)]
    if not found:
        return _no_column((check.name,), sources, context, check.column)
    return worst(_covers(check, source, name, output, context) for source, name in found)


def _covers(check: Covers, source: Source, column: str, output: Output, context: Context) -> Outcome:
    rule = Rows("every row", column, check.file, check.where)
    if not _has_columns(source, rule):
        return _no_column(rule.columns, [source], context, is_fault=False)
    outcome = _applied(rule, source, output, context)
    listed = Listed(rule, source, output, context)
    # A summary need not list each row, when its counts or its sums take them all in.
    if not outcome.applies and aggregates.takes_in(listed, listed.due):
        outcome = listed.says("met", "accounted_for", count=len(listed.due))
    if outcome.result != "met" or not check.detail:
        return outcome
    if not (detail := _column(check.detail, source, is_exact=False)):
        return _no_column((check.detail,), [source], context, is_fault=False)
    return context.say.all_of(
        [outcome, _applied(evolve(rule, rule="shows", column=detail), source, output, context)]
    )


def _column(name: str, source: Source, is_exact: bool) -> str:
    """The column of that name, else the one such as `product_name` or `price_eur` that the word means."""
    titles = list(map(title_of, source.table.columns))
    if (at := place_of(source.table, name)) is not None:
        return titles[at]
    fits = {title: rank for title in titles if (rank := fit(stems_of(name), title))}
    best = [title for title, rank in fits.items() if rank == min(fits.values())]
    if len(best) > 1:
        best = [title for title in best if content_of(title) - content_of(name) <= {"name", "nom"}]
    is_meant = best and (fits[best[0]] == EXACT or not (is_exact or _names_rows(name, source)))
    return best[0] if is_meant else ""


def _names_rows(noun: str, source: Source) -> bool:
    names = stems_of(f"{source.table.name} {source.path.rpartition('/')[2]}")
    return set(map(sense, stems_of(noun))) <= set(map(sense, {*names, *words_for("row")}))


def _no_column(names: tuple[str, ...], sources: list[Source], context: Context, is_fault: bool) -> Outcome:
    say = context.say
    if not sources:
        return (say.unmet if is_fault else say.inapplicable)("no_table")
    known = say.quoted(title_of(column) for source in sources for column in source.table.columns)
    files = say.listed(source.path for source in sources)
    word = say.unmet if is_fault else say.inapplicable
    return word("no_column", files=files, names=say.quoted(names), known=known)
