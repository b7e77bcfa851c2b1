"""Each step in plain words, generated from the IR and never by a model."""

from collections.abc import Mapping, Sequence

from orkeon.compiler.recipe.display_names import heading_of, labels_of, listed, source_name, with_count
from orkeon.grammar.ir import Column, Crew, EachStep, QueryStep, ReportStep, Step, TableStep
from orkeon.grammar.steps import gives_messages, gives_news, is_mail
from orkeon.grammar.texts import say

Columns = Mapping[str, Sequence[Column]]

_NAMED_FILES = 3


def recipe(
    step: Step,
    columns: Columns,
    language: str,
    counts: Mapping[str, int] | None = None,
    *,
    crew: Crew | None = None,
    set_aside: Sequence[str] = (),
    files: Sequence[str] = (),
) -> tuple[str, ...]:
    """`counts` holds the answers to `counting_queries`, and under "rows" the size of the step's output."""
    counts, labels = counts or {}, labels_of(crew, language)
    match step:
        case TableStep():
            return (*_table(step, language, counts.get("rows"), files), *set_aside)
        case QueryStep():
            # sqlglot is slow to load.
            from orkeon.compiler.recipe.sentences import query_sentences

            return query_sentences(step.sql, columns, language, counts, labels)
        case EachStep():
            return _each(step, language, counts.get("rows"), labels)
        case ReportStep():
            return _report(step, columns, language, _with_result(labels, crew, language))


def counting_queries(step: QueryStep, columns: Columns) -> dict[str, str]:
    """For each table and each clause that drops or merges rows, a query that counts what is left."""
    from orkeon.compiler.recipe.counting import counting_sql

    return counting_sql(step.sql, columns)


def _table(step: TableStep, language: str, rows: int | None, files: Sequence[str]) -> list[str]:
    source = source_name(step.source)
    if step.newest:
        source = say(language, "recipe.newest", source=source)
    names = [source_name(file) for file in dict.fromkeys(files) if file != step.source]
    if len(names) > _NAMED_FILES:
        source += f" ({say(language, 'recipe.files', count=len(names))})"
    elif names:
        source += f" ({', '.join(names)})"
    if is_mail(step.source):
        source = say(
            language, "sources.attached" if step.part else "sources.messages", part=step.part, source=source
        )
    elif step.part:
        source = say(language, "recipe.part", part=step.part, source=source)
    reading = say(language, "recipe.read_documents" if step.documents else "recipe.read", source=source)
    if not gives_news(step):
        return [with_count(reading, rows, language)]
    if gives_messages(step):
        return [f"{reading}.", with_count(say(language, "sources.new_messages"), rows, language)]
    sentences = [f"{reading}.", with_count(say(language, "recipe.changes"), rows, language)]
    if step.row_key:
        keys = listed(_headings(step.row_key, step.columns), language)
        sentences.append(say(language, "recipe.row_key", columns=keys))
    return sentences


def _each(step: EachStep, language: str, rows: int | None, labels: Mapping[str, str]) -> tuple[str, ...]:
    source = labels.get(step.source) or say(language, "recipe.quoted", text=step.source)
    task = " ".join(step.description.split())
    fields = []
    for column in step.fields:
        choices = [listed(column.values, language, "or")] if column.values else []
        details = "; ".join(filter(None, [column.description, *choices]))
        fields.append(f"{heading_of(column)} ({details})" if details else heading_of(column))
    filling = say(
        language, "recipe.each_many" if step.many else "recipe.each_one", fields=listed(fields, language)
    )
    return say(language, "recipe.each", source=source, task=task), with_count(filling, rows, language)


def _with_result(labels: Mapping[str, str], crew: Crew | None, language: str) -> Mapping[str, str]:
    """The key of a crew's only query tells its reader nothing."""
    queries = [step.key for step in (crew.steps if crew else ()) if isinstance(step, QueryStep)]
    return {**labels, queries[0]: say(language, "recipe.query_result")} if len(queries) == 1 else labels


def _report(step: ReportStep, columns: Columns, language: str, labels: Mapping[str, str]) -> tuple[str, ...]:
    sentences = []
    for section in step.sections:
        extras = [say(language, f"recipe.chart_{section.chart}")] if section.chart else []
        if section.totals:
            names = listed(_headings(section.totals, columns.get(section.step, ())), language)
            extras.insert(0, say(language, "recipe.totals", columns=names))
        source = labels.get(section.step) or say(language, "recipe.quoted", text=section.step)
        text = "recipe.report_with" if extras else "recipe.report"
        sentences.append(say(language, text, source=source, extras=listed(extras, language)))
    if step.paths:
        files = listed([source_name(path) for path in step.paths], language)
        sentences.append(say(language, "recipe.saved", files=files))
    return tuple(sentences)


def _headings(names: Sequence[str], columns: Sequence[Column]) -> list[str]:
    known = {column.name: column for column in columns}
    return [heading_of(known.get(name, Column(name))) for name in names]
