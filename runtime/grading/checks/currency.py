"""Whether an output's amounts are in one currency."""

import re

from orkeon.grammar.checks.tree import Currency
from orkeon.grammar.phrases.vocabulary import is_money, title_of
from orkeon.grammar.units import CURRENCY, is_currency, unit_of
from orkeon.runtime.grading.check_context import Context, Output
from orkeon.runtime.grading.facts.index import measures_of
from orkeon.runtime.grading.facts.stating import Tie, same_unit
from orkeon.runtime.grading.outcome import Outcome


def currency(check: Currency, output: Output, context: Context) -> Outcome:
    say, code = context.say, check.code
    columns = [table.columns[at] for table in output.tables for at in measures_of(table)]
    columns = list(filter(is_money, columns))
    analysis = context.analysis(output.written) if output.written.strip() else None
    amounts = [c for c in analysis.claims if is_currency(c.figure.unit)] if analysis else []
    foreign = [claim.figure.text for claim in amounts if not same_unit(claim.figure.unit, code)]
    foreign += (title_of(column) for column in columns if not same_unit(column.unit, code))
    if foreign:
        return say.unmet("other_currency", figures=say.listed(foreign), code=code)
    if analysis and (astray := [c.figure.text for c in amounts if analysis.ties[c] is Tie.WRONG]):
        units = {column.unit for source in analysis.sources for column in source.table.columns}
        # They may be converted, or only have had their sign changed.
        if any(is_currency(unit) and not same_unit(unit, code) for unit in units):
            return say.unverified("maybe_relabelled", figures=say.listed(astray), code=code)
    signs = re.findall(rf"(?<![^\W\d_]){CURRENCY}", output.written)
    named = {"$" if sign == "$" else unit_of(sign) for sign in signs if not sign.islower() or len(sign) > 3}
    if not all(same_unit(unit, code) for unit in named):
        return say.unverified("several_currencies", code=code)
    has_figures = analysis is not None and any(claim.figure.kind == "number" for claim in analysis.claims)
    if all(column.unit for column in columns) and (columns or (named and has_figures)):
        return say.met("one_currency", code=code)
    return say.unverified("no_currency", code=code)
