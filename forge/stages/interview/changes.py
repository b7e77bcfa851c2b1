"""Changes that the user makes to a brief, from a page or typed at the terminal."""

import os
from collections.abc import Iterable
from copy import deepcopy
from pathlib import Path
from typing import TypeVar, get_args

from attrs import evolve

from orkeon.compiler.backends.schedule_files import parse_schedule
from orkeon.forge.known_words import means, mentions
from orkeon.forge.session.draft import Draft
from orkeon.forge.stage_context import ForgeContext
from orkeon.forge.stages.interview.answers import Refused, files_in, take_answer
from orkeon.forge.stages.interview.brief_criteria import bound, with_criteria
from orkeon.forge.stages.interview.calendar import recurrences
from orkeon.forge.stages.interview.drafting import files_question, follow, read_goal
from orkeon.forge.stages.interview.other_inputs import offline, online, with_variable
from orkeon.forge.stages.interview.parts import FORMATS
from orkeon.forge.stages.interview.reading import fitting_job
from orkeon.forge.user import Change
from orkeon.grammar.checks.syntax import CheckError, format_check, parse_check
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.ir import Brief, Criterion, JobKind, Kind
from orkeon.grammar.paths import is_virtual
from orkeon.grammar.words import identifier

T = TypeVar("T", bound=str)


def changed(draft: Draft, changes: Iterable[Change], forge: ForgeContext) -> Draft:
    """All of the changes, or none: a refusal leaves the draft and the session's folder as they were."""
    draft, read = deepcopy(draft), forge.session.record.read
    try:
        for change in changes:
            _make(draft, change, forge)
        if not draft.brief.acceptance:
            raise Refused(draft.brief.language, "no_criterion_left")
        draft.brief = bound(draft.brief, forge.survey())
    except BaseException:
        forge.session.record.read = read
        raise
    return draft


def _make(draft: Draft, change: Change, forge: ForgeContext) -> None:
    brief, value = draft.brief, change.value.strip()
    match change.part:
        case "criterion" | "kind" | "check":
            _change_criterion(draft, change)
        case "goal" if value != brief.goal:
            _change_goal(draft, value, forge)
        case "files":
            _change_files(draft, files_in(value, brief.language, forge), forge)
        case "folder":
            _change_folder(draft, value, forge)
        case "job":
            draft.brief = evolve(brief, job=_one_of(get_args(JobKind), value, brief))
            follow(draft, forge)
        case "answer":
            numbered = {f"q{number}": question for number, question in enumerate(draft.answered, 1)}
            known = numbered | {question.topic.casefold(): question for question in draft.answered}
            if change.name.casefold() not in known:
                raise Refused(brief.language, "no_such_part", name=change.name)
            take_answer(draft, known[change.name.casefold()], value, forge)
        case _:
            draft.brief = _with_field(brief, change)


def _with_field(brief: Brief, change: Change) -> Brief:
    value = "" if means(change.value, "no") else change.value.strip()
    match change.part:
        case "must" | "should" if value:
            return with_criteria(brief, [Criterion("", value, change.part)])
        case "output":
            # Only a format's name and nothing else sets the format: "not Excel" names one too.
            if named := next((name for name in FORMATS if means(value, name)), ""):
                return evolve(brief, output_format=named)
            return evolve(brief, output_description=value)
        case "format":
            return evolve(brief, output_format=_one_of(FORMATS, value or "markdown", brief))
        case "constraint":
            others = [old for n, old in enumerate(brief.constraints, 1) if f"c{n}" != change.name.casefold()]
            kept = others if value or change.name else []
            return evolve(brief, constraints=(*kept, value) if value else tuple(kept))
        case "context":
            return evolve(brief, context=value)
        case "sample":
            return evolve(brief, initial_context=value)
        case "variable":
            known = any(item.name.casefold() == change.name.casefold() for item in brief.inputs)
            return with_variable(
                brief, change.name if known else identifier(change.name), change.value.strip()
            )
        case "network":
            return online(brief) if means(value, "yes") else offline(brief)
        case "schedule":
            return evolve(brief, schedule=_schedule(value, brief))
        case "destination":
            return evolve(brief, destination=value)
    return brief


