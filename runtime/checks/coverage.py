"""Whether every value of a column is in the output."""

import re
from collections.abc import Iterator

from orkeon.grammar.check_tree import Covers
from orkeon.runtime.checks.figures import cell_figures, figures
from orkeon.runtime.checks.inputs import all_inputs, is_derived, named_input
from orkeon.runtime.checks.names import NameFinder, singular, words_of
from orkeon.runtime.checks.outcome import Outcome, listed, quoted, worst
from orkeon.runtime.checks.rows import naming_columns
from orkeon.runtime.documents.content import Table
from orkeon.runtime.documents.numbers import parse_number
from orkeon.runtime.verdict.evidence import Evidence

# A value of more words is a sentence, which a writer may fairly reword.
_LONGEST_LABEL = 6
_ROW_WORDS = frozenset({"row", "entry", "item", "record", "element", "entree", "enregistrement"})
_NAME_WORDS = frozenset({"name", "nom", "title", "titre", "label", "libelle"})


def covers(check: Covers, text: str, evidence: Evidence) -> Outcome:
    documents = named_input(check.file, evidence) if check.file else all_inputs(evidence)
    tables = [
        (path, table) for path, found in documents.items() if not is_derived(path) for table in found.tables
    ]
    columns = [(path, table, name) for path, table in tables for name in _columns(check, table)]
    if not columns and not check.column:
        columns = [(path, table, "") for path, table in tables if _names_rows(check.name, path, table)]
    where = listed(documents) or "what was read"
    if (
        check.file
        and not any(table.rows for _, table in tables)
        and not any(map(evidence.fresh.get, documents))
    ):
        is_empty = tables or not any(document.text.strip() for document in documents.values())
        if is_empty or check.column:
            return Outcome("unmet", f"{where} has no rows")
    if not columns:
        known = quoted(name for _, table in tables for name in table.columns) or "none"
        evidence_text = f'{where} has no column "{check.name}"; its columns: {known}'
        return Outcome("unmet" if check.column else "unverified", evidence_text)
    return worst(_cover(path, table, column, text, evidence) for path, table, column in columns)


def _stems(name: str) -> set[str]:
    return set(map(singular, words_of(name)))


def _columns(check: Covers, table: Table) -> list[str]:
    """The column of that name, else the one such as `product_name` or `price_eur` that the word means."""
    wanted, own = _stems(check.name), _stems(table.name)
    stems = {name: _stems(name) for name in table.columns}
    same = [name for name in stems if name == check.name] or [name for name in stems if stems[name] == wanted]
    if same or check.column:
        return same[:1]
    loose = _NAME_WORDS | own
    named = [
        name for name in stems if stems[name] ^ wanted <= loose and (stems[name] & wanted or wanted <= own)
    ]
    longer = [name for name in stems if wanted < stems[name] and not wanted <= own]
    return named[:1] or (longer if len(longer) == 1 else [])


def _names_rows(noun: str, path: str, table: Table) -> bool:
    """`ticket` stands for the rows of tickets.csv."""
    return _stems(noun) <= _ROW_WORDS | _stems(table.name) | _stems(path.rpartition("/")[2])


def _cover(path: str, table: Table, column: str, text: str, evidence: Evidence) -> Outcome:
    """With no `column`, a row counts as covered when any cell that names it is there."""
    names = (
        [column] if column else [table.columns[index] for index in naming_columns(table, only_unique=True)]
    )
    if not names:
        return Outcome("unverified", f"no column of {path} tells its rows apart; name one")
    whole = list(_values(table, names))
    if not whole:
        return Outcome("unmet", f'"{names[0]}" is empty in {path}')
    rows = whole
    if fresh := evidence.fresh.get(path):
        parts = [part for part in fresh.tables if set(names) <= set(part.columns)]
        if not fresh.tables and fresh.text.strip():
            parts = [table]
        rows = [
            row for part in parts if part.name == table.name or not parts[1:] for row in _values(part, names)
        ]
    finder = NameFinder(words_of(cell) for row in whole + rows for cell in row)
    mentioned = {mention.name for mention in finder.find(text)}
    numbers = {key for figure in figures(text) for key in figure.keys}

    def is_there(cell: str) -> bool:
        if parse_number(cell) is not None or re.fullmatch(r"[0-9]+(?:[-/.][0-9]+){2}", cell):
            return all(numbers.intersection(figure.keys) for figure in cell_figures(cell, table.decimal_mark))
        return words_of(cell) in mentioned if words_of(cell) else cell in text

    missing = list(dict.fromkeys(row[0] for row in rows if not any(map(is_there, row))))
    total = len({row[0] for row in rows})
    what = f'{"new " * bool(fresh)}values of "{names[0]}" in {path}'
    if not missing:
        return Outcome("met", f"all {total} {what} are there" if rows else f"there are no {what}")
    reworded = all(
        len(cell.split()) > _LONGEST_LABEL or (cell.endswith((".", "!", "?")) and len(cell.split()) > 3)
        for cell in missing
    )
    return Outcome(
        "unverified" if reworded else "unmet",
        f"{len(missing)} of {total} {what} are missing{' or reworded' * reworded}: {quoted(missing)}",
        f'Mention every "{names[0]}" of {path}, spelled as in the file.',
    )


def _values(table: Table, names: list[str]) -> Iterator[tuple[str, ...]]:
    indexes = [table.columns.index(name) for name in names]
    return filter(None, (tuple(row[index] for index in indexes if row[index].strip()) for row in table.rows))
