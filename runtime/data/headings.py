"""What a column's heading tells: its name in SQL, its unit, and whether its digits are a quantity."""

import re
from collections.abc import Iterable

from orkeon.grammar.ir import Column
from orkeon.grammar.units import is_currency, unit_of
from orkeon.grammar.words import identifier, words

# What DuckDB or sqlglot would not take for a column's name.
_RESERVED = (
    "all alter analyse analyze and anti any array as asc asof asymmetric at authorization between binary "
    "both by case cast check collate collation column concurrently constraint create cross current_catalog "
    "current_date current_time current_timestamp current_user default deferrable desc describe distinct do "
    "drop else end except false fetch for foreign freeze from full glob grant group having ilike in "
    "initially inner insert intersect into is isnull join lambda lateral leading left like limit localtime "
    "localtimestamp natural not notnull null offset on only or order outer over overlaps pivot pivot_longer "
    "pivot_wider placing positional primary qualify references regexp returning revoke right rlike rollback "
    "rowid select semi session_user show similar some summarize symmetric table tablesample then to "
    "trailing true uncache union unique unpack unpivot using values variadic verbose when where window with "
    "xor"
)
_RESERVED_WORDS = frozenset(_RESERVED.split())
_CODES = frozenset(
    {"phone", "telephone", "tel", "mobile", "fax", "zip", "zipcode", "postcode", "postal", "cp"}
    | {"siret", "siren", "iban", "ean", "isbn", "upc", "gtin", "barcode"}
)
_IDENTIFIERS = frozenset(
    {"id", "no", "n", "nr", "num", "number", "numero", "ref", "reference", "code", "sku", "key", "matricule"}
)
# Alone, these head a column of references; in "invoice total" they do not.
_NUMBERED = frozenset(
    {"invoice", "order", "ticket", "account", "customer", "po", "facture", "commande", "compte", "client"}
)
_YEARS = frozenset({"year", "yr", "annee", "exercice"})
_MONEY = frozenset(
    {
        "amount",
        "price",
        "cost",
        "total",
        "balance",
        "value",
        "fee",
        "revenue",
        "net",
        "gross",
        "debit",
        "credit",
    }
    | {"montant", "prix", "cout", "solde", "valeur", "frais", "ht", "ttc"}
)
_MEASURES = frozenset(
    {"of", "count", "total", "sum", "avg", "average", "amount", "price", "cost", "qty", "quantity", "per"}
    | {"nombre", "montant", "prix", "cout", "quantite", "par", "difference", "bill", "sales"}
)


def sql_names(headings: Iterable[str]) -> list[str]:
    """A different plain name for each heading."""
    names: dict[str, None] = {}
    for heading in headings:
        name = stem = identifier(heading)
        if name in _RESERVED_WORDS:
            name = f"{stem}_"
        number = 1
        while name in names:
            name = f"{stem}_{(number := number + 1)}"
        names[name] = None
    return list(names)


def unit_in(heading: str) -> str:
    """`Amount (EUR)`, `price_eur`, `Prix en €`, `Weight [kg]`, `VAT %`."""
    bracketed = re.search(r"[(\[](?:in |en )?([^()\[\]]+)[)\]]", heading)
    if bracketed and (unit := unit_of(bracketed[1].strip())):
        return unit
    parts = re.findall(r"[^\s_(),/\[\]]+", re.sub("([€£%])", r" \1 ", heading))
    for part in reversed(parts):
        unit = unit_of(part)
        # Among other words, "try" and "mad" are not currencies.
        is_plain_word = part.isalpha() and not part.isupper() and part != parts[-1]
        if unit == "%" or (is_currency(unit) and not is_plain_word):
            return unit
    # "Price per kg" is no weight, and "hours" names its column well enough.
    is_rate = "/" in heading or not _MEASURES.isdisjoint(words(heading))
    last = parts[-1] if len(parts) > 1 and not is_rate else ""
    return unit_of(last) if len(last) in (2, 3) and unit_of(last).lower() == last.lower() else ""


def names_a_code(heading: str) -> bool:
    """Its digits are text: a telephone number, a postcode."""
    said = words(heading)
    return not _CODES.isdisjoint(said) and _MEASURES.isdisjoint(said)


def names_an_identifier(heading: str) -> bool:
    said = words(re.sub("(?<=[a-z])(?=[A-Z])", " ", heading).replace("#", " no ").replace("°", "o "))
    if not said or not _MEASURES.isdisjoint(said):
        return False
    # `n` and `num_orders` count things.
    ends = {said[-1]} - {"n"} | {said[0]} - {"n", "num", "number"}
    return bool(ends & _IDENTIFIERS) or " ".join(said) in _NUMBERED or names_a_code(heading)


def names_money(heading: str) -> bool:
    return not _MONEY.isdisjoint(words(heading))


def is_label(column: Column) -> bool:
    """Whole numbers that name something, such as an invoice or a year, and are never added up."""
    heading = column.heading or column.name
    said = words(heading)
    is_year = not _YEARS.isdisjoint(said) and _MEASURES.isdisjoint(said)
    return column.type == "integer" and not column.unit and (is_year or names_an_identifier(heading))
