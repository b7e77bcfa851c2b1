"""Running a `table` step."""

from collections.abc import Iterable

from attrs import evolve

from orkeon.compiler.recipe.display_names import source_name
from orkeon.grammar.ir import EachStep, TableStep
from orkeon.grammar.steps import gives_messages
from orkeon.grammar.texts import Wording, translated
from orkeon.runtime.data.values import Table
from orkeon.runtime.steps.job import Job
from orkeon.runtime.steps.report import Note
from orkeon.runtime.steps.series import later_version
from orkeon.runtime.steps.step_context import StepContext, StepResult
from orkeon.runtime.steps.step_recipe import recipe_of
from orkeon.runtime.steps.table.source_readers import read
from orkeon.runtime.steps.table.source_reading import Reading


def run(step: TableStep, context: StepContext) -> StepResult:
    def told(texts: Iterable[str]) -> tuple[str, ...]:
        return tuple(translated(text, context.job.language) for text in texts)

    reading = _latest(step, context)
    table = reading.table
    context.unread += told(reading.gaps)
    steps = context.run.crew.steps
    # An `each` step lists the items that it could not read, so they need not stop the run.
    if not any(isinstance(other, EachStep) and other.source == step.key for other in steps):
        context.unread += told(reading.unreadable)
    if step.changes and not gives_messages(step):
        from orkeon.runtime.steps.table.changed import what_changed

        result = what_changed(table, step, context.job, reading.earlier)
    else:
        result = StepResult(_as_promised(table, step, context.job), labels=reading.labels, news=reading.news)
    assert isinstance(result.output, Table)
    guessed = (part.text for part in table.set_aside if part.reason == "guessed")
    doubts: list[str] = [Wording("tables.guessed", text=text) for text in dict.fromkeys(guessed)]
    if result.news and result.news.doubt:
        doubts.append(result.news.doubt)
    warnings = told((*reading.warnings, *doubts))
    for warning in warnings:
        context.emit("warning", message=warning)
    recipe = recipe_of(step, context, result.output)
    notes = told((*result.notes, *reading.unreadable, *reading.notes, *warnings))
    # Nobody watches a scheduled run, so its warnings must reach whoever reads the result.
    labels = (*result.labels, *(Note("warning", text=warning) for warning in warnings))
    return evolve(result, recipe=recipe, notes=notes, labels=labels)


def _latest(step: TableStep, context: StepContext) -> Reading:
    """A team that watches offers.csv goes on with offers-2027-01-02.csv. Others say that it is there."""
    job = context.job
    named = [other.source for other in context.run.crew.steps if isinstance(other, TableStep)]
    newer = later_version(step.source, job.mounts, named)
    if newer and step.changes:
        return read(evolve(step, source=newer), job)
    reading = read(step, job)
    if not newer:
        return reading
    names = {"newer": source_name(newer), "name": source_name(step.source)}
    return evolve(reading, warnings=(*reading.warnings, Wording("sources.later_version", **names)))


def _as_promised(table: Table, step: TableStep, job: Job) -> Table:
    """Only the contract's columns, in its order, so that `SELECT *` means what it meant in the trial."""
    names = tuple(column.name for column in step.columns)
    if not names or names == table.names:
        return table
    from orkeon.runtime.data.query import run_query

    listed = ", ".join(f'"{name}"' for name in names)
    rows = run_query(f"SELECT {listed} FROM source", {"source": table}, job.today).rows
    columns = tuple(table.columns[table.names.index(name)] for name in names)
    return evolve(table, columns=columns, rows=rows, key=table.key if set(table.key) <= set(names) else ())
