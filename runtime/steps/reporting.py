"""The `report` step: earlier outputs, laid out and staged as deliverables."""

from attrs import evolve

from orkeon.grammar.ir import ReportStep, Section
from orkeon.rules.catalogue import suffix
from orkeon.runtime.data.currencies import mixed_amounts
from orkeon.runtime.data.values import Table, Text, Value
from orkeon.runtime.steps.report import Note, render
from orkeon.runtime.steps.step_context import Run, StepContext, StepResult
from orkeon.runtime.steps.step_recipe import recipe_of

# Of each table, in the run's own output. Its files hold them all.
PRINTED_ROWS = 1000


def run(step: ReportStep, context: StepContext) -> StepResult:
    files = {kind: _rendered(step, kind, context) for kind in set(map(suffix, step.paths))}
    for path in step.paths:
        context.job.mounts.write_bytes(path, files[suffix(path)], is_report=True)
    origins = dict.fromkeys(origin for given in context.inputs.values() for origin in given.output.origins)
    return StepResult(
        Text(_as_text(step, context), tuple(origins)), recipe_of(without_false_totals(step, context), context)
    )


def without_false_totals(step: ReportStep, context: StepContext) -> ReportStep:
    """Amounts in several currencies have no sum, and no scale to be drawn on."""
    sections = []
    for section in step.sections:
        output = context.inputs[section.step].output
        if isinstance(output, Table):
            mixed = _mixed(section, output)
            totals = tuple(name for name in section.totals if name not in mixed and name not in output.faults)
            section = evolve(section, totals=totals, chart=None if mixed else section.chart)
        sections.append(section)
    return evolve(step, sections=tuple(sections))


def notes_of(step: ReportStep, context: StepContext) -> tuple[Note, ...]:
    is_mixed = any(_mixed(section, context.inputs[section.step].output) for section in step.sections)
    return (*context.labels, Note("currencies")) if is_mixed else context.labels


def _mixed(section: Section, output: Value) -> set[str]:
    """The amounts in several currencies that the section would add up or draw."""
    if not isinstance(output, Table) or not (section.totals or section.chart):
        return set()
    # Any other fault leaves its column text.
    faulty = {own.name for own in output.columns if own.type != "text" and own.name in output.faults}
    mixed = mixed_amounts(output) | faulty
    return mixed if section.chart else mixed & set(section.totals)


def preview(key: str, result: StepResult, shared: Run) -> str:
    """The last table of a crew that has no report."""
    context = StepContext(key, shared, {key: result})
    return _as_text(ReportStep(key, (Section(key),)), context)


def _as_text(step: ReportStep, context: StepContext) -> str:
    return _rendered(step, ".md", context, PRINTED_ROWS).decode().strip()


def _rendered(step: ReportStep, kind: str, context: StepContext, rows: int | None = None) -> bytes:
    return render(
        without_false_totals(step, context),
        {key: given.output for key, given in context.inputs.items()},
        title=context.run.crew.goal,
        today=context.job.today,
        language=context.job.language,
        suffix=kind,
        notes=notes_of(step, context),
        preview_rows=rows,
    )
