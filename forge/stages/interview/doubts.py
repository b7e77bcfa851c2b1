"""The questions that a job's own data raises. Code lists the values, and the model says which count."""

from collections.abc import Iterator
from itertools import islice

from orkeon.forge.asking import choice
from orkeon.forge.session.draft import Question
from orkeon.forge.stages.interview.clauses import clauses
from orkeon.forge.stages.interview.questioning import fill_in
from orkeon.forge.stages.interview.sources import tables_of
from orkeon.forge.survey import TABULAR, Survey
from orkeon.forge.vocabulary import means
from orkeon.grammar.ir import Brief
from orkeon.grammar.texts import Wording, say, translated
from orkeon.rules.catalogue import suffix
from orkeon.rules.mentions import Mentions
from orkeon.rules.planning import speaks_of
from orkeon.runtime.data.values import Table
from orkeon.runtime.models.base import Model

_MOST, _MOST_COLUMNS, _MOST_VALUES, _LONGEST_VALUE, _SAMPLED_ROWS = 3, 6, 7, 30, 1000


def doubts(brief: Brief, survey: Survey, model: Model) -> list[Question]:
    if brief.job != "query":
        return []
    tables = (table for path in brief.files if suffix(path) in TABULAR for table in tables_of(path, survey))
    columns = dict(islice((column for table in tables for column in _categories(table)), _MOST_COLUMNS))
    listed = "\n".join(f"{heading}: {', '.join(values)}" for heading, values in columns.items())
    column = fill_in(model, "doubts", {"state": choice([*columns, "none"])}, listed).get("state", "")
    doubted = _doubted(brief.goal, column, columns[column], model) if column in columns else ()
    options = [say(brief.language, "interview.count_them"), say(brief.language, "interview.leave_them")]
    return [
        Question(
            "data",
            f"data.{number}",
            translated(Wording("interview.ask_value", column=column, value=value), brief.language),
            options,
            about=[column, value],
        )
        for number, value in enumerate(islice(doubted, _MOST))
    ]


def ruling(question: Question, answer: str, language: str) -> str:
    """The answer as a sentence that stands alone. Whatever follows a yes or a no keeps the user's words."""
    if not question.about:
        return " ".join(f"{question.text} {answer}".split())
    column, value = question.about
    first, *rest = clauses(answer) or [answer]
    for term, key in (("yes", "interview.value_counts"), ("no", "interview.value_left_out")):
        if means(first, term):
            return ", ".join([say(language, key, column=column, value=value), *rest])
    return " ".join(f"{column} {value}: {answer}".split())


def _doubted(goal: str, column: str, values: list[str], model: Model) -> Iterator[str]:
    """The values on which the model's sense of the need departs from its letter, which a query follows."""
    wording = Mentions(goal)
    named = [value for value in values if wording.names(value)]
    # With "by status" every value has its own line.
    if not named and wording.names(column):
        return
    by_letter = "yes" if not named or speaks_of(wording.without(named), "negative_word") else "no"
    for value in values:
        if value not in named:
            fields = {"counts": choice(["yes", "no", "maybe"])}
            if (
                fill_in(model, "doubts", fields, f"Request: {goal}\n{column}: {value}?")["counts"]
                != by_letter
            ):
                yield value


def _categories(table: Table) -> Iterator[tuple[str, list[str]]]:
    """By heading, the values of each column that has only a few."""
    rows = list(islice(table.rows, _SAMPLED_ROWS))
    for at, column in enumerate(table.columns):
        values = sorted({str(row[at]) for row in rows if row[at]}) if column.type == "text" else []
        if 1 < len(values) <= min(_MOST_VALUES, len(rows) - 1) and max(map(len, values)) <= _LONGEST_VALUE:
            yield column.heading or column.name, values
