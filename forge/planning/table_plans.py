"""Plans made of code alone: tables, a query, and a report."""

from collections.abc import Sequence

from attrs import evolve
from sqlglot import exp

from orkeon.compiler.recipe.sentences import query_title
from orkeon.forge.planning.input_tables import Input, free_key, read_inputs
from orkeon.forge.planning.plan import Plan, PlanRequest
from orkeon.forge.planning.planned_report import (
    dressed,
    in_format,
    is_about_layout,
    report,
    retitled,
    with_sections,
)
from orkeon.forge.planning.queries.balance import balance_in, is_amount
from orkeon.forge.planning.queries.candidates import Derived, Proposer
from orkeon.forge.planning.queries.deriving import derive
from orkeon.forge.planning.queries.revising import revise
from orkeon.forge.planning.queries.table_summaries import Shapes
from orkeon.grammar.ir import Crew, EachStep, QueryStep, ReportStep, Section, Step, TableStep
from orkeon.grammar.sql import analyse
from orkeon.grammar.steps import columns_of, inputs_of
from orkeon.grammar.texts import Wording, joined, translated
from orkeon.rules.mentions import Mentions
from orkeon.rules.need_facts import is_reference
from orkeon.rules.planning import speaks_of
from orkeon.rules.query_traits import QueryTraits
from orkeon.runtime.data.query import run_query
from orkeon.runtime.data.values import Table
from orkeon.runtime.grading.verdict import Voucher
from orkeon.runtime.steps.job import Job
from orkeon.runtime.steps.table.changed import what_changed
from orkeon.runtime.tools.policy import Policy

_MOST_REASONS = 3


def plan_query(request: PlanRequest, inputs: Sequence[Input]) -> Plan:
    steps, derived = query_steps(request, inputs)
    crew = Crew(request.name, request.brief.goal, steps=steps)
    section = section_for(Section(steps[-1].key), crew, f"{request.need} {request.brief.output_description}")
    return Plan(evolve(crew, steps=(*steps, report(request, [section]))), voucher_of(derived, request))


def plan_changes(request: PlanRequest, inputs: Sequence[Input]) -> Plan:
    """The whole digest, unless the need wants only some of the changes."""
    need = Mentions(request.need)
    # A digest has no recipe to vouch for, so it needs the user's own word that news is wanted.
    if not speaks_of(need, "new_word", "news_word", "rise_word", "fall_word"):
        return plan_query(request, inputs)
    watched = [evolve(item, step=evolve(item.step, changes=True)) for item in inputs]
    is_narrower = speaks_of(
        need, "rise_word", "fall_word", "only_word", "count_word", "sum_word", "average_word", "strict_word"
    )
    values = (value for item in inputs for column in item.table.columns for value in column.values)
    if need.numbers or need.months or is_narrower or any(map(need.names_value, values)):
        return plan_query(request, watched)
    sections = [Section(item.step.key, item.table.name if inputs[1:] else "") for item in watched]
    steps: tuple[Step, ...] = (*(item.step for item in watched), report(request, sections))
    return Plan(Crew(request.name, request.brief.goal, steps=steps))


def query_steps(request: PlanRequest, inputs: Sequence[Input]) -> tuple[tuple[Step, ...], Derived]:
    """The tables that the derived query reads, any balance that it takes from them, and then the query."""
    shapes = Shapes({item.step.key: _given(item, request) for item in inputs}, request.need)
    if balance := balance_in(shapes, request.brief.language, request.today):
        shapes = balance.within(shapes)
    derived = derive(_proposer(shapes, request))
    queries = [QueryStep(free_key("answer", [item.step.key for item in inputs]), derived.sql)]
    if balance and balance.is_used_by(derived.sql):
        queries = [balance.step, evolve(queries[0], sql=balance.read_by(derived.sql))]
    if balance and balance.is_overlooked_by(derived.sql):
        doubt = Wording("planning.partly_settled", name=balance.join.one, other=balance.join.many)
        derived = evolve(derived, is_vouched=False, objections=(*derived.objections, doubt))
    used = [item for item in inputs if any(item.step.key in inputs_of(query) for query in queries)]
    return (*(_under_contract(item, derived.sql) for item in used), *queries), derived


