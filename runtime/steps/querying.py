"""The `query` step: one stored SELECT over earlier tables."""

from contextlib import suppress

from orkeon.compiler.recipe import counting_queries
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.ir import QueryStep
from orkeon.runtime.data.query import run_query
from orkeon.runtime.steps.step_context import StepContext, StepResult
from orkeon.runtime.steps.step_recipe import columns_read, recipe_of


def run(step: QueryStep, context: StepContext) -> StepResult:
    tables = {key: context.table(key) for key in context.inputs}
    output = run_query(step.sql, tables, context.job.today, step.key)
    counts = {f"table:{key.lower()}": len(table.rows) for key, table in tables.items()}
    for label, sql in counting_queries(step, columns_read(context)).items():
        if label in counts:
            continue
        with suppress(OrkeonError):  # the recipe then gives that part without its count
            if isinstance(count := run_query(sql, tables, context.job.today).rows[0][0], int):
                counts[label] = count
    return StepResult(output, recipe_of(step, context, output, counts), labels=context.labels)
