"""One typed reading of a need. Code offers the choices, the model picks, and code checks what it picked."""

from collections.abc import Mapping, Sequence

from orkeon.forge.answer_schemas import choice, choices
from orkeon.forge.stages.interview.choosing import (
    NO_MAILBOX,
    beyond_doubt,
    borne_out,
    candidates,
    chosen,
    with_named_columns,
)
from orkeon.forge.stages.interview.clauses import checkable_ending, clauses, without
from orkeon.forge.stages.interview.file_names import named_in
from orkeon.forge.stages.interview.parts import Parts, read_parts
from orkeon.forge.stages.interview.questioning import fill_in
from orkeon.forge.stages.interview.source_list import Source, free_text, tables_of
from orkeon.forge.survey import DOCUMENTS, TABULAR, Survey
from orkeon.grammar.frozen import frozen
from orkeon.grammar.ir import JobKind
from orkeon.grammar.paths import WORKSPACE
from orkeon.grammar.references import urls
from orkeon.grammar.words import words
from orkeon.rules.catalogue import suffix
from orkeon.rules.mentions import Mentions
from orkeon.rules.planning import phrases, speaks_of
from orkeon.runtime.models.base import Model

# A small model chooses better among verbs than among the IR's names.
JOBS: Mapping[str, JobKind] = {
    "calculate": "query",
    "watch": "changes",
    "extract": "each",
    "write": "writing",
}
# How many sources a model is shown and may pick, by whether it is small.
_OFFERED, _PICKED = {True: 7, False: 40}, {True: 3, False: 12}


@frozen
class Reading:
    job: JobKind
    files: tuple[str, ...]
    # Files that the need names, and the folder does not have.
    missing: tuple[str, ...]
    lacks_mailbox: bool
    parts: Parts


def read_need(
    need: str, survey: Survey, connected: Sequence[str], model: Model, files: Sequence[str] | None = None
) -> Reading:
    """`connected` are the mailboxes and databases of the settings. `files` are not in question if given."""
    named, small = named_in(need, survey), model.info.profile.small
    parts = read_parts(need, named.absent, model)
    work = without(need, parts.asides)
    sources = candidates(work, parts.sending, named, survey, connected, files, _OFFERED[small])
    settled = beyond_doubt(need, named, sources) if files is None else tuple(files)
    by_label = {source.label: source for source in sources}
    fields = {
        "job": choice(_jobs(need, sources)),
        "files": choices(by_label, _PICKED[small]) if settled is None else None,
    }
    listed = "".join(f"- {source.label}{': ' if source.shape else ''}{source.shape}\n" for source in sources)
    answer = fill_in(
        model, "reading", fields, f"Files:\n{listed}Request: {work}" if sources else f"Request: {work}"
    )
    if settled is None:
        picked = [by_label[label] for label in answer.get("files", ())]
        # Each row of one table is read on its own, so a second table would go unused.
        if answer.get("job") == "extract" and picked and picked[0].is_table:
            picked = picked[:1]
        if small:
            picked = borne_out(picked, sources, named)
        if small and answer.get("job") == "calculate":
            picked = with_named_columns(picked, sources, named)
        settled = chosen(picked, named)
    paths = tuple(path for path in settled if path != NO_MAILBOX)
    job = JOBS[answer.get("job", "write")]
    if small:
        job = _as_worded(job, work, paths, survey)
    if job == "writing" and parts.output_format in ("csv", "xlsx") and len(paths) == 1:
        job = "each"
    missing = tuple(name for name in named.absent if name != parts.saved_as)
    job = fitting_job(job, paths, survey)
    if job == "each":
        # "Pull the supplier out of each note" is the work itself.
        parts.actions = [action for action in parts.actions if not work.startswith(action)]
    if job == "query":
        parts.actions = [action for action in parts.actions if not _asks_for_rows(action, paths, survey)]
    if job != "writing":
        # In "the clients with at least 3 items", the ending picks rows and sets no limit on the result.
        parts.rules = [rule for rule in parts.rules if rule in clauses(need)]
    return Reading(job, paths, missing, NO_MAILBOX in settled, parts)


def fitting_job(job: JobKind, files: Sequence[str], survey: Survey) -> JobKind:
    """The kind that the model chose, unless these files cannot serve it."""
    inside = [file for path in files for file in survey.within(path)]
    if not inside or not all(path.startswith(WORKSPACE) for path in files):
        return job
    if job == "query" and not any(tables_of(path, survey) for path in files):
        return "each" if len(inside) > len(files) else "writing"
    if not all(suffix(file) in TABULAR for file in inside):
        return job
    tables = [table for path in files for table in tables_of(path, survey)]
    cells = [cell for table in tables for row in table.rows[:50] for cell in row]
    if job == "each" and tables and not any(isinstance(cell, str) and " " in cell for cell in cells):
        return "query"
    # With only an id and a text, there is nothing to count by until the text is read.
    if job == "query" and len(tables) == 1 and len(tables[0].columns) <= 2 and free_text(tables[0]):
        return "each"
    # Two editions of one table, both at hand, are compared with each other and not with a past run.
    is_pair = len(files) == len(tables) == 2 and tables[0].names == tables[1].names
    return "query" if job == "changes" and is_pair else job


def _as_worded(job: JobKind, work: str, files: Sequence[str], survey: Survey) -> JobKind:
    """A small model watches a document that it is asked about, and calculates what has changed."""
    if files and all("*" not in path and suffix(path) in DOCUMENTS - TABULAR for path in files):
        is_question = job == "changes" and not speaks_of(Mentions(work), "news_word", "new_word")
        has_length = job == "each" and len(files) == 1 and checkable_ending(work)
        return "writing" if is_question or has_length else job
    tables = [table for path in files for table in tables_of(path, survey)]
    columns = [column for table in tables for column in table.columns]
    said = Mentions(work).without(name for column in columns for name in (column.name, *column.values))
    # A date, or a figure for each group, is asked of the rows as they stand.
    is_reckoned = said.months or speaks_of(said, "today_word", "per_word", "count_word", "total_word")
    # "Pull out the failed batches" picks rows, where there is no text to read.
    is_picking = said.months or speaks_of(said, "today_word", "strict_word")
    is_picking = is_picking or any(Mentions(work).names_value(v) for column in columns for v in column.values)
    if job == "each" and is_picking and tables and not any(map(free_text, tables)):
        return "query"
    is_news = len(files) == 1 and not is_reckoned and speaks_of(said, "change_word")
    return "changes" if job == "query" and is_news else job


def _asks_for_rows(order: str, files: Sequence[str], survey: Survey) -> bool:
    """A small model takes "get me the open sites", and the end of "the old and new rent", for actions."""
    names = (name for path in files for table in tables_of(path, survey) for name in table.names)
    rest, said = Mentions(order).without(names), " ".join(words(order))
    is_request = any(said.startswith(f"{phrase} ") for phrase in phrases("request_word"))
    return is_request or rest.is_idle


def _jobs(need: str, sources: Sequence[Source]) -> list[str]:
    if urls(need) and not sources:
        return ["watch", "write"]
    return list(JOBS) if sources else ["write"]
