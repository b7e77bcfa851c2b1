"""From a need to a first brief, with the questions that are still to be asked."""

from collections.abc import Iterator, Sequence

from attrs import evolve

from orkeon.forge.known_words import mentions
from orkeon.forge.session.draft import Draft, Question, Subject
from orkeon.forge.stage_context import ForgeContext
from orkeon.forge.stages.interview.brief_criteria import quoted_musts, with_assumed, with_criteria
from orkeon.forge.stages.interview.doubts import doubts
from orkeon.forge.stages.interview.file_names import base_name
from orkeon.forge.stages.interview.other_inputs import addresses, has_other_inputs, hosts_of
from orkeon.forge.stages.interview.parts import Parts
from orkeon.forge.stages.interview.reading import Reading, read_need
from orkeon.forge.stages.interview.source_list import left_out, offered
from orkeon.forge.survey import Survey, short
from orkeon.grammar.ir import Brief, Input
from orkeon.grammar.names import nearest
from orkeon.grammar.references import placeholders
from orkeon.grammar.texts import Wording, say, translated
from orkeon.grammar.words import words

_LISTED = 8


def read_goal(draft: Draft, forge: ForgeContext, files: Sequence[str] | None = None) -> Reading:
    """Fill in all that the goal says, in place of what an earlier goal said."""
    brief, survey = draft.brief, forge.survey()
    forge.emit("progress", text=say(brief.language, "interview.reading"))
    reading = read_need(brief.goal, survey, forge.connected(), forge.model(), files)
    known = {item.name.casefold() for item in brief.inputs}
    brief = evolve(
        brief,
        job=reading.job,
        files=reading.files,
        inputs=(*brief.inputs, *(Input(n) for n in placeholders(brief.goal) if n.casefold() not in known)),
    )
    parts = reading.parts
    if parts.output_format != "markdown" or not brief.output_format:
        brief = evolve(brief, output_format=parts.output_format)
    if parts.recurrence:
        brief = evolve(brief, schedule=parts.recurrence.schedule)
    if parts.sending:
        brief = evolve(brief, destination=_destination(parts, forge))
    musts = quoted_musts(parts.rules, brief, survey)
    unsaid = set(draft.quoted) - {must.statement for must in musts}
    brief = evolve(brief, acceptance=tuple(item for item in brief.acceptance if item.statement not in unsaid))
    draft.brief, draft.quoted = with_criteria(brief, musts), [must.statement for must in musts]
    draft.asides, draft.beyond = list(parts.asides), list(_beyond(reading, draft.brief, forge))
    follow(draft, forge)
    return reading


def follow(draft: Draft, forge: ForgeContext) -> None:
    """Bring what depends on the goal and the files into line with them."""
    survey = forge.survey()
    brief = evolve(draft.brief, left_out=left_out(draft.brief.files, survey))
    draft.brief = with_assumed(brief, draft.declined, survey, forge.model())


def files_question(brief: Brief, reading: Reading, survey: Survey) -> Question | None:
    """Asked when the need names what is not there, or when nothing there seems to serve it."""
    labels = [source.label for source in offered(brief.goal, survey, _LISTED)]
    if reading.missing:
        name = reading.missing[0]
        paths = {base_name(path): short(path) for path in survey.documents}
        if near := nearest(name, paths):
            return _question(brief, "files", "ask_near_file", [paths[near]], name=name, near=paths[near])
        return _question(brief, "files", "ask_missing_file", labels, name=name, folder=survey.folder)
    if reading.files or has_other_inputs(brief) or not labels:
        return None
    return _question(brief, "files", "ask_files", labels, files=", ".join(labels))


def next_question(draft: Draft, forge: ForgeContext) -> Question | None:
    """Each depends on the answers before it, so they are raised one subject at a time."""
    brief, asked = draft.brief, {question.topic for question in draft.questions}
    if waiting := [question for question in draft.questions if question.answer is None]:
        return waiting[0]
    raised = [
        _question(brief, "variable", "ask_variable", topic=f"variable.{item.name}", name=item.name)
        for item in brief.inputs
        if not item.example
    ]
    if not brief.files and not has_other_inputs(brief):
        raised.append(_question(brief, "sample", "ask_sample"))
    if hosts := [host for host in hosts_of(addresses(brief)) if host not in brief.hosts]:
        topic = "network" + "".join(f".{host}" for host in hosts if "network" in asked)
        raised.append(_question(brief, "network", "ask_network", topic=topic, hosts=", ".join(hosts)))
    raised = [question for question in raised if question.topic not in asked][:1]
    if not raised and "must.0" not in asked and not forge.auto:
        known = "; ".join(item.statement for item in brief.acceptance)
        raised = [
            *doubts(brief, forge.survey(), forge.model()),
            _question(brief, "must", "ask_must", topic="must.0", known=known),
        ]
    draft.questions += raised
    return raised[0] if raised else None


def _question(
    brief: Brief, subject: Subject, key: str, options: Sequence[str] = (), topic: str = "", **values: object
) -> Question:
    return Question(
        subject,
        topic or subject,
        translated(Wording(f"interview.{key}", **values), brief.language),
        list(options),
    )


def _destination(parts: Parts, forge: ForgeContext) -> str:
    """Only a destination that the user named: a guess could send the result to the wrong people."""
    said, is_mail = set(words(parts.sending)), parts.channel == "email"
    names = forge.destinations()
    named = (name for name in names if set(words(name)) <= said or (is_mail and mentions(name, "mail")))
    return next(named, parts.channel)


def _beyond(reading: Reading, brief: Brief, forge: ForgeContext) -> Iterator[str]:
    parts = reading.parts
    if reading.lacks_mailbox:
        yield translated(Wording("interview.no_mailbox"), brief.language)
    for action in parts.actions:
        yield translated(Wording("interview.no_action", words=action), brief.language)
    if parts.recurrence and not parts.recurrence.schedule:
        yield translated(Wording("interview.no_schedule", words=parts.recurrence.words), brief.language)
    if parts.sending and brief.destination not in forge.destinations():
        yield translated(
            Wording("interview.no_destination", words=parts.sending, name=brief.destination), brief.language
        )
