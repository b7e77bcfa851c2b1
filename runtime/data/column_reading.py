"""What was made of a column's cells."""

from collections.abc import Mapping
from datetime import timedelta

from attrs import field

from orkeon.grammar.frozen import frozen
from orkeon.grammar.ir import Column
from orkeon.runtime.data.values import Cell, SetAside


@frozen
class Reading:
    column: Column
    # The value of each sample. In a column of text, a cell that is absent stands for itself.
    values: Mapping[str, Cell] = field(factory=dict)
    # Why nothing may be computed from the column, worded to follow its name.
    fault: str = ""
    set_aside: tuple[SetAside, ...] = ()
    # For times that name another zone, what was added to them.
    shifts: Mapping[str, timedelta] = field(factory=dict)


class Unusable(Exception):
    """The fault of a reading."""