def _change_criterion(draft: Draft, change: Change) -> None:
    brief, value = draft.brief, change.value.strip()
    old = next((item for item in brief.acceptance if item.id.casefold() == change.name.casefold()), None)
    if old is None:
        raise Refused(brief.language, "no_such_part", name=change.name)
    new: Criterion | None
    if change.part == "kind":
        new = evolve(old, kind=_one_of(get_args(Kind), value, brief))
    elif change.part == "check":
        try:
            checks = (format_check(parse_check(value)),) if value else ()
        except CheckError as error:
            raise OrkeonError("FORGE-CHANGE-REFUSED", error.message) from None
        new = evolve(old, checks=checks, partial=False)
    elif value == old.statement:
        return
    else:
        new = Criterion(old.id, value, old.kind) if value else None
    if old.assumed and change.part == "criterion":
        draft.declined.append(old.statement)
    replaced = (new if item is old else item for item in brief.acceptance)
    draft.brief = evolve(brief, acceptance=tuple(filter(None, replaced)))


def _change_goal(draft: Draft, goal: str, forge: ForgeContext) -> None:
    before = draft.brief
    if not goal:
        raise Refused(before.language, "no_goal")
    draft.brief = evolve(before, goal=goal)
    reading = read_goal(draft, forge)
    if reading.missing:
        raise Refused(
            before.language, "no_such_file", name=reading.missing[0], folder=forge.session.workspace
        )
    _change_files(draft, reading.files or before.files, forge, before)


def _change_files(
    draft: Draft, files: tuple[str, ...], forge: ForgeContext, before: Brief | None = None
) -> None:
    brief, gone = draft.brief, set((before or draft.brief).files) - set(files)
    criteria = tuple(
        evolve(item, checks=(), partial=False)
        if not item.assumed and any(path in check for path in gone for check in item.checks)
        else item
        for item in brief.acceptance
    )
    job = brief.job and fitting_job(brief.job, files, forge.survey())
    draft.brief = evolve(brief, files=files, acceptance=criteria, job=job)
    follow(draft, forge)


def _change_folder(draft: Draft, folder: str, forge: ForgeContext) -> None:
    path = Path(os.path.expanduser(folder)).resolve() if "\0" not in folder else None  # noqa: PTH111
    if not folder or path is None or not path.is_dir():
        raise Refused(draft.brief.language, "no_such_folder", folder=folder)
    forge.session.record.read = str(path)
    look_again(draft, forge)


def look_again(draft: Draft, forge: ForgeContext) -> None:
    """In another folder, the files stay if they are all there, and are chosen afresh if not."""
    survey, files = forge.survey(), draft.brief.files
    draft.folder = str(survey.folder)
    inside = [survey.within(path) for path in files if is_virtual(path)]
    if files and all(found and survey.mounts.exists(found[0]) for found in inside):
        follow(draft, forge)
        return
    reading = read_goal(draft, forge)
    draft.questions = [item for item in draft.answered if item.subject not in ("files", "sample")]
    if question := files_question(draft.brief, reading, survey):
        draft.questions.append(question)


def _schedule(value: str, brief: Brief) -> str:
    try:
        return value.lower() if not value or parse_schedule(value) else ""
    except OrkeonError:
        if said := next((time.schedule for time in recurrences(value) if "@" not in value), ""):
            return said
        raise Refused(brief.language, "bad_schedule", words=value) from None


def _one_of(names: Iterable[T], value: str, brief: Brief) -> T:
    if name := next((name for name in names if mentions(value, name)), None):
        return name
    raise Refused(brief.language, "not_one_of", value=value, names=", ".join(names))
