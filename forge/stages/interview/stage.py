"""The Brief stage: read the need, ask what is still open, and have the brief confirmed."""

from copy import deepcopy
from itertools import count

from attrs import evolve

from orkeon.forge import announce
from orkeon.forge.known_words import means
from orkeon.forge.session.draft import Draft, Question, draft_file, stored_draft, stored_interview
from orkeon.forge.session.folder import BLUEPRINT, BRIEF, program_files, title_of
from orkeon.forge.session.machine import Trigger
from orkeon.forge.stage_context import ForgeContext
from orkeon.forge.stages.interview.answers import take_answer
from orkeon.forge.stages.interview.brief_criteria import bound, with_assumed
from orkeon.forge.stages.interview.changes import changed, look_again
from orkeon.forge.stages.interview.clauses import without
from orkeon.forge.stages.interview.commands import parse_change
from orkeon.forge.stages.interview.conversation import ask
from orkeon.forge.stages.interview.drafting import files_question, next_question, read_goal
from orkeon.forge.stages.interview.file_names import named_in
from orkeon.forge.stages.interview.other_inputs import (
    addresses,
    has_other_inputs,
    hosts_of,
    implied_by,
    with_variable,
)
from orkeon.forge.stages.interview.reading import Reading, read_need
from orkeon.forge.stages.interview.source_list import left_out
from orkeon.forge.survey import short
from orkeon.forge.user import Change
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.ir import Brief, JobKind, Program
from orkeon.grammar.languages import language_of
from orkeon.grammar.names import nearest
from orkeon.grammar.references import urls
from orkeon.grammar.texts import Wording, joined, say, translated

# Version 1 kept answers by topic, and also asked these.
_FORMER_TOPICS = {"output": Change("output"), "should": Change("should"), "constraints": Change("constraint")}


def settle_brief(forge: ForgeContext) -> None:
    session = forge.session
    draft = _given(session.brief(), forge) if session.has(BRIEF) else _interview(forge)
    for name, value in forge.variables.items():
        draft.brief = with_variable(draft.brief, name, value)
    brief = draft.brief = bound(draft.brief, forge.survey())
    forge.tally()
    files = {**program_files(Program(brief)), **draft_file(draft, session)}
    with session.moving(Trigger.BRIEF_SUBMITTED, files) as record:
        record.title, record.language = (
            title_of(without(brief.goal, draft.asides)),
            brief.language or record.language,
        )
    announce.brief(forge, "brief.ready", brief, draft)


def _given(brief: Brief, forge: ForgeContext) -> Draft:
    """A brief from a file keeps all that it says, and is read for what it leaves out."""
    brief = evolve(brief, hosts=brief.hosts or hosts_of(addresses(brief)))
    if forge.session.has(BLUEPRINT) or (brief.job and brief.files):
        return Draft(brief)
    survey = forge.survey()
    described = (f"{item.description} {item.example}" for item in brief.inputs)
    text = "\n".join([brief.goal, brief.context, *described, *(item.statement for item in brief.acceptance)])
    named = named_in(text, survey).found
    files = brief.files or (named if named or has_other_inputs(brief) else None)
    reading = read_need(brief.goal, survey, forge.connected(), forge.model(), files)
    _refuse_without_inputs(reading, forge)
    brief = evolve(
        brief,
        job=brief.job or reading.job,
        files=reading.files,
        left_out=left_out(reading.files, survey),
        output_format=brief.output_format or reading.parts.output_format,
    )
    return Draft(brief, asides=list(reading.parts.asides))


def _interview(forge: ForgeContext) -> Draft:
    session = forge.session
    draft = stored_draft(session) or _first_draft(forge)
    if draft.folder != str(session.workspace):
        look_again(draft, forge)
    told: list[str] = []
    shown = None
    while True:
        question = next_question(draft, forge)
        session.save(draft_file(draft, session))
        for notice in draft.beyond:
            if notice not in told:
                told.append(notice)
                forge.emit("warning", code="FORGE-BEYOND-REACH", message=notice)
        if forge.auto and not question:
            return draft
        if question:
            draft = _put(question, draft, forge)
            continue
        draft.brief = bound(draft.brief, forge.survey())
        is_new, shown = draft.brief != shown, draft.brief
        if is_new:
            announce.brief(forge, "brief.drafted", draft.brief, draft)
        draft, confirmed = _confirm(draft, forge, "ask_confirm" if is_new else "ask_change")
        if confirmed and not next_question(draft, forge):
            return draft


