"""The names and headings of a query's result."""

from collections.abc import Iterable

from attrs import evolve
from sqlglot import exp

from orkeon.grammar.ir import Column
from orkeon.grammar.sql.allowed import is_aggregate, name_of
from orkeon.grammar.sql.quantities import Meaning
from orkeon.grammar.units import is_currency
from orkeon.grammar.words import identifier, words

# An alias that ends in one of these says that an amount was converted.
_CURRENCIES = frozenset(["EUR", "USD", "GBP", "CHF", "CAD", "AUD", "JPY", "CNY", "SEK", "NOK", "DKK", "PLN"])


def labelled(output: exp.Expr, meaning: Meaning) -> Meaning:
    if "written" not in output.meta:
        return _unaliased(output.unalias(), meaning)
    written, is_quoted = output.meta["written"]
    name = identifier(written)
    currency = name.rpartition("_")[2].upper()
    if currency in _CURRENCIES and meaning.family == "number" and (meaning.converted or not meaning.unit):
        meaning = evolve(meaning, unit=currency, converted=False)
    elif meaning.converted and is_currency(meaning.unit):
        meaning = evolve(meaning, converted=False)
    if is_quoted:
        return evolve(meaning, name=name, heading=written)
    if name == meaning.name and meaning.heading:
        return meaning
    return evolve(meaning, name=name, heading=_plain(written))


def _unaliased(node: exp.Expr, meaning: Meaning) -> Meaning:
    if isinstance(node, exp.Column):
        return meaning
    function = next((part for part in node.walk() if is_aggregate(part)), node)
    if meaning.name and not is_aggregate(function):
        return meaning
    names = [column.name for column in node.find_all(exp.Column, bfs=False)]
    if isinstance(function, exp.Func):
        names.insert(0, name_of(function))
    name = "_".join(dict.fromkeys(words(" ".join(names[:3])))) or "value"
    is_total = isinstance(function, exp.Sum) and meaning.heading
    return evolve(meaning, name=identifier(name), heading=meaning.heading if is_total else _plain(name))


def _plain(name: str) -> str:
    text = name.replace("_", " ").strip()
    return text[:1].upper() + text[1:]


def result_columns(meanings: Iterable[Meaning]) -> tuple[Column, ...]:
    columns: dict[str, Column] = {}
    for meaning in meanings:
        name, number = meaning.name, 1
        while name in columns:
            number += 1
            name = f"{meaning.name}_{number}"
        columns[name] = evolve(meaning.column, name=name)
    return tuple(columns.values())
