"""Whether the figures of an output come from its inputs."""

from collections.abc import Iterator

from orkeon.grammar.checks.tree import Grounded
from orkeon.grammar.phrases.vocabulary import is_money
from orkeon.grammar.steps import DOUBT
from orkeon.grammar.units import is_currency
from orkeon.runtime.data.formats import plain_text
from orkeon.runtime.data.values import Document, Table
from orkeon.runtime.grading.check_context import Context, Output
from orkeon.runtime.grading.checks import citations
from orkeon.runtime.grading.facts.claims import Claim, claims_of
from orkeon.runtime.grading.facts.document_figures import Prose, telling_words
from orkeon.runtime.grading.facts.figures import decimal_mark
from orkeon.runtime.grading.facts.output_analysis import Analysis
from orkeon.runtime.grading.facts.records import Record, records_of
from orkeon.runtime.grading.facts.stating import Tie
from orkeon.runtime.grading.outcome import Outcome


def grounded(check: Grounded, output: Output, context: Context) -> Outcome:
    say = context.say
    outcomes = [_laid_out(context)] if output.tables else []
    if output.tables and not output.written.strip():
        return outcomes[0]
    documents, sources = context.inputs.documents(check.file), context.inputs.tables(check.file)
    given = "" if check.file else "\n".join(context.log.given.values())
    has_rows = any(source.table.rows or "change" in source.table.names[:1] for source in sources)
    if not has_rows and not context.log.computed and not any(map(_has_prose, documents.values())):
        if documents:
            return say.unmet("inputs_empty", files=say.listed(documents))
        if not given.strip():
            return say.unmet("nothing_read")
    if check.claims in ("numbers", "prices"):
        analysis = context.analysis(output.written, check.file)
        return say.all_of([*outcomes, _figures(check, analysis, bool(outcomes), context)])
    cells = (plain_text(cell) for source in sources for row in source.table.rows for cell in row)
    answers = (answer.text for answer in context.log.computed)
    source = "\n".join(
        [*documents, *(document.text for document in documents.values()), *cells, *answers, given]
    )
    if check.claims == "links":
        return citations.links(output.written, source, say)
    records = records_of(output.written)
    # The quotation marks of JSON and CSV quote nobody.
    is_data = all(record.kind in ("row", "heading") for record in records)
    return citations.quotations(
        "\n".join(r.text for r in records) if is_data else output.written, source, say
    )


def _has_prose(document: Document) -> bool:
    return not document.grids and bool(document.text.strip("[]{} \n"))


def _laid_out(context: Context) -> Outcome:
    """Code copied or worked out each figure of a report's tables, except in what agents composed."""
    say, outputs = context.say, {step.key: step.output for step in context.log.steps}
    invented: list[str] = []
    doubtful: list[str] = []
    for step in context.log.steps:
        if step.kind == "each" and isinstance(table := step.output, Table) and DOUBT.name in table.names:
            at = table.names.index(DOUBT.name)
            doubtful += [plain_text(row[0]) for row in table.rows if row[at]]
            if isinstance(items := outputs.get(step.inputs[0]) if step.inputs else None, Table):
                invented += _not_in_items(table, items, context.language)
    if invented:
        return say.unmet("figures_wrong", figures=say.listed(invented))
    if doubtful:
        return say.met("by_code_with_doubts", count=len(doubtful), items=say.quoted(doubtful))
    return say.met("by_code")


def _not_in_items(table: Table, items: Table, language: str) -> Iterator[str]:
    places = [at for at, column in enumerate(table.columns) if column.composed and column.type == "text"]
    texts: dict[object, str] = {}
    for row in items.rows if places else ():
        texts[row[0]] = "\n".join([texts.get(row[0], ""), *map(plain_text, row)])
    for row in table.rows if places else ():
        written = ". ".join(plain_text(row[at]) for at in places)
        claims = claims_of(
            [Record("sentence", written, 0, 0)], {}, decimal_mark(written, language)
        ).popitem()[1]
        if claims := [claim for claim in claims if claim.figure.kind != "month"]:
            item = Prose({"": texts.get(row[0], "")})
            yield from (f"{c.figure.text} ({plain_text(row[0])})" for c in claims if not item.tie(c))


def _figures(check: Grounded, analysis: Analysis, has_tables: bool, context: Context) -> Outcome:
    say, ties = context.say, analysis.ties
    if check.claims == "prices":
        ties = {claim: tie for claim in ties if (tie := _as_price(claim, analysis)) is not None}

    def told(wanted: Tie) -> str:
        found = (
            (claim.figure.text, analysis.owner_of(claim)) for claim, tie in ties.items() if tie is wanted
        )
        return say.listed(
            say("beside", figure=text, name=say.quote(name)) if name else text for text, name in found
        )

    if wrong := told(Tie.WRONG):
        return say.unmet("figures_wrong", figures=wrong)
    if loose := told(Tie.LOOSE):
        return say.unverified("figures_loose", figures=loose)
    # A date alone may be today's, and an apology can carry that.
    if (
        any(claim.figure.kind == "number" for claim in ties)
        or has_tables
        or _draws_on_inputs(analysis, context)
    ):
        return say.met("figures_found", count=len(ties)) if ties else say.met("no_figures")
    return say.unverified("nothing_from_inputs")


def _as_price(claim: Claim, analysis: Analysis) -> Tie | None:
    """None for a figure that is no price."""
    figure, tie = claim.figure, analysis.ties[claim]
    if figure.kind != "number":
        return None
    is_count = figure.is_bare and bool(claim.after) and claim.after[0] not in ("each", "per", "for", "par")
    if not is_currency(figure.unit) and (is_count or figure.unit):
        return None if tie is Tie.RIGHT else Tie.LOOSE
    for source in analysis.sources if tie is Tie.RIGHT else ():
        index, table_ties = source.index, analysis.against(source)
        prices = {at for at in index.measures if is_money(index.columns[at])}
        places = table_ties.tie(claim).places
        if prices and places and prices.isdisjoint(places) and not index.labelled(claim):
            entry = table_ties.listing.owners[claim][0] if claim in table_ties.listing.owners else None
            # The only figure beside a name reads as its price.
            if entry and all(prices.isdisjoint(table_ties.tie(other).places) for other in entry.claims):
                return Tie.LOOSE
    return tie


def _draws_on_inputs(analysis: Analysis, context: Context) -> bool:
    """Whether a text with no figure is about the inputs at all, or there was nothing to report."""
    log = context.log
    results = [step.output for step in log.steps if step.kind in ("query", "table")][-1:] + list(
        log.queried[-1:]
    )
    if any(isinstance(table, Table) and not table.rows for table in results):
        return True
    if log.fresh and not any(
        part.text.strip() or any(g.rows for g in part.grids) for part in log.fresh.values()
    ):
        return True
    for source, records in analysis.mentions.items():
        # One value of a category, such as `open`, is in any apology.
        names = {mention.name for found in records.values() for mention in found}
        if len(names) > 1 or any(source.index.naming & source.index.names[name].keys() for name in names):
            return True
    prose = [document.text for document in analysis.documents.values() if not document.grids]
    said, known = telling_words(analysis.text), telling_words("\n".join([*prose, analysis.given]))
    # Long mail shares a few everyday words with any sentence.
    return len(said & known) >= max(2, len(said) // 5) if len(known) > 40 else bool(said & known)
