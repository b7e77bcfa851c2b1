"""attrs' `frozen` at half the price. Defining classes was a quarter of the time that a short run takes."""

from operator import attrgetter
from typing import TYPE_CHECKING

import attrs

__all__ = ["frozen"]

if TYPE_CHECKING:
    from attrs import frozen
else:

    def frozen(kind):
        """Comparing and printing are the same for every class, so attrs need not compile them for each."""
        kind = attrs.frozen(kind, eq=False, repr=False)
        fields = attrs.fields(kind)
        compared = attrgetter("__class__", *(item.name for item in fields if item.eq))
        hashed = attrgetter("__class__", *(item.name for item in fields if item.eq and item.hash is None))

        def equals(self, other):
            return compared(self) == compared(other) if type(other) is type(self) else NotImplemented

        def shown(self):
            values = (f"{item.name}={getattr(self, item.name)!r}" for item in fields if item.repr)
            return f"{type(self).__name__}({', '.join(values)})"

        kind.__eq__, kind.__hash__, kind.__repr__ = equals, lambda self: hash(hashed(self)), shown
        return kind
