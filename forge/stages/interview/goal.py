"""What the planner needs to know of a goal."""

from orkeon.forge.session.draft import stored_draft
from orkeon.forge.session.folder import Session
from orkeon.forge.stage_context import ForgeContext
from orkeon.forge.stages.interview.calendar import recurrences
from orkeon.forge.stages.interview.clauses import without
from orkeon.forge.stages.interview.file_names import base_name, spelt_names
from orkeon.forge.stages.interview.reading import read_need
from orkeon.grammar.ir import Brief, JobKind
from orkeon.grammar.words import folded


def work_of(session: Session) -> str:
    """The goal without the words that say when it runs and where its result goes."""
    goal, draft = session.brief().goal, stored_draft(session)
    return without(
        goal, draft.asides if draft else [time.words for time in recurrences(goal) if time.says_every]
    )


def result_name(brief: Brief) -> str:
    """The file name that the user gave the result, if any. The interview refuses a name that is neither."""
    inputs = [folded(path) for path in (*brief.files, *brief.left_out)]
    names = map(base_name, spelt_names(f"{brief.output_description}\n{brief.goal}"))
    others = (name for name in names if not any(path.endswith(folded(name)) for path in inputs))
    return next((name for name in others if "*" not in name), "")


def job_of(brief: Brief, forge: ForgeContext) -> JobKind:
    return brief.job or read_need(brief.goal, forge.survey(), (), forge.model(), brief.files).job
