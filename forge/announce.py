"""The events that carry a brief, a plan, diagnostics or a verdict."""

from difflib import unified_diff

from orkeon import __version__
from orkeon.compiler.diagnostic_output import as_json, as_text
from orkeon.driver.loading import Loaded
from orkeon.forge.session.draft import Draft, stored_draft
from orkeon.forge.session.folder import LAST_RUN, Session
from orkeon.forge.stage_context import ForgeContext
from orkeon.grammar.checks.syntax import describe, parse_check
from orkeon.grammar.diagnostics import has_errors
from orkeon.grammar.ir import Brief, Crew, Program
from orkeon.grammar.json.stored import to_data
from orkeon.grammar.json.writer import brief_to_json, crew_to_json
from orkeon.grammar.ork.writer import write_ork
from orkeon.runtime.events import Emit, SessionKind

METRICS = ("durationMs", "tokens", "promptTokens", "completionTokens")


def started(emit: Emit, session: Session, *, resumed: bool) -> None:
    record = session.record
    emit(
        "session.started",
        id=record.id,
        slug=record.slug,
        dir=str(session.folder),
        format=record.format,
        resumed=resumed,
        engine=__version__,
        budget=to_data(record.budget),
        state=record.state.lower(),
        language=record.language or "en",
        read=str(session.workspace),
        revision=session.revision(),
    )


def brief(forge: ForgeContext, kind: SessionKind, shown: Brief, draft: Draft | None = None) -> None:
    language = shown.language or forge.session.record.language or "en"
    checks = {
        criterion.id: [describe(parse_check(check), language) for check in criterion.checks]
        for criterion in shown.acceptance
    }
    draft = draft or stored_draft(forge.session) or Draft(shown)
    forge.emit(
        kind,
        brief=brief_to_json(shown),
        checks=checks,
        assumed=[criterion.id for criterion in shown.acceptance if criterion.assumed],
        answers=[
            {"topic": item.topic, "question": item.text, "answer": item.answer} for item in draft.answered
        ],
        beyond=draft.beyond,
        read=str(forge.session.workspace),
    )


def plan(forge: ForgeContext, crew: Crew, earlier: Crew | None = None) -> None:
    changes = None
    if earlier:
        before, after = (write_ork(Program(crew=version)).splitlines() for version in (earlier, crew))
        changes = [line for line in list(unified_diff(before, after, n=0))[2:] if line[0] in "+-"]
    iteration = forge.session.record.iteration
    forge.emit(
        "blueprint.ready",
        blueprint=crew_to_json(crew),
        iteration=iteration,
        changes=changes,
        recipes=_recipes(crew, forge.session.record.language),
    )


def validation(emit: Emit, loaded: Loaded, attempt: int = 1) -> None:
    def worded(severity: str) -> list[str]:
        return [f"{item.code}: {item.message}" for item in loaded.diagnostics if item.severity == severity]

    emit(
        "validation.result",
        ok=not has_errors(loaded.diagnostics),
        errors=worded("error"),
        warnings=worded("warning"),
        attempt=attempt,
        diagnostics=as_json(loaded.diagnostics),
        report=as_text(loaded.diagnostics, loaded.sources) or None,
    )


def verdict(forge: ForgeContext, stored: dict[str, object]) -> None:
    run = forge.session.json(LAST_RUN)
    shown = {name: run.get(name) for name in (*METRICS, "output", "deliverables", "steps")}
    shown["criteriaChanges"] = to_data(forge.session.record.criteria_changes) or None
    forge.emit("verdict.ready", **(stored | shown))


def _recipes(crew: Crew, language: str) -> dict[str, list[str]] | None:
    """Each step in plain words, in the order of the work."""
    if not crew.steps:
        return None
    from orkeon.compiler.recipe import recipe
    from orkeon.grammar.steps import columns_of

    columns = columns_of(crew)
    return {step.key: list(recipe(step, columns, language or "en", crew=crew)) for step in crew.steps}
