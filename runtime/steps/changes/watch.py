"""What a crew of tasks watches, and what is new in it. A crew that watches nothing loads only this."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from attrs import field

from orkeon.grammar.frozen import frozen
from orkeon.runtime.data.values import Document
from orkeon.runtime.steps.changes.retelling import document_of, grid_of

if TYPE_CHECKING:
    from orkeon.runtime.steps.changes.news import News


@frozen
class Watch:
    # By file or URL, gone ones included.
    news: "Mapping[str, News]" = field(factory=dict)
    # Those that are there now.
    documents: Mapping[str, Document] = field(factory=dict)
    # Files of a watched folder that could not be read. The task that is handed the folder names them.
    unreadable: tuple[str, ...] = ()

    @property
    def has_news(self) -> bool:
        return bool(self.unreadable) or any(news.count for news in self.news.values())

    @property
    def fresh(self) -> dict[str, Document]:
        return {name: self._after(name, "new", "changed") for name in self.documents}

    @property
    def earlier(self) -> dict[str, Document]:
        """What the last run read and this one is shown again, so that an old price is not an invention."""
        parts = {name: self._before(name, "changed", "gone") for name in self.news}
        return {name: part for name, part in parts.items() if part.text}

    def sections(self, name: str) -> dict[str, Document]:
        parts = {
            "new": self._after(name, "new"),
            "changed": self._after(name, "changed"),
            "before the change": self._before(name, "changed"),
            "gone": self._before(name, "gone"),
        }
        return {label: part for label, part in parts.items() if part.text}

    def _after(self, name: str, *kinds: str) -> Document:
        news = self.news[name]
        if news.is_first and "new" in kinds:
            return self.documents[name]
        grids = (
            grid_of(
                own.table, (change.after for change in own.changes if change.after and change.kind in kinds)
            )
            for own in news.tables
        )
        return document_of(news.new_lines if "new" in kinds else (), grids)

    def _before(self, name: str, *kinds: str) -> Document:
        news = self.news[name]
        grids = (
            grid_of(own.table, (row.before for row in own.changes if row.before and row.kind in kinds))
            for own in news.tables
        )
        return document_of(news.gone_lines if "gone" in kinds else (), grids)
