"""An ambiguous or mixed column may be shown and matched as written, but nothing is computed from it."""

from collections.abc import Iterator, Mapping

from sqlglot import exp, parse_one
from sqlglot.errors import SqlglotError

from orkeon.grammar.errors import Exit, OrkeonError
from orkeon.grammar.texts import Wording
from orkeon.runtime.data.currencies import bare_amounts, currency_columns
from orkeon.runtime.data.values import Table


def refuse_faulty_columns(sql: str, tables: Mapping[str, Table]) -> dict[str, str]:
    """The faults that the result inherits, by the name that their columns would have in it."""
    faults = {name: fault for table in tables.values() for name, fault in table.faults.items()}
    if not faults:
        return {}
    try:
        tree = parse_one(sql, "duckdb")
    # The analysis says what is wrong with it.
    except (SqlglotError, RecursionError):
        return {}
    sources = {
        table.alias_or_name.lower(): tables.get(table.name.lower()) for table in tree.find_all(exp.Table)
    }
    for alias in reversed(list(tree.find_all(exp.Alias))):
        if isinstance(alias.this, exp.Column) and alias.this.name.lower() in faults:
            faults[alias.alias.lower()] = faults[alias.this.name.lower()]
    for column in tree.find_all(exp.Column):
        source = sources.get(column.table.lower())
        fault = (source.faults if source else faults).get(column.name.lower())
        if fault and not _is_as_written(column):
            raise OrkeonError("COLUMN-UNUSABLE", fault, Exit.FAILED)
    for name in _sorted_by_position(tree, tables):
        if name in faults:
            raise OrkeonError("COLUMN-UNUSABLE", faults[name], Exit.FAILED)
    return faults


def refuse_unsorted_currencies(tree: exp.Query, tables: Mapping[str, Table]) -> dict[str, str]:
    """Where a column gives each row's currency, a query on its amounts has to take notice of it.

    Gives the faults of the amounts that the result shows without their currency.
    """
    used = {column.name for column in tree.find_all(exp.Column) if not _is_only_shown(column)}
    sorted_by = {column.name for column in tree.find_all(exp.Column) if _sorts_out(column)}
    shown = {selected.alias_or_name: selected.unalias().name for selected in tree.selects}
    faults: dict[str, str] = {}
    for key, table in tables.items():
        amounts = bare_amounts(table)
        for marker, units in currency_columns(table).items() if amounts else ():
            for amount in amounts if marker not in sorted_by else ():
                source = table.origins[0].source if len(table.origins) == 1 else key
                fault = Wording(
                    "refusals.currency_column",
                    source=source,
                    column=amount.heading or amount.name,
                    units=", ".join(units),
                    marker=marker,
                )
                if amount.name in used:
                    raise OrkeonError("COLUMN-UNUSABLE", fault, Exit.FAILED)
                if marker not in shown.values():
                    faults |= {name: fault for name, original in shown.items() if original == amount.name}
    return faults


def refuse_empty_labels(tree: exp.Query, tables: Mapping[str, Table]) -> None:
    """Where a label may stand for the empty cells below it, its rows cannot be grouped or picked out."""
    used = {
        column.name for column in tree.find_all(exp.Column) if column.find_ancestor(exp.Group, exp.EQ, exp.In)
    }
    for key, table in tables.items():
        headings = {part.text for part in table.set_aside if part.reason == "unfilled"}
        for column in table.columns:
            if column.heading in headings and column.name in used:
                name = table.origins[0].source if len(table.origins) == 1 else key
                message = Wording("steps.empty_labels", name=name, column=column.heading)
                raise OrkeonError("COLUMN-UNUSABLE", message, Exit.FAILED)


def amounts_in(tree: exp.Query, tables: Mapping[str, Table]) -> tuple[str, ...]:
    """The result's columns that come from amounts with no currency of their own."""
    names = {column.name for table in tables.values() for column in bare_amounts(table)}
    for alias in reversed(list(tree.find_all(exp.Alias))):
        if not alias.find(exp.Count) and any(own.name in names for own in alias.find_all(exp.Column)):
            names.add(alias.alias)
    return tuple(name for name in tree.named_selects if name in names)


def _sorts_out(column: exp.Column) -> bool:
    """Counting the currencies or asking that there be one leaves the amounts mixed."""
    return not _is_only_shown(column) and not isinstance(column.parent, exp.Is | exp.AggFunc | exp.Distinct)


def _is_only_shown(column: exp.Column) -> bool:
    """Neither computed with, nor aggregated, filtered, grouped or sorted by."""
    return isinstance(column.parent, exp.Select | exp.Alias)


def _is_as_written(column: exp.Column) -> bool:
    parent = column.parent
    if isinstance(parent, exp.EQ | exp.NEQ | exp.In | exp.Like | exp.ILike):
        # `= 'XL'` means what it says; `= '2026-01-02'` would miss 02/01/2026.
        others = [other for other in parent.iter_expressions() if other != column]
        return all(other.is_string and not any(map(str.isdigit, other.name)) for other in others)
    return isinstance(parent, exp.Select | exp.Alias | exp.Group | exp.Count | exp.Is)


def _sorted_by_position(tree: exp.Expr, tables: Mapping[str, Table]) -> Iterator[str]:
    for ordered in tree.find_all(exp.Ordered):
        query = ordered.find_ancestor(exp.Select, exp.SetOperation)
        if query is None:
            continue
        everything = [name for table in tables.values() for name in table.names]
        names = [
            name.lower()
            for selected in query.selects
            for name in (everything if selected.is_star else [selected.alias_or_name])
        ]
        if ordered.this.is_int:
            yield from names[int(ordered.this.name) - 1 : int(ordered.this.name)]
        elif isinstance(ordered.this, exp.Var):
            yield from names
