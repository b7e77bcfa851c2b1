"""A file or page once it is read, whatever its format."""

from attrs import frozen


@frozen
class Table:
    # The sheet's name, or the file's stem.
    name: str
    columns: tuple[str, ...]
    # Cells as the person who saved the file sees them.
    rows: tuple[tuple[str, ...], ...]
    # "." or ",", when the file's format tells which one a cell such as 1,250 uses for decimals.
    decimal_mark: str = ""


@frozen
class Document:
    # Everything that it says, tables included.
    text: str
    tables: tuple[Table, ...] = ()
    # One sentence for each part that could not be read, such as a scanned page.
    gaps: tuple[str, ...] = ()
