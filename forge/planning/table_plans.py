"""Plans made of code alone: tables, a query, and a report."""

from collections.abc import Sequence

from attrs import evolve
from sqlglot import exp

from orkeon.forge.planning.input_tables import Input, free_key, read_inputs
from orkeon.forge.planning.plan import Plan, PlanRequest
from orkeon.forge.planning.planned_report import dressed, in_format, report, with_sections
from orkeon.forge.planning.queries.balance import balance_in
from orkeon.forge.planning.queries.deriving import Derived, Deriver
from orkeon.forge.planning.queries.table_summaries import Shapes
from orkeon.grammar.ir import Crew, QueryStep, ReportStep, Section, Step, TableStep
from orkeon.grammar.sql import analyse
from orkeon.grammar.steps import columns_of, inputs_of
from orkeon.grammar.texts import Wording, translated
from orkeon.rules.mentions import Mentions
from orkeon.rules.planning import speaks_of
from orkeon.rules.query_traits import QueryTraits
from orkeon.runtime.data.values import Table
from orkeon.runtime.grading.verdict import Voucher
from orkeon.runtime.steps.job import Job
from orkeon.runtime.steps.table.changed import what_changed
from orkeon.runtime.tools.policy import Policy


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
    if need.numbers or need.months or is_narrower or any(map(need.names, values)):
        return plan_query(request, watched)
    sections = [Section(item.step.key, item.table.name if inputs[1:] else "") for item in watched]
    steps: tuple[Step, ...] = (*(item.step for item in watched), report(request, sections))
    return Plan(Crew(request.name, request.brief.goal, steps=steps))


def query_steps(request: PlanRequest, inputs: Sequence[Input]) -> tuple[tuple[Step, ...], Derived]:
    """The tables that the derived query reads, any balance that it takes from them, and then the query."""
    deriver = _deriver(request, inputs)
    if balance := balance_in(deriver.shapes, request.brief.language, request.today):
        deriver = evolve(deriver, shapes=balance.within(deriver.shapes))
    derived = deriver.derive()
    queries = [QueryStep(free_key("answer", [item.step.key for item in inputs]), derived.sql)]
    if balance and balance.is_used_by(derived.sql):
        queries = [balance.step, evolve(queries[0], sql=balance.read_by(derived.sql))]
    if balance and balance.is_overlooked_by(derived.sql):
        doubt = Wording("planning.partly_settled", name=balance.join.one, other=balance.join.many)
        derived = evolve(derived, is_vouched=False, objections=(*derived.objections, doubt))
    used = [item for item in inputs if any(item.step.key in inputs_of(query) for query in queries)]
    return (*(_under_contract(item, derived.sql) for item in used), *queries), derived


def refine_query(request: PlanRequest, crew: Crew) -> Plan:
    """Change the last query where it stands, or give one to a crew that has none."""
    queries = [step for step in crew.steps if isinstance(step, QueryStep)]
    tables = [step for step in crew.steps if isinstance(step, TableStep)]
    inputs = read_inputs(tables, request.survey)
    if not queries:
        return _refined_digest(request, crew, inputs)
    change, query = "; ".join(request.changes), queries[-1]
    derived = _deriver(request, inputs, crew).amend(query.sql, change)
    replaced: dict[str, Step] = {item.step.key: _under_contract(item, derived.sql) for item in inputs}
    replaced[query.key] = evolve(query, sql=derived.sql)
    crew = evolve(crew, steps=tuple(replaced.get(step.key, step) for step in crew.steps))
    return Plan(with_reports_refined(crew, change), voucher_of(derived, request))


def _refined_digest(request: PlanRequest, crew: Crew, inputs: Sequence[Input]) -> Plan:
    """A change of format or layout leaves it as it is. Any other takes a query."""
    relaid = with_reports_refined(crew, "; ".join(request.changes))
    return Plan(relaid) if relaid != crew else plan_query(request, inputs)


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
    numbers = {column.name: column for column in columns if column.type in ("integer", "decimal")}
    summable = [name for name, column in numbers.items() if column.type == "decimal" and column.unit != "%"]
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
    elif named := [name for name in numbers if Mentions(wish).names(name)]:
        summable = named
    return dressed(section, columns, summable, wish)


def voucher_of(derived: Derived, request: PlanRequest) -> Voucher | None:
    if derived.is_vouched:
        return Voucher("check", translated(Wording("planning.derivations_agree"), request.brief.language))
    for reason in derived.objections:
        request.warn(Wording("planning.objection", reason=reason))
    if not derived.objections:
        request.warn(Wording("planning.derivations_differ"))
    return None


def _deriver(request: PlanRequest, inputs: Sequence[Input], crew: Crew | None = None) -> Deriver:
    tables = {item.step.key: _given(item, request) for item in inputs}
    # The last query of a crew may also read what earlier steps give, which only a run would fill.
    others = {key: Table(key, columns, ()) for key, columns in (columns_of(crew) if crew else {}).items()}
    read = [
        key for step in (crew.steps if crew else ()) if isinstance(step, QueryStep) for key in inputs_of(step)
    ]
    tables = {key: table for key, table in others.items() if key in read} | tables
    return Deriver(Shapes(tables, request.need), request.model, request.brief.language, request.today)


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
