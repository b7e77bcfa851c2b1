"""The inputs that an output is checked against."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from attrs import define, field

from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.paths import is_virtual
from orkeon.grammar.words import folded
from orkeon.runtime.data.values import Document, Table
from orkeon.runtime.engine.log import RunLog
from orkeon.runtime.grading.facts.index import RowSet, TableIndex
from orkeon.runtime.tools.read_log import UNVOUCHED

if TYPE_CHECKING:
    from orkeon.runtime.sandbox.mounts import Mounts

# With no call log, every mounted file is read, so a folder of unrelated files must be refused.
MAX_MOUNTED_FILES = 200


class InputError(Exception):
    """A check's inputs cannot be had. `key` names the evidence, which takes `values`."""

    def __init__(self, key: str, is_fault: bool = False, **values: object) -> None:
        super().__init__(key)
        self.key, self.is_fault, self.values = key, is_fault, values


@define(eq=False, slots=False)
class Source:
    path: str
    table: Table
    # For a watched input, its new and changed part.
    fresh: Document | None = None
    # The saved log holds only its first rows.
    is_cut: bool = False
    is_sure: bool = True

    @cached_property
    def index(self) -> TableIndex:
        return TableIndex(self.table)

    @cached_property
    def due(self) -> RowSet:
        """The rows that there is to report."""
        from orkeon.runtime.data.tables import tables_in

        index = self.index
        if self.fresh is None or (self.fresh.text.strip() and not self.fresh.grids):
            return index.everything
        due: set[int] = set()
        for part in tables_in(self.fresh, self.path, self.table.columns):
            shared = [name for name in self.table.names if name in part.names]
            names = self.table.key if self.table.key and set(self.table.key) <= set(shared) else shared
            news = {tuple(row[part.names.index(name)] for name in names) for row in part.rows}
            places = [self.table.names.index(name) for name in names]
            due |= {
                at for at, row in enumerate(index.rows) if names and tuple(row[p] for p in places) in news
            }
        return frozenset(due)


def matching(file: str, paths: Iterable[str]) -> list[str]:
    """The paths that a name such as `offers.csv` stands for: the shallowest, and as typed if there is one."""
    ending = "/" + file.removeprefix("./").lstrip("/")
    found = [path for path in paths if folded(f"/{path}").endswith(folded(ending))]
    found = [path for path in found if f"/{path}".endswith(ending)] or found
    depth = min((path.count("/") for path in found), default=0)
    return [path for path in found if path.count("/") == depth]


@define(slots=False)
class Inputs:
    log: RunLog
    # Where a file is found that the run did not read, or that no run read.
    mounts: "Mounts | None" = None
    _sources: dict[str, list[Source]] = field(factory=dict, init=False)
    _opened: dict[str, Document] = field(factory=dict, init=False)

    def documents(self, file: str = "") -> dict[str, Document]:
        """That file, whether or not the team read it; or all that the run read, or could have."""
        if not file:
            return dict(self.log.sources) if self.log.sources is not None else self._mounted
        read = dict(self.log.sources or {})
        if paths := matching(file, read):
            return {path: read[path] for path in paths}
        exact = self.mounts and is_virtual(file) and self.mounts.exists(file)
        paths = [file] if exact else matching(file, self.mounted_paths())
        if not paths:
            raise InputError("no_such_input", bool(self.mounts) or self.log.sources is not None, file=file)
        try:
            return {path: self._open(path) for path in paths}
        except OrkeonError as error:
            raise InputError("unreadable_input", reason=error.message) from None

    def tables(self, file: str = "") -> list[Source]:
        """The tables that those documents hold, or that `table` steps read from them."""
        documents = self.documents(file)
        read = [
            s
            for s in self._of_steps("table")
            if not file or any(o.source in documents for o in s.table.origins)
        ]
        for path, document in documents.items():
            if path not in self._sources:
                self._sources[path] = list(_tables(path, document, self.log.fresh.get(path)))
        return read + [source for path in documents for source in self._sources[path]]

    def scans(self, file: str = "") -> list[str]:
        """Those of the documents that were read from a picture, in whole or in part."""
        origins = (origin for source in self._of_steps("table") for origin in source.table.origins)
        found = [origin.source for origin in origins if origin.recognised]
        found += (
            path
            for path, document in {**self._opened, **(self.log.sources or {})}.items()
            if document.recognised
        )
        return matching(file, found) if file else found

    @cached_property
    def computed(self) -> list[Source]:
        """What steps and the agents' own queries worked out, and the changes of watched inputs."""
        log = self.log
        found = [*self._of_steps("query"), *self._of_steps("each")]
        found += (Source(table.name, table) for table in log.queried if table.name != UNVOUCHED)
        found += (Source(step.key, step.whole) for step in log.steps if step.whole)
        for parts in (log.fresh, log.earlier):
            found += (source for path, part in parts.items() for source in _tables(path, part))
        return found

    @cached_property
    def unvouched(self) -> list[Source]:
        return [Source("", table, is_sure=False) for table in self.log.queried if table.name == UNVOUCHED]

    def _of_steps(self, kind: str) -> list[Source]:
        if kind not in self._sources:
            self._sources[kind] = []
            for step in self.log.steps:
                if step.kind == kind and isinstance(table := step.output, Table):
                    path = table.origins[0].source if kind == "table" and table.origins else step.key
                    self._sources[kind].append(Source(path, table, is_cut=step.is_cut))
        return self._sources[kind]

    def mounted_paths(self) -> Iterator[str]:
        """Writable folders hold what teams wrote, which proves nothing."""
        for root, mount in self.mounts.roots.items() if self.mounts else ():
            if self.mounts and not mount.writable:
                yield from self.mounts.files(root).paths

    @cached_property
    def _mounted(self) -> dict[str, Document]:
        paths = list(self.mounted_paths())
        if len(paths) > MAX_MOUNTED_FILES:
            raise InputError("too_many_inputs", limit=MAX_MOUNTED_FILES)
        own_texts = {text.strip() for text in (self.log.output, *self.log.deliverables.values())}
        documents = {}
        for path in paths:
            try:
                document = self._open(path)
            except OrkeonError:
                continue  # a picture or a program beside the inputs is no source
            if document.text.strip() not in own_texts:
                documents[path] = document
        if not documents:
            raise InputError("no_inputs")
        return documents

    def _open(self, path: str) -> Document:
        from orkeon.runtime.data.documents import read_document

        assert self.mounts
        if path not in self._opened:
            self._opened[path] = read_document(path, self.mounts.read_bytes(path))
        return self._opened[path]


def _tables(path: str, document: Document, fresh: Document | None = None) -> Iterator[Source]:
    if not document.grids:
        return
    from orkeon.runtime.data.tables import tables_in

    for table in tables_in(document, path):
        if fresh and fresh.grids and document.grids[1:]:
            own = tuple(grid for grid in fresh.grids if grid.name == table.name)
            yield Source(path, table, Document("", own))
        else:
            yield Source(path, table, fresh)
