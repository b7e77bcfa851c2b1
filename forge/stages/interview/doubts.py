"""The questions that a job's own data raises. Code lists the values, and the model picks among them."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import islice

from orkeon.forge.answer_schemas import choice
from orkeon.forge.known_words import means
from orkeon.forge.session.draft import Question
from orkeon.forge.stages.interview.clauses import clauses
from orkeon.forge.stages.interview.questioning import fill_in
from orkeon.forge.stages.interview.source_list import tables_of
from orkeon.forge.survey import TABULAR, Survey
from orkeon.grammar.ir import Brief
from orkeon.grammar.texts import Wording, say, translated
from orkeon.grammar.words import folded
from orkeon.rules.catalogue import suffix
from orkeon.rules.mentions import Mentions
from orkeon.runtime.data.values import Table
from orkeon.runtime.models.base import Model

_MOST, _MOST_COLUMNS, _MOST_VALUES, _LONGEST_VALUE, _SAMPLED_ROWS = 3, 6, 7, 30, 1000


def doubts(brief: Brief, survey: Survey, model: Model) -> list[Question]:
    if brief.job != "query":
        return []
    tables = (table for path in brief.files if suffix(path) in TABULAR for table in tables_of(path, survey))
    columns = dict(islice((column for table in tables for column in _categories(table)), _MOST_COLUMNS))
    options = [say(brief.language, "interview.count_them"), say(brief.language, "interview.leave_them")]
    return [
        Question(
            "data",
            f"data.{number}",
            translated(Wording("interview.ask_value", column=column, value=value), brief.language),
            options,
            about=[column, value],
        )
        for number, (column, value) in enumerate(islice(_doubted(brief.goal, columns, model), _MOST))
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


def _doubted(goal: str, columns: Mapping[str, list[str]], model: Model) -> Iterator[tuple[str, str]]:
    wording = Mentions(goal)
    unspoken = {}
    for column, values in columns.items():
        # "Unpaid" speaks of the value "Paid" too.
        negated = [value for value in values if len(value) > 3 and f"{folded(value)} " in f"{folded(goal)} "]
        if named := [value for value in values if wording.names(value)] or negated:
            yield from ((column, value) for value in _borderline(named, values, model))
        elif not wording.names(column):  # with "by status", every value has its own line
            unspoken[column] = values
    listed = "\n".join(f"{column}: {', '.join(sorted(values))}" for column, values in unspoken.items())
    state = fill_in(model, "doubts", {"state": choice([*unspoken, "none"])}, listed).get("state", "")
    # The commonest state is the ordinary one.
    yield from ((state, value) for value in unspoken.get(state, [])[1:])


def _borderline(named: list[str], values: list[str], model: Model) -> list[str]:
    """Beside "Unpaid", "Paid" is the opposite, "Part paid" is between, and the model weighs the rest."""
    asked = folded(named[0])
    others = [value for value in values if value not in named]
    opposites = [
        value for value in others if _negates(folded(value), asked) or _negates(asked, folded(value))
    ]
    others = [value for value in others if value not in opposites]
    between = [value for value in others if any(Mentions(value).names(end) for end in (asked, *opposites))]
    rest = [value for value in others if value not in between] if len(values) > 2 else []
    shown = f"{named[0]}, or also: {', '.join(rest)}?"
    picked = fill_in(model, "doubts", {"borderline": choice([*rest, "none"])}, shown).get("borderline")
    return [*between, *(value for value in rest if value == picked)]


def _negates(value: str, other: str) -> bool:
    """As "unpaid" and "not paid" do "paid"."""
    prefix = value.removesuffix(other)
    return prefix != value and (prefix.isalpha() or means(prefix, "no", "refusal"))


def _categories(table: Table) -> Iterator[tuple[str, list[str]]]:
    """By heading, the values of each column that has only a few, commonest first."""
    rows = list(islice(table.rows, _SAMPLED_ROWS))
    for at, column in enumerate(table.columns):
        uses = Counter(str(row[at]) for row in rows if row[at] and column.type == "text")
        values = [value for value, _ in uses.most_common()]
        if 1 < len(values) <= min(_MOST_VALUES, len(rows) - 1) and max(map(len, values)) <= _LONGEST_VALUE:
            yield column.heading or column.name, values
