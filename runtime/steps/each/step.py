"""Running an `each` step."""

from collections import Counter
from collections.abc import Sequence

from attrs import evolve

from orkeon.grammar.frozen import frozen
from orkeon.grammar.ir import Column, EachStep
from orkeon.grammar.steps import each_columns
from orkeon.grammar.texts import Wording, say, translated
from orkeon.grammar.units import unit_of
from orkeon.runtime.data.currencies import currency_columns
from orkeon.runtime.data.formats import plain_text
from orkeon.runtime.data.values import Origin, Row, Table
from orkeon.runtime.steps.each.answering import Answers
from orkeon.runtime.steps.each.item_reading import read_all
from orkeon.runtime.steps.each.question import question_for
from orkeon.runtime.steps.each.typed_records import Checked, heading
from orkeon.runtime.steps.failure import StepFailed
from orkeon.runtime.steps.report import Note
from orkeon.runtime.steps.step_context import StepContext, StepResult
from orkeon.runtime.steps.step_log import Excerpt
from orkeon.runtime.steps.step_recipe import recipe_of

MAX_ITEMS = 100_000
# A trial of more items than the first figure reads only as many as the second.
TRIAL_WHOLE, TRIAL_SAMPLE = 50, 20
_NAMED = 10


@frozen
class _Line:
    item: Row
    record: Checked


def run(step: EachStep, context: StepContext) -> StepResult:
    source, language = context.table(step.source), context.job.language
    total = len(source.rows)
    if total > MAX_ITEMS:
        message = Wording("each.too_many", name=step.source, count=total, limit=MAX_ITEMS)
        raise StepFailed(message, "RUN-INPUT-TOO-LARGE")
    items = list(source.rows)
    notes: list[str] = []
    labels = context.labels
    if context.job.policy.trial and total > TRIAL_WHOLE:
        items = [items[at * total // TRIAL_SAMPLE] for at in range(TRIAL_SAMPLE)]
        notes.append(Wording("each.sample", count=len(items), total=total))
        labels += (Note("sample", count=len(items), total=total),)
    lines = _lines(items, source, step, context)
    faults = dict(source.faults)
    fields = [_with_currency(field, lines, faults, language) for field in step.fields]
    columns = each_columns(source.columns, fields)
    kept = [source.names.index(column.name) for column in columns[: -len(fields) - 1]]
    rows = tuple(
        (
            *(line.item[at] for at in kept),
            *(line.record.cells.get(field.name) for field in fields),
            "; ".join(line.record.doubts) or None,
        )
        for line in lines
    )
    output = Table(step.key, columns, rows, () if step.many else source.key, source.origins, faults=faults)
    output = _with_amounts(output, step, lines, source.amounts)
    excerpts = tuple(
        Excerpt(index, name, *place)
        for index, line in enumerate(lines)
        for name, place in line.record.places.items()
    )
    notes += _notes(lines, source, fields)
    told = tuple(translated(note, language) for note in notes)
    return StepResult(output, recipe_of(step, context, output), told, labels, excerpts)


def _lines(items: list[Row], source: Table, step: EachStep, context: StepContext) -> list[_Line]:
    texts = [_text(item, source) for item in items]
    records: dict[str, list[Checked]] = {}
    if any(texts):
        agent = next(agent for agent in context.run.crew.agents if agent.key == step.agent)
        answers = Answers(question_for(step, agent, context.info), step.many, context)
        records = read_all([text for text in dict.fromkeys(texts) if text], step, answers)
    empty = [Checked(doubts=[say(context.job.language, "each.no_text")])]
    scans = [origin for origin in source.origins if origin.recognised]
    lines = []
    for item, text in zip(items, texts, strict=True):
        own = [Checked()] if text is None else records.get(text, empty)
        # What an earlier `each` step doubted is still in doubt.
        earlier = item[-1] if source.names[-1] == "doubt" else None
        doubts = [str(earlier)] if earlier else []
        if any(record.places for record in own) and _is_from(scans, item, source):
            doubts.append(say(context.job.language, "each.from_scan"))
        lines += [_Line(item, evolve(record, doubts=[*doubts, *record.doubts])) for record in own]
    return lines


def _is_from(origins: Sequence[Origin], item: Row, source: Table) -> bool:
    """An item that does not name its file may come from any."""
    cells = dict(zip(source.names, map(plain_text, item), strict=True))
    if "attachments" in cells:
        return any(origin.part in cells["attachments"] for origin in origins)
    return (
        any(f"/{origin.source}".endswith(f"/{cells['source']}") for origin in origins)
        if "source" in cells
        else bool(origins)
    )


def _text(item: Row, source: Table) -> str | None:
    """What the agent reads of an item. None: it is gone, so there is nothing to read."""
    cells = dict(zip(source.names, item, strict=True))
    if source.names[0] == "change" and item[0] == "gone":
        return None
    if {"source", "text"} <= cells.keys() <= {"change", "source", "text", "text_before"}:
        return plain_text(cells["text"])
    return "\n".join(
        f"{heading(column)}: {plain_text(cell)} {column.unit}".rstrip()
        for column, cell in zip(source.columns, item, strict=True)
        if cell is not None and column.name != "doubt"
    )


def _with_currency(field: Column, lines: Sequence[_Line], faults: dict[str, str], language: str) -> Column:
    """Amounts in one currency give it to their column. In several, no query may add them up."""
    currencies = Counter(filter(None, (line.record.currencies.get(field.name) for line in lines)))
    if field.unit or not currencies:
        return field
    usual = currencies.most_common(1)[0][0]
    for record in (line.record for line in lines):
        own = record.currencies.get(field.name)
        has_its_column = any(unit_of(cell) == own for cell in record.cells.values() if isinstance(cell, str))
        if own and own != usual and not has_its_column:
            faults[field.name] = Wording(
                "each.mixed_currencies", field=heading(field), names=", ".join(currencies)
            )
            record.doubts.append(
                say(language, "each.rare_currency", field=heading(field), own=own, usual=usual)
            )
    return evolve(field, unit=usual) if len(currencies) == 1 else field


def _with_amounts(output: Table, step: EachStep, lines: Sequence[_Line], earlier: tuple[str, ...]) -> Table:
    """Where a field gives several currencies, one sign in the texts does not hold for all the amounts."""
    signed = [
        own.name
        for own in step.fields
        if not own.unit and any(line.record.currencies.get(own.name) for line in lines)
    ]
    if not signed or not currency_columns(output):
        return evolve(output, amounts=earlier)
    columns = tuple(evolve(own, unit="") if own.name in signed else own for own in output.columns)
    return evolve(output, columns=columns, amounts=(*earlier, *signed))


def _notes(lines: Sequence[_Line], source: Table, fields: Sequence[Column]) -> list[str]:
    label = source.names.index(source.key[0]) if source.key else 0
    doubtful = list(dict.fromkeys(plain_text(line.item[label])[:40] for line in lines if line.record.doubts))
    names = ", ".join(doubtful[:_NAMED]) + ("…" if len(doubtful) > _NAMED else "")
    notes: list[str] = [Wording("each.doubtful", count=len(doubtful), names=names)] if doubtful else []
    for field in fields:
        if count := sum(field.name not in line.record.cells for line in lines if not line.record.doubts):
            notes.append(Wording("each.not_found", field=heading(field), count=count))
    return notes
