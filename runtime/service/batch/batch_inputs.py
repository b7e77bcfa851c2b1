"""The rows of a table or the files of a folder, as the inputs of separate runs."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import count
from pathlib import Path, PurePosixPath
from zlib import crc32

from attrs import field

from orkeon.compiler.backends.placement import slugify
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.frozen import frozen
from orkeon.grammar.paths import WORKSPACE, root_of, searched_folder
from orkeon.grammar.texts import Wording, joined
from orkeon.rules.catalogue import suffix
from orkeon.runtime.data.documents import read_document
from orkeon.runtime.data.formats import set_aside_lines
from orkeon.runtime.engine.preflight import filled, input_paths
from orkeon.runtime.sandbox.mounts import Mount, Mounts
from orkeon.runtime.service.request import RunRequest

MAX_FILES = 100_000
_SOURCE = "/each"


@frozen
class Item:
    # Its output folder's name.
    name: str
    # As the user knows it: a file's name, or a row's first cell.
    label: str
    variables: Mapping[str, str] = field(factory=dict)


@frozen
class Rows:
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    # What the sheet holds beside its rows, a sentence each.
    set_aside: tuple[str, ...] = ()
    root = ""

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[Item]:
        for name, row in zip(_folder_names(row[0] for row in self.rows), self.rows, strict=True):
            yield Item(name, row[0], dict(zip(self.columns, row, strict=True)))

    def files(self, item: Item) -> dict[str, bytes]:
        return {}


@frozen
class Files:
    source: Mounts
    names: tuple[str, ...]
    # Where the team reads its input: a file, which each one stands in for, or a folder.
    slot: str
    # The other files that the team names under the same root, such as a price list.
    references: Mapping[str, bytes]
    set_aside = ()

    @property
    def root(self) -> str:
        return root_of(self.slot)

    def __len__(self) -> int:
        return len(self.names)

    def __iter__(self) -> Iterator[Item]:
        stems = (name.removesuffix(PurePosixPath(name).suffix) for name in self.names)
        return map(Item, _folder_names(stems), self.names)

    def files(self, item: Item) -> dict[str, bytes]:
        data = self.source.read_bytes(f"{_SOURCE}/{item.label}")
        if "*" in self.slot or not suffix(self.slot):
            return {**self.references, f"{searched_folder(self.slot)}/{PurePosixPath(item.label).name}": data}
        if suffix(item.label) != suffix(self.slot):
            if suffix(self.slot) not in (".txt", ".md"):
                raise OrkeonError("RUN-INPUT-KIND", Wording("batch.other_kind", path=self.slot))
            document = read_document(item.label, data)
            if document.gaps:
                raise OrkeonError("RUN-INPUT-KIND", joined(document.gaps, " "))
            data = document.text.encode()
        return {**self.references, self.slot: data}


def find_items(source: Path, request: RunRequest, hidden: Iterable[Path]) -> Rows | Files:
    hidden = (*hidden, *request.hidden, *(mount.folder for mount in request.mounts if mount.writable))
    items = _files(source, request, hidden) if source.is_dir() else _rows(source, request.language)
    if not len(items):
        raise OrkeonError("RUN-EACH-EMPTY", Wording("batch.no_input", source=source))
    return items


def _rows(file: Path, language: str) -> Rows:
    real = file.resolve()
    data = Mounts([Mount(real.parent, _SOURCE, writable=False)]).read_bytes(f"{_SOURCE}/{real.name}")
    document = read_document(file.name, data)
    tables = document.grids
    if document.gaps:
        raise OrkeonError("RUN-EACH-INVALID", joined(document.gaps, " "))
    if len(tables) > 1:
        raise OrkeonError("RUN-EACH-INVALID", Wording("batch.several_tables", file=file, count=len(tables)))
    if not tables:
        return Rows((), ())
    return Rows(tables[0].columns, tables[0].rows, tuple(set_aside_lines(tables[0], language)))


def _files(folder: Path, request: RunRequest, hidden: Iterable[Path]) -> Files:
    source = Mounts([Mount(folder, _SOURCE, writable=False)], hidden)
    listing = source.files(_SOURCE, limit=MAX_FILES)
    if not listing.complete:
        raise OrkeonError("RUN-EACH-INVALID", Wording("batch.not_listed", folder=folder, limit=MAX_FILES))
    names = tuple(path.removeprefix(f"{_SOURCE}/") for path in listing.paths)

    mounted = Mounts(request.mounts, hidden)
    paths = input_paths(filled(request.crew, request.variables)) or [WORKSPACE]
    kinds = {suffix(name) for name in names}
    # Of several paths, the slot is the one that is not mounted already, or that is of the files' kind.
    slots = [path for path in paths if not mounted.exists(path)] or paths
    slots = [path for path in slots if suffix(path) in kinds] or slots
    if len(slots) > 1:
        raise OrkeonError(
            "RUN-EACH-INVALID",
            Wording(
                "batch.several_inputs", paths=joined(slots, Wording("errors.and")), root=root_of(slots[0])
            ),
        )
    others = [
        path for path in paths if path != slots[0] and root_of(path) == root_of(slots[0]) and suffix(path)
    ]
    return Files(source, names, slots[0], {path: mounted.read_bytes(path) for path in others})


def _folder_names(labels: Iterable[str]) -> Iterator[str]:
    """A name for each label, distinct and valid on any file system, that outlasts a change of order."""
    uses: dict[str, int] = {}
    for label in labels:
        # ASCII, because a scheduler's locale may allow nothing else in a file name.
        plain = slugify(label) or f"input-{crc32(ascii(label).encode()):08x}"
        if re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", plain):
            plain += "-0"
        name = plain
        if plain in uses:
            uses[plain] = next(n for n in count(uses[plain] + 1) if f"{plain}-{n}" not in uses)
            name = f"{plain}-{uses[plain]}"
        uses[name] = 1
        yield name
