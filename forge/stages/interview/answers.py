"""What an answer to a question does to the brief."""

import re

from attrs import evolve

from orkeon.forge.answer_schemas import choice
from orkeon.forge.known_words import means, mentions
from orkeon.forge.session.draft import Draft, Question
from orkeon.forge.stage_context import ForgeContext
from orkeon.forge.stages.interview.brief_criteria import with_criteria
from orkeon.forge.stages.interview.clauses import is_checkable, sentences
from orkeon.forge.stages.interview.doubts import ruling
from orkeon.forge.stages.interview.drafting import follow, read_goal
from orkeon.forge.stages.interview.file_names import named_in
from orkeon.forge.stages.interview.other_inputs import offline, online, with_sample, with_variable
from orkeon.forge.stages.interview.questioning import fill_in
from orkeon.forge.stages.interview.source_list import all_sources, stems
from orkeon.forge.survey import short
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.ir import Criterion
from orkeon.grammar.paths import WORKSPACE
from orkeon.grammar.references import urls
from orkeon.grammar.texts import Wording, translated
from orkeon.runtime.models.base import Model

_MOST_MUSTS = 8


class Refused(OrkeonError):
    """An answer or a change that was understood, and cannot be taken."""

    def __init__(self, language: str, key: str, **values: object) -> None:
        super().__init__("FORGE-CHANGE-REFUSED", translated(Wording(f"interview.{key}", **values), language))


def take_answer(draft: Draft, question: Question, answer: str, forge: ForgeContext) -> None:
    """An earlier answer to the same question is taken back."""
    answer = "" if means(answer, "unknown") else answer.strip()
    match question.subject:
        case "variable":
            name = question.topic.partition(".")[2]
            draft.brief = with_variable(draft.brief, name, answer or name)
        case "files":
            _take_files(draft, question, answer, forge)
        case "sample":
            blank = evolve(draft.brief, initial_context="")
            draft.brief = blank if means(answer, "no", "yes") else with_sample(blank, answer)
            follow(draft, forge)
        case "network":
            _take_network(draft, question, allowed=means(answer, "yes"))
            follow(draft, forge)
        case "data":
            kept = [line for line in draft.brief.context.splitlines() if line not in question.added]
            question.added = [ruling(question, answer, draft.brief.language)] if answer else []
            draft.brief = evolve(draft.brief, context="\n".join([*kept, *question.added]))
        case "must":
            _take_musts(draft, question, answer, forge.model())
    question.answer = answer


def files_in(answer: str, language: str, forge: ForgeContext) -> tuple[str, ...]:
    """Names, patterns, folders, a mailbox, "all" or "none". Anything that is not there is refused."""
    survey = forge.survey()
    if means(answer, "all") or answer.strip() in (".", "./", WORKSPACE):
        return (WORKSPACE,)
    if means(answer, "no") or not answer.strip():
        return ()
    named = named_in(answer, survey)
    if named.absent:
        raise Refused(language, "no_such_file", name=named.absent[0], folder=survey.folder)
    parts = [short(part.strip()).strip("/") for part in re.split("[,;\n]", answer)]
    folders = [
        f"{WORKSPACE}/{part}" for part in parts if part and survey.mounts.is_dir(f"{WORKSPACE}/{part}")
    ]
    files = [*named.found, *folders, *(name for name in forge.connected() if name in parts)]
    if not files:
        own = {
            source.path: stems(source.label.rpartition(".")[0] or source.label)
            for source in all_sources(survey)
        }
        files = [path for path, name in own.items() if name and name <= stems(answer)]
    if not files:
        raise Refused(language, "no_such_file", name=answer, folder=survey.folder)
    return tuple(dict.fromkeys(files))


def _take_files(draft: Draft, question: Question, answer: str, forge: ForgeContext) -> None:
    brief = draft.brief
    if urls(answer):
        draft.brief = with_sample(brief, answer)
        follow(draft, forge)
        return
    if means(answer, "yes") and len(question.options) == 1:
        answer = question.options[0]
    files = files_in(answer, brief.language, forge)
    named = named_in(brief.goal, forge.survey())
    if named.absent and len(files) == 1 and named.absent[0] in question.text:
        draft.brief = evolve(brief, goal=brief.goal.replace(named.absent[0], short(files[0])))
    read_goal(draft, forge, tuple(dict.fromkeys([*named.found, *files])))


def _take_network(draft: Draft, question: Question, *, allowed: bool) -> None:
    """A refusal takes the addresses out of the goal, so the goal is kept for a change of mind."""
    brief = draft.brief
    if question.added and offline(evolve(brief, goal=question.added[0])).goal == brief.goal:
        brief = evolve(brief, goal=question.added[0])
    question.added = [brief.goal]
    draft.brief = online(brief) if allowed else offline(brief)


def _take_musts(draft: Draft, question: Question, answer: str, model: Model) -> None:
    statements, goes_on = _requirements(answer, model)
    kept = tuple(item for item in draft.brief.acceptance if item.statement not in question.added)
    draft.brief = with_criteria(evolve(draft.brief, acceptance=kept), (Criterion("", s) for s in statements))
    question.added = [item.statement for item in draft.brief.acceptance[len(kept) :]]
    number = sum(other.subject == "must" for other in draft.questions)
    if question.answer is None and (question.added or goes_on) and number < _MOST_MUSTS:
        text = translated(
            Wording("interview.ask_more" if statements else "interview.ask_which"), draft.brief.language
        )
        draft.questions.append(Question("must", f"must.{number}", text))


def _requirements(answer: str, model: Model) -> tuple[list[str], bool]:
    """The sentences of the answer that are criteria, and whether it announces more."""
    heard = {sentence: _heard_as(sentence, model) for sentence in sentences(answer)}
    return [sentence for sentence in heard if heard[sentence] == "rule"], "more" in heard.values()


def _heard_as(sentence: str, model: Model) -> str:
    """As an answer to "Anything else?": a `rule`, `finished`, or `more` to come."""
    if means(sentence, "yes", "no", "unknown"):
        is_assent = means(sentence, "assent") and not mentions(sentence, "all")
        return "more" if is_assent else "finished"
    if is_checkable(sentence):
        return "rule"
    fields = {"is": choice(["rule", "finished", "more"])}
    return str(fill_in(model, "answer", fields, f"Answer: {sentence}")["is"])
