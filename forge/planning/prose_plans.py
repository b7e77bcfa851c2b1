"""Plans that end in a text. Code first works out whatever figures the writer needs."""

from attrs import evolve

from orkeon.forge.planning.composing import compose
from orkeon.forge.planning.input_tables import document_inputs, free_key, table_inputs
from orkeon.forge.planning.item_plans import extraction
from orkeon.forge.planning.menu import Menu
from orkeon.forge.planning.plan import Plan, PlanRequest
from orkeon.forge.planning.planned_report import report, result_path
from orkeon.forge.planning.table_plans import query_steps, voucher_of
from orkeon.grammar.ir import Crew, Deliverable, EachStep, Section, TableStep, Task
from orkeon.grammar.paths import is_virtual
from orkeon.grammar.steps import gives_messages
from orkeon.grammar.texts import say
from orkeon.rules.catalogue import suffix, writer_for
from orkeon.rules.mentions import Mentions
from orkeon.rules.planning import speaks_of

# A writer can be handed a table of up to this many rows as it is.
_FEW_ROWS = 12


def plan_prose(request: PlanRequest, menu: Menu) -> Plan:
    prepared = _prepared(request)
    crew = prepared.crew
    read = [step.source for step in crew.steps if isinstance(step, TableStep)]
    covered = {
        *read,
        *(file for path in read if is_virtual(path) for file in request.survey.within(path)),
    }
    menu = evolve(
        menu, sources={name: item for name, item in menu.sources.items() if item.address not in covered}
    )
    if _needs_no_writer(request, crew, menu):
        tables = [Section(step.key) for step in crew.steps[-1:]]
        return Plan(evolve(crew, steps=(*crew.steps, report(request, tables))))
    given = [step.key for step in crew.steps[-1:]]
    agents, tasks = compose(request, menu, given)
    # Mail is summed up, and not printed whole under its summary.
    shown = [step for step in crew.steps[-1:] if not (isinstance(step, TableStep) and gives_messages(step))]
    if shown and suffix(result_path(request)) not in (".csv", ".json"):
        titles = (say(request.brief.language, f"planning.{name}") for name in ("summary", "details"))
        step = report(request, list(map(Section, (tasks[-1].key, given[0]), titles)))
        step = evolve(step, key=free_key("report", [item.key for item in (*crew.steps, *tasks)]))
        crew = evolve(crew, steps=(*crew.steps, step))
    else:
        tasks[-1] = _delivering(tasks[-1], request)
    watched = [
        source.address
        for source in menu.sources.values()
        if source.address and request.brief.job == "changes"
    ]
    crew = evolve(crew, agents=(*crew.agents, *agents), tasks=tuple(tasks), watch=tuple(watched))
    return Plan(crew, prepared.voucher)


def _needs_no_writer(request: PlanRequest, crew: Crew, menu: Menu) -> bool:
    """Facts side by side are a comparison. A small model would only retype them, and misrank them."""
    is_compared = any(isinstance(step, EachStep) for step in crew.steps) and not menu.sources
    wants_advice = speaks_of(Mentions(request.need), "advice_word")
    return is_compared and request.model.info.profile.small and not wants_advice


def _prepared(request: PlanRequest) -> Plan:
    """The steps that come before the writer: facts drawn from each document, or a query over the tables."""
    brief, bare = request.brief, Crew(request.name, request.brief.goal)
    if brief.job == "changes":
        return Plan(bare)
    if speaks_of(Mentions(request.need), "compare_word"):
        documents = document_inputs(brief, request.survey)
        if sum(len(item.table.rows) for item in documents) > 1:
            return Plan(extraction(request, documents))
    tables = table_inputs(brief, request.survey)
    handed = [item for item in tables if item.needs_step]
    if whole := [item.step for item in handed[:1] if item.prose_column or item.step.changes]:
        return Plan(evolve(bare, steps=tuple(whole)))
    figures = [item for item in tables if not item.prose_column]
    is_reckoned = speaks_of(Mentions(request.need), "total_word", "average_word", "count_word")
    if figures and (is_reckoned or any(len(item.table.rows) > _FEW_ROWS for item in figures)):
        steps, derived = query_steps(request, figures)
        return Plan(evolve(bare, steps=steps), voucher_of(derived, request))
    return Plan(evolve(bare, steps=tuple(item.step for item in handed[:1])))


def _delivering(task: Task, request: PlanRequest) -> Task:
    path = result_path(request)
    writer = writer_for(path)
    deliverable = Deliverable(path, Deliverable.usual_source(path), "json" if suffix(path) == ".json" else "")
    return evolve(task, deliverable=deliverable, tools=(writer,) if writer else ())
