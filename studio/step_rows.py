"""The rows of a plan's steps, and the files that it could read."""

from typing import Any

from attrs import evolve

from orkeon.compiler.graph import in_order
from orkeon.compiler.recipe import recipe
from orkeon.forge.known_answers import LOG
from orkeon.forge.planning.menu import menu_for
from orkeon.forge.session.folder import BLUEPRINT, LAST_RUN, Session
from orkeon.forge.stages.interview.source_list import all_sources
from orkeon.forge.stages.trial import step_view
from orkeon.forge.survey import Survey, short
from orkeon.grammar.ir import Brief, Crew, QueryStep, Step, TableStep
from orkeon.grammar.json.reader import read_json
from orkeon.grammar.paths import WORKSPACE, root_of
from orkeon.grammar.steps import inputs_of
from orkeon.runtime.data.formats import set_aside_lines
from orkeon.runtime.data.values import Table
from orkeon.runtime.engine.log import RunLog
from orkeon.runtime.engine.saving import log_from_json
from orkeon.runtime.sandbox.mounts import Mount
from orkeon.runtime.service.execution import execute
from orkeon.runtime.service.request import RunRequest
from orkeon.runtime.service.today import default_today
from orkeon.runtime.settings import Settings
from orkeon.studio.cards import by_card_names
from orkeon.studio.children import out_of_date
from orkeon.studio.messages import Fault

_MOST_SOURCES = 200


def rows_view(session: Session, settings: Settings, language: str) -> dict[str, Any]:
    """Those of its trial. Before one, the steps that need no model and no network are run here."""
    crew, brief = session.plan(), session.brief()
    if crew is None:
        raise out_of_date()
    if verdict := session.verdict():
        return {"steps": tried_steps(session, session.json(LAST_RUN), int(verdict.get("run", 0)), language)}
    if not (steps := _computable(crew)):
        return {"steps": {}}
    request = RunRequest(
        Crew(crew.name, crew.goal, steps=steps),
        Brief(brief.goal, language=language),
        mounts=(Mount(session.workspace, WORKSPACE, writable=False),),
        variables=brief.sample,
        today=default_today(),
        trial=True,
        sends=False,
    )
    log = execute(request, settings, _no_model).log
    run = {"steps": [step_view(step, request.language) for step in log.steps if not step.error]}
    failed = next((Fault(step.error_code, step.error) for step in log.steps if step.error), None)
    return {"steps": _steps_view(run, crew, language), "error": failed}


def tried_steps(session: Session, run: dict[str, Any], number: int, language: str) -> dict[str, Any]:
    """`run` is the content of that trial's run.json, whose recipes are in the language of the need."""
    plan, saved = f"runs/{number}/{BLUEPRINT}", f"runs/{number}/{LOG}"
    crew = (
        session.has(plan) and read_json(session.content(plan).decode(), BLUEPRINT, stored=True).program.crew
    )
    if not crew:
        return {}
    if language != (session.brief().language or "en") and session.has(saved):
        said = _said_again(log_from_json(session.json(saved)["log"]), crew, language)
        run = {"steps": [step | said.get(step["key"], {}) for step in run.get("steps", ())]}
    return _steps_view(run, crew, language)


def _said_again(log: RunLog, crew: Crew, language: str) -> dict[str, dict[str, Any]]:
    """Each step's recipe and notes. The log has the size of its output, but not the count of each clause."""
    tables = {step.key: step.output for step in log.steps if isinstance(step.output, Table)}
    columns, logged = {key: table.columns for key, table in tables.items()}, {s.key: s for s in log.steps}
    said = {}
    for step in (step for step in crew.steps if step.key in logged):
        rows, table = logged[step.key].row_count, tables.get(step.key)
        counts = {} if rows is None else {"rows": rows}
        set_aside = set_aside_lines(table, language) if table else ()
        sentences = recipe(step, columns, language, counts, crew=crew, set_aside=set_aside)
        said[step.key] = {"recipe": sentences, "notes": logged[step.key].notes}
    return said


def _steps_view(run: dict[str, Any], crew: Crew, language: str) -> dict[str, Any]:
    steps = {step.key: step for step in crew.steps}
    return {
        shown["key"]: shown | {"recipe": by_card_names(shown["recipe"], steps[shown["key"]], crew, language)}
        for shown in run.get("steps", ())
        if shown["key"] in steps
    }


def sources_view(session: Session, brief: Brief, settings: Settings) -> list[dict[str, Any]]:
    """`value` is how a change to the brief names each, and `mention` how a task does."""
    survey = Survey(session.workspace, settings.private_files)
    found = all_sources(survey)
    paths = [*brief.files, *(source.path for source in found), *survey.documents][:_MOST_SOURCES]
    paths += [f"mailbox:{name}" for name in settings.mailboxes]
    paths += [f"database:{name}" for name in settings.databases]
    sources = menu_for(evolve(brief, files=tuple(paths)), survey, settings).sources
    files = [
        {"path": path, "value": "." if path == WORKSPACE else short(path)} for path in dict.fromkeys(paths)
    ]
    named = {name: {"mention": item.mention, "readers": item.readers} for name, item in sources.items()}
    listed = [file | named.pop(short(file["path"]), {}) for file in files]
    return listed + [{"value": name, **rest} for name, rest in named.items()]


def _computable(crew: Crew) -> tuple[Step, ...]:
    steps: dict[str, Step] = {}
    for node in in_order(crew):
        if isinstance(node, TableStep) and root_of(node.source) == WORKSPACE:
            steps[node.key] = node
        if isinstance(node, QueryStep) and steps.keys() >= set(inputs_of(node)):
            steps[node.key] = node
    return tuple(steps.values())


def _no_model() -> Any:
    raise AssertionError("tables and queries need no model")
