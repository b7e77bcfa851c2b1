"""Asking the user one question at a time, with a transcript."""

from collections.abc import Sequence

from orkeon.forge.stage_context import ForgeContext
from orkeon.forge.user import Reply
from orkeon.grammar.texts import say, wording_to_json
from orkeon.runtime.events import now

_TRANSCRIPT = "transcript.jsonl"


def ask(forge: ForgeContext, topic: str, question: str, options: Sequence[str] = ()) -> Reply:
    session, language = forge.session, forge.session.record.language or "en"
    hint = None if session.has(_TRANSCRIPT) else say(language, "interview.hint")
    forge.tally()
    _note(forge, "assistant", question)
    forge.emit(
        "assistant.message",
        text=question,
        wording=wording_to_json(question),
        topic=topic,
        options=list(options) or None,
        hint=hint,
        language=language,
    )
    with forge.meter.paused():
        reply = forge.user.reply(topic)
    changes = (f"{change.name or change.part}: {change.value}" for change in reply.changes)
    _note(forge, "user", "\n".join(filter(None, [*changes, reply.text])))
    return reply


def _note(forge: ForgeContext, role: str, text: str) -> None:
    forge.session.save(forge.session.with_line(_TRANSCRIPT, {"ts": now(), "role": role, "text": text}))
