"""A session as the page shows it: its files, and what its child has said."""

from pathlib import PurePath
from typing import Any

from orkeon.compiler.diagnostic_output import as_json
from orkeon.forge.session.draft import stored_draft
from orkeon.forge.session.folder import BLUEPRINT, BRIEF, CREW, LAST_RUN, Session
from orkeon.forge.session.trials import summaries
from orkeon.grammar.checks.syntax import describe, parse_check
from orkeon.grammar.ir import Brief
from orkeon.grammar.json.stored import to_data
from orkeon.grammar.json.writer import brief_to_json
from orkeon.studio.cards import plan_view
from orkeon.studio.live import Live
from orkeon.studio.messages import Fault
from orkeon.studio.offers import Offers
from orkeon.studio.results import trial_view


def session_view(session: Session, live: Live, offers: Offers, language: str) -> dict[str, Any]:
    record, draft = session.record, stored_draft(session)
    spoken = record.language or "en"
    view: dict[str, Any] = {
        "record": to_data(record),
        "live": live.view(),
        "error": live.error or (_stored_error(session) if record.error and not live.action else None),
        "folderGone": not session.workspace.is_dir(),
        "answers": [
            {"topic": item.topic, "question": item.worded, "answer": item.answer}
            for item in (draft.answered if draft else ())
        ],
    }
    if live.draft and draft:
        view["live"]["draft"] = _brief_view(draft.brief, language)
    if session.has(BRIEF):
        view["brief"] = _brief_view(session.brief(), language)
    if live.busy:
        # crew/ may be half written, and the last verdict is about to be replaced.
        return view | (plan_view(session.blueprint(), spoken, language) if session.has(BLUEPRINT) else {})
    view |= {
        "mark": session.revision(),
        "tried": session.has(f"runs/{record.iteration}"),
        "trials": summaries(session),
    }
    if crew := session.plan():
        view |= plan_view(crew, spoken, language) | {"diagnostics": _diagnostics(session)}
    if verdict := session.verdict():
        view["result"] = trial_view(session, session.json(LAST_RUN), verdict, offers, language)
    return view


def current_brief(session: Session) -> Brief:
    """The settled one, or the one that the interview has so far."""
    if session.has(BRIEF):
        return session.brief()
    draft = stored_draft(session)
    return draft.brief if draft else Brief(session.record.need)


def _stored_error(session: Session) -> Fault:
    """It is kept as one line, which begins with its code."""
    text = session.record.error
    return Fault(text.partition(": ")[0], text)


def _brief_view(brief: Brief, language: str) -> dict[str, Any]:
    """In the shape of a `brief.drafted` event."""
    checks = {
        item.id: [describe(parse_check(check), language) for check in item.checks]
        for item in brief.acceptance
    }
    return {"brief": brief_to_json(brief), "checks": checks}


def _diagnostics(session: Session) -> list[dict[str, Any]]:
    """Each file of crew/ is named after the card that it holds."""
    found = as_json(session.load().diagnostics) if session.has(CREW) else []
    return [item | {"card": PurePath(item["file"]).stem} for item in found]
