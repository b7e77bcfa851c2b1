"""What a step did, in plain words."""

from collections.abc import Mapping

from orkeon.compiler.recipe import recipe
from orkeon.grammar.ir import Column, Step, TableStep
from orkeon.runtime.data.formats import set_aside_lines
from orkeon.runtime.data.values import Table
from orkeon.runtime.steps.step_context import StepContext


def columns_read(context: StepContext) -> dict[str, tuple[Column, ...]]:
    """The real columns of the tables that a step reads, which a crew with no contract does not say."""
    outputs = {key: given.output for key, given in context.inputs.items()}
    return {key: output.columns for key, output in outputs.items() if isinstance(output, Table)}


def recipe_of(
    step: Step, context: StepContext, output: Table | None = None, counts: Mapping[str, int] = {}
) -> tuple[str, ...]:
    columns, language, crew = columns_read(context), context.job.language, context.run.crew
    if output is None:
        return recipe(step, columns, language, crew=crew)
    columns[step.key] = output.columns
    counts = {**counts, "rows": len(output.rows)}
    if not isinstance(step, TableStep):
        return recipe(step, columns, language, counts, crew=crew)
    files = [origin.source for origin in output.origins]
    set_aside = set_aside_lines(output, language)
    return recipe(step, columns, language, counts, crew=crew, set_aside=set_aside, files=files)
