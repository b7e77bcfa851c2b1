"""A brief's criteria: numbering them, assuming those that a right result meets, and fixing their checks."""

from collections.abc import Collection, Iterable, Iterator
from itertools import count

from attrs import evolve

from orkeon.forge.answer_schemas import choice
from orkeon.forge.stages.interview.other_inputs import addresses
from orkeon.forge.stages.interview.questioning import fill_in
from orkeon.forge.stages.interview.source_list import tables_of
from orkeon.forge.survey import TABULAR, Survey, short
from orkeon.grammar.checks.syntax import quote
from orkeon.grammar.ir import Brief, Criterion
from orkeon.grammar.paths import WORKSPACE
from orkeon.grammar.texts import say
from orkeon.grammar.words import words
from orkeon.rules.catalogue import suffix
from orkeon.runtime.grading.binding import bind
from orkeon.runtime.models.base import Model

# Prose cannot be asked to name more rows than this.
_MOST_ROWS_IN_PROSE = 50


def with_criteria(brief: Brief, added: Iterable[Criterion]) -> Brief:
    """Each new criterion gets the next id. One that the brief has already is not added twice."""
    taken = [int(item.id[1:]) for item in brief.acceptance if item.id[1:].isdecimal()]
    said = {item.statement.casefold() for item in brief.acceptance}
    fresh = {item.statement.casefold(): item for item in added if item.statement.casefold() not in said}
    ids = (f"A{number}" for number in count(max(taken, default=0) + 1))
    return evolve(
        brief, acceptance=(*brief.acceptance, *(evolve(new, id=next(ids)) for new in fresh.values()))
    )


def bound(brief: Brief, survey: Survey) -> Brief:
    if all(item.checks for item in brief.acceptance):
        return brief
    files = [file for path in brief.files if path.startswith(WORKSPACE) for file in survey.within(path)[-1:]]
    return bind(brief, {file: survey.read(file) for file in files if suffix(file) in TABULAR})


def quoted_musts(rules: Iterable[str], brief: Brief, survey: Survey) -> list[Criterion]:
    """The recipe answers for a filter or an order, so of a job on tables only what code checks is a must."""
    musts = tuple(Criterion(f"A{number}", rule) for number, rule in enumerate(rules, 1))
    return [
        must
        for must in bound(evolve(brief, acceptance=musts), survey).acceptance
        if (must.checks and not must.partial)
        or (brief.job == "writing" and 2 * len(words(must.statement)) <= len(words(brief.goal)))
    ]


def with_assumed(brief: Brief, declined: Collection[str], survey: Survey, model: Model) -> Brief:
    """Those that no longer fit the goal or the files go, and those that still do keep their ids."""
    fitting = [item for item in _assumed(brief, survey, model) if item.statement not in declined]
    statements = {item.statement for item in fitting}
    kept = tuple(item for item in brief.acceptance if not item.assumed or item.statement in statements)
    return with_criteria(evolve(brief, acceptance=kept), fitting)


def _assumed(brief: Brief, survey: Survey, model: Model) -> Iterator[Criterion]:
    def assume(key: str, *checks: str, **values: object) -> Criterion:
        return Criterion("", say(brief.language, f"interview.{key}", **values), checks=checks, assumed=True)

    has_inputs = bool(brief.files or addresses(brief))
    if brief.job in ("writing", "each") or not has_inputs:
        if brief.job != "each" and (column := _listed_column(brief, survey, model)):
            path = brief.files[0]
            yield assume(
                "every_row",
                f"covers column {quote(column)} of {quote(path)}",
                column=column,
                file=short(path),
            )
        else:
            # Without this, any text with no number in it would conform, and so would any sorting of items.
            yield assume("does_the_job", goal=brief.goal)
    if has_inputs:
        yield assume("numbers_grounded", "numbers from inputs")


def _listed_column(brief: Brief, survey: Survey, model: Model) -> str:
    """The column that names the rows of the one small table that the text must go through."""
    is_one_table = len(brief.files) == 1 and "*" not in brief.files[0] and suffix(brief.files[0]) in TABULAR
    tables = tables_of(brief.files[0], survey) if is_one_table else ()
    if len(tables) != 1 or len(tables[0].key) != 1 or len(tables[0].rows) > _MOST_ROWS_IN_PROSE:
        return ""
    table = tables[0]
    shown = f"Table: {', '.join(table.names)}\nRequest: {brief.goal}\n{brief.output_description}".strip()
    if fill_in(model, "coverage", {"rows": choice(["some rows", "every row"])}, shown)["rows"] != "every row":
        return ""
    column = table.columns[table.names.index(table.key[0])]
    return column.heading or column.name