def _first_draft(forge: ForgeContext) -> Draft:
    record = forge.session.record
    record.need = record.need or _ask_need(forge)
    record.language = language_of(record.need, record.language or "en")
    draft = Draft(Brief(record.need, language=record.language), folder=str(forge.session.workspace))
    if forge.session.has(BLUEPRINT):
        draft.brief = _around_plan(draft.brief, forge)
    else:
        reading = read_goal(draft, forge)
        if forge.auto:
            _refuse_without_inputs(reading, forge)
        elif question := files_question(draft.brief, reading, forge.survey()):
            draft.questions.append(question)
    for name, value in forge.variables.items():
        draft.brief = with_variable(draft.brief, name, value)
    for topic, answer in stored_interview(forge.session).answers.items():
        if topic in _FORMER_TOPICS and not means(answer, "unknown", "yes"):
            draft = changed(draft, [evolve(_FORMER_TOPICS[topic], value=answer)], forge)
    return draft


def _around_plan(brief: Brief, forge: ForgeContext) -> Brief:
    """A plan was given, so it says what the job is and what it reads."""
    crew = forge.session.blueprint()
    hosts = hosts_of(url for task in crew.tasks for url in urls(task.description))
    brief = evolve(implied_by(crew), goal=brief.goal, language=brief.language, hosts=hosts)
    job: JobKind = "query" if crew.steps and not crew.tasks else "writing"
    return with_assumed(evolve(brief, job=job), (), forge.survey(), forge.model())


def _ask_need(forge: ForgeContext) -> str:
    language, former = forge.session.record.language, stored_interview(forge.session).answers
    for turn in count():
        topic = f"need.{turn}"
        if forge.auto and topic not in former:
            raise OrkeonError("FORGE-BRIEF-INCOMPLETE", Wording("forge.no_need"))
        question = translated(Wording("interview.ask_need_again" if turn else "interview.ask_need"), language)
        need = former.get(topic) or ask(forge, topic, question).text.strip()
        if need and not means(need, "unknown", "yes", "no"):
            break
    return need


def _refuse_without_inputs(reading: Reading, forge: ForgeContext) -> None:
    """With nobody to ask, a team is not planned on a file or a mailbox that is not there."""
    record, survey = forge.session.record, forge.survey()
    if reading.lacks_mailbox:
        reasons = [Wording("interview.no_mailbox")]
    elif reading.missing:
        reasons = [Wording("interview.no_such_file", name=reading.missing[0], folder=survey.folder)]
        if near := nearest(reading.missing[0], map(short, survey.documents)):
            reasons.append(Wording("interview.did_you_mean", near=near))
    elif reading.job != "writing" and not reading.files and not urls(record.need):
        reasons = [Wording("interview.nothing_serves", folder=survey.folder)]
    else:
        return
    reasons.append(Wording("interview.other_folder", slug=record.slug))
    raise OrkeonError("FORGE-BRIEF-INCOMPLETE", joined(reasons, " "))


def _put(question: Question, draft: Draft, forge: ForgeContext) -> Draft:
    former = stored_interview(forge.session).answers
    answer = former.get(question.topic, former.get(f"{question.topic}.0")) if not question.refusals else None
    if answer is None and forge.auto:
        if question.subject == "files":
            raise OrkeonError(
                "FORGE-BRIEF-INCOMPLETE",
                Wording("forge.needs_answer", question=question.text),
            )
        answer = "yes" if question.subject == "network" else ""
    changes: tuple[Change, ...] = ()
    if answer is None:
        topic = f"{question.topic}.{question.refusals}" if question.refusals else question.topic
        reply = ask(forge, topic, question.worded, question.options)
        answer, changes = reply.text, reply.changes
    # A wrong folder shows at these questions, so it can be put right there.
    if (
        question.subject in ("files", "sample")
        and (typed := parse_change(answer, ()))
        and typed.part == "folder"
    ):
        changes = (typed,)
    try:
        if changes:
            return changed(draft, changes, forge)
        taken = deepcopy(draft)
        take_answer(taken, taken.questions[draft.questions.index(question)], answer, forge)
    except OrkeonError as error:
        _tell_refusal(error, forge)
        question.refusals += 1
        return draft
    return taken


def _confirm(draft: Draft, forge: ForgeContext, key: str) -> tuple[Draft, bool]:
    reply = ask(forge, f"confirm.{draft.turns}", say(draft.brief.language, f"interview.{key}"))
    draft.turns += 1
    agrees = reply.confirms or means(reply.text, "yes") or means(reply.text, "unknown")
    changes = reply.changes
    if not agrees and (typed := parse_change(reply.text, [item.id for item in draft.brief.acceptance])):
        changes = (typed,)
    if not changes:
        return draft, agrees or not reply.text.strip()
    try:
        return changed(draft, changes, forge), agrees
    except OrkeonError as error:
        _tell_refusal(error, forge)
        return draft, False


def _tell_refusal(error: OrkeonError, forge: ForgeContext) -> None:
    if error.code != "FORGE-CHANGE-REFUSED":
        raise error
    forge.emit("error", code=error.code, message=error.message, recoverable=True)