def refine_query(request: PlanRequest, crew: Crew, was_vouched: bool) -> Plan:
    """Change the last query where it stands, or give one to a crew that has none."""
    change = "; ".join(request.changes)
    queries = [step for step in crew.steps if isinstance(step, QueryStep)]
    relaid = with_reports_refined(crew, change)
    known = columns_of(crew)
    amounts = [column.name for own in known.values() for column in own if column.type != "text"]
    if relaid != crew and (not queries or is_about_layout(change, amounts)):
        return Plan(relaid)
    inputs = read_inputs([step for step in crew.steps if isinstance(step, TableStep)], request.survey)
    if not queries:
        return plan_query(request, inputs)
    query = queries[-1]
    shapes = Shapes(_tables_before(query, crew, inputs, request), change, earlier=query.sql)
    derived = revise(_proposer(shapes, request), was_vouched)
    replaced: dict[str, Step] = {item.step.key: _under_contract(item, derived.sql) for item in inputs}
    replaced[query.key] = evolve(query, sql=derived.sql)
    if derived.sql != query.sql:
        titles = [query_title(sql, known, request.brief.language) for sql in (query.sql, derived.sql)]
        reports = (step for step in crew.steps if isinstance(step, ReportStep))
        replaced |= {step.key: retitled(step, request, *titles) for step in reports}
    crew = evolve(crew, steps=tuple(replaced.get(step.key, step) for step in crew.steps))
    return Plan(with_reports_refined(crew, change), voucher_of(derived, request))


def with_reports_refined(crew: Crew, wish: str) -> Crew:
    steps = [
        with_sections(in_format(step, wish), [section_for(section, crew, wish) for section in step.sections])
        if isinstance(step, ReportStep)
        else step
        for step in crew.steps
    ]
    return evolve(crew, steps=tuple(steps))


def section_for(section: Section, crew: Crew, wish: str) -> Section:
    known = columns_of(crew)
    if not (columns := known.get(section.step)):
        return section
    keys = [name for step in crew.steps if isinstance(step, TableStep) for name in step.row_key]
    measures = [one for one in columns if one.type in ("integer", "decimal") and not is_reference(one, keys)]
    numbers = {column.name: column for column in measures if column.unit != "%"}
    summable = [name for name, column in numbers.items() if is_amount(column)] or list(numbers)
    query = next(
        (step for step in crew.steps if isinstance(step, QueryStep) and step.key == section.step), None
    )
    tree = analyse(query.sql, known).tree if query else None
    if tree and any(item.find(exp.AggFunc) for item in tree.selects):
        # Sums and counts add up again, and averages do not. A single figure is its own total.
        adding = (
            isinstance(item.unalias(), exp.Sum | exp.Count) and not item.find(exp.Distinct)
            for item in tree.selects
        )
        summable = [
            column.name
            for column, adds in zip(columns, adding, strict=True)
            if adds and tree.args.get("group")
        ]
        return dressed(section, columns, summable, wish, ("total_word",))
    named = [name for name in numbers if Mentions(wish).names(name)]
    # Of a list, "how much" asks for its total too.
    return dressed(section, columns, named or summable, wish, ("total_word", "sum_word"))


def voucher_of(derived: Derived, request: PlanRequest) -> Voucher | None:
    if derived.is_vouched:
        return Voucher("check", translated(Wording("planning.derivations_agree"), request.brief.language))
    if reasons := derived.objections[:_MOST_REASONS]:
        request.warn(Wording("planning.objection", reason=joined(reasons)))
    else:
        request.warn(Wording("planning.derivations_differ"))
    return None


def _proposer(shapes: Shapes, request: PlanRequest) -> Proposer:
    return Proposer(shapes, request.model, request.brief.language, request.today)


def _tables_before(
    last: QueryStep, crew: Crew, inputs: Sequence[Input], request: PlanRequest
) -> dict[str, Table]:
    """What the query may read. An agent's answers have no rows until a run."""
    tables, known = {item.step.key: _given(item, request) for item in inputs}, columns_of(crew)
    for step in crew.steps:
        if isinstance(step, EachStep):
            tables[step.key] = Table(step.key, known[step.key], ())
        elif isinstance(step, QueryStep) and step != last and tables.keys() >= set(inputs_of(step)):
            tables[step.key] = run_query(step.sql, tables, request.today, step.key)
    # Shown a table beside a later step that holds its rows, a small model mixes them up.
    read = {key for step in crew.steps if step != last for key in inputs_of(step)} - set(inputs_of(last))
    return {key: table for key, table in tables.items() if key not in read}


def _given(item: Input, request: PlanRequest) -> Table:
    """What the step will give in the trial."""
    if not item.step.changes:
        return item.table
    changes = what_changed(item.table, item.step, Job(request.survey.mounts, Policy(trial=True))).output
    assert isinstance(changes, Table)
    return changes


def _under_contract(item: Input, sql: str) -> TableStep:
    """A category that the query filters on keeps its values, so that an unseen one stops the run."""
    filtered = QueryTraits(sql).columns_tested_for_a_value()
    seen = {column.name: column.values for column in item.table.columns if column.name in filtered}
    columns = (
        evolve(column, values=column.values or seen.get(column.name, ())) for column in item.step.columns
    )
    return evolve(item.step, columns=tuple(columns))
