"""The Blueprint stage: a first plan, a repaired one, or a refined one."""

from typing import Any

from attrs import evolve

from orkeon.forge import announce
from orkeon.forge.planning.coaching import Feedback, coached, refine_tasks
from orkeon.forge.planning.input_tables import document_inputs, table_inputs
from orkeon.forge.planning.item_plans import plan_items, refine_items
from orkeon.forge.planning.menu import Menu, menu_for
from orkeon.forge.planning.plan import Plan, PlanRequest
from orkeon.forge.planning.prose_plans import plan_prose
from orkeon.forge.planning.table_plans import plan_changes, plan_query, refine_query
from orkeon.forge.session.folder import BLUEPRINT, FEEDBACK, program_files
from orkeon.forge.session.machine import Trigger
from orkeon.forge.stage_context import ForgeContext
from orkeon.forge.stages.interview.goal import job_of, result_name, work_of
from orkeon.forge.vouching import voucher_for, vouching
from orkeon.grammar.errors import Exit, OrkeonError
from orkeon.grammar.ir import Crew, EachStep, Program, QueryStep, ReportStep
from orkeon.grammar.phrases.criteria import json_keys
from orkeon.grammar.texts import Wording, say
from orkeon.runtime.models.base import BadReply
from orkeon.runtime.service.today import default_today


def settle_plan(forge: ForgeContext) -> None:
    session = forge.session
    feedback = session.json(FEEDBACK)
    earlier = session.blueprint() if session.has(BLUEPRINT) or feedback else None
    try:
        plan = Plan(earlier) if earlier and not feedback else _planned(forge, earlier, feedback)
    except BadReply as error:
        message = Wording("sessions.no_usable_plan", cause=error.message)
        raise OrkeonError("FORGE-BLUEPRINT-INVALID", message, Exit.FAILED) from None
    forge.tally()
    # An earlier voucher stays on file, and counts only if the recipe is still the same.
    vouched = vouching(plan.crew, plan.voucher) if plan.voucher else {}
    session.move(Trigger.BLUEPRINT_SUBMITTED, {**program_files(Program(crew=plan.crew)), **vouched})
    announce.plan(forge, plan.crew, earlier if feedback else None)


def _planned(forge: ForgeContext, earlier: Crew | None, stored: dict[str, Any]) -> Plan:
    session = forge.session
    brief = evolve(session.brief(), job=job_of(session.brief(), forge))
    forge.emit("progress", text=say(brief.language, "planning.working"))
    request = PlanRequest(
        session.record.slug,
        brief,
        work_of(session),
        result_name(brief),
        forge.survey(),
        forge.model(),
        default_today(),
        lambda message: forge.emit("warning", message=message),
    )
    menu = menu_for(brief, request.survey, forge.models.settings())
    if earlier is None or "errors" in stored:
        return _new_plan(request, menu, stored.get("errors", ()))
    feedback = Feedback(stored["findings"], stored["unmet"], stored.get("advice", ()), stored["remark"])
    return _refined(request, earlier, menu, feedback, voucher_for(session, earlier) is not None)


def _new_plan(request: PlanRequest, menu: Menu, errors: tuple[str, ...]) -> Plan:
    """Code does the work wherever it can, and an agent only what takes language."""
    brief = request.brief
    tables = [] if brief.job == "writing" else table_inputs(brief, request.survey)
    if brief.job == "query" and tables:
        return plan_query(request, tables)
    if brief.job == "changes" and tables:
        return plan_changes(request, tables)
    # Criteria that name the keys of a JSON object fix a shape, which is not that of a report.
    if brief.job in ("each", "query") and not json_keys(brief.acceptance):
        rows = sorted(tables, key=lambda item: not item.prose_column)[:1]
        items = document_inputs(brief, request.survey) or rows
        if items and (brief.job == "each" or len(items[0].table.rows) > 1):
            return plan_items(request, items)
    return plan_prose(request.changed(errors), menu)


def _refined(request: PlanRequest, crew: Crew, menu: Menu, feedback: Feedback, was_vouched: bool) -> Plan:
    if crew.tasks:
        if amended := refine_tasks(request, crew, menu, feedback):
            return Plan(amended)
        plan = plan_prose(request.changed([*feedback.findings, feedback.remark]), menu)
        return evolve(plan, crew=coached(plan.crew, menu, feedback))
    request = request.changed([feedback.remark] if feedback.remark else feedback.unmet)
    shown = {section.step for step in crew.steps if isinstance(step, ReportStep) for section in step.sections}
    shows_query = any(isinstance(step, QueryStep) and step.key in shown for step in crew.steps)
    if any(isinstance(step, EachStep) for step in crew.steps) and not shows_query:
        return refine_items(request, crew)
    return refine_query(request, crew, was_vouched)
