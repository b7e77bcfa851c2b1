"""The only door between a crew and the disk: virtual paths, confined to mounted folders."""

import os
import re
import stat
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path

from attrs import evolve

from orkeon.grammar.errors import OrkeonError, system_cause
from orkeon.grammar.frozen import frozen
from orkeon.grammar.paths import UNPRINTABLE, is_under
from orkeon.grammar.texts import Wording, listed
from orkeon.runtime.data.limits import MAX_DOCUMENT_BYTES, MAX_TABLE_BYTES
from orkeon.runtime.sandbox.path_names import SandboxError, is_clutter, is_hidden, normalise

__all__ = ["Listing", "Mount", "Mounts", "SandboxError", "normalise", "parse_mount"]

MIB = 1024 * 1024
MAX_FILE_BYTES = MAX_DOCUMENT_BYTES
MAX_WRITTEN_BYTES = 200 * MIB
MAX_WRITTEN_FILES = 1000
MAX_LISTED = 10_000

_SPEC = re.compile(r"(?P<folder>.+):(?P<root>/[^:]+):(?P<rights>ro|rw|rwnd)", re.IGNORECASE | re.DOTALL)
_PRIVATE_KEY = re.compile(rb"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY( BLOCK)?-----")
# A link swapped in after the check is not followed, and a pipe does not block.
_READ_FLAGS = os.O_RDONLY | sum(getattr(os, flag, 0) for flag in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))


@frozen
class Mount:
    folder: Path
    root: str
    writable: bool


@frozen
class Listing:
    paths: tuple[str, ...]
    # False when there were more entries than the limit.
    complete: bool
    folders: tuple[str, ...] = ()


def parse_mount(spec: str) -> Mount:
    found = _SPEC.fullmatch(spec)
    if not found or normalise(found["root"]) == "/":
        raise OrkeonError("MOUNT-INVALID", Wording("sandbox.not_a_mount", spec=spec))
    folder = Path(os.path.expanduser(found["folder"].strip('"')))  # noqa: PTH111 (Path's raises on ~nobody)
    return Mount(folder, normalise(found["root"]), found["rights"].lower() != "ro")


class Mounts:
    """Writes are staged: later reads see them, and whoever started the run commits them.

    Of two mounts with one root, the later wins. Safe to call from several threads.
    """

    def __init__(self, mounts: Iterable[Mount], hidden: Iterable[Path] = ()) -> None:
        self.roots = {mount.root: evolve(mount, folder=_resolved(mount.folder)) for mount in mounts}
        self._hidden = tuple(map(_resolved, hidden))
        self._staged: dict[str, bytes] = {}
        self._written: dict[str, None] = {}
        self._reports: set[str] = set()
        self._lock = threading.RLock()
        for mount in self.roots.values():
            if not mount.folder.is_dir() and (mount.folder.exists() or not mount.writable):
                raise SandboxError(
                    Wording("sandbox.not_a_folder", folder=mount.folder, root=mount.root), "MOUNT-INVALID"
                )

    @property
    def written(self) -> tuple[str, ...]:
        with self._lock:
            return tuple(self._written)

    @property
    def staged(self) -> dict[str, bytes]:
        with self._lock:
            return dict(self._staged)

    def real(self, virtual: str) -> Path:
        """Where a virtual path leads, links followed. The file need not exist."""
        path = normalise(virtual)
        mount = self._mount_of(path)
        named = mount.folder.joinpath(*path.removeprefix(mount.root).split("/"))
        real = _resolved(named)
        if not real.is_relative_to(mount.folder):
            raise SandboxError(Wording("sandbox.link_leads_out", path=path, root=mount.root))
        if self._hides(mount, named) or self._hides(mount, real):
            raise SandboxError(Wording("sandbox.hidden", path=path))
        return real

    def exists(self, virtual: str) -> bool:
        """Whether a crew can see something there. A refused path does not exist."""
        try:
            return normalise(virtual) in self._staged or self.is_dir(virtual) or self.real(virtual).exists()
        except (SandboxError, OSError):
            return False

    def is_dir(self, virtual: str) -> bool:
        try:
            path = normalise(virtual)
            staged_below = any(file.startswith(f"{path}/") for file in self.written)
            return path in self.roots or self.real(path).is_dir() or staged_below
        except (SandboxError, OSError):
            return False

    def read_bytes(self, virtual: str) -> bytes:
        path = normalise(virtual)
        if (staged := self._staged.get(path)) is not None:
            return staged
        return self._read(path, MAX_FILE_BYTES)

    def readable(self, virtual: str) -> Path:
        """The real file, for a reader that does not load it whole. It may be far larger than others."""
        path = normalise(virtual)
        self._read(path, MAX_TABLE_BYTES, head=MIB)
        return self.real(path)

    def _read(self, path: str, limit: int, head: int = -1) -> bytes:
        real = self.real(path)
        if self.is_dir(path):
            raise SandboxError(Wording("sandbox.is_a_folder", path=path))
        try:
            # Once before opening, because opening a device may already act on it.
            _require_plain_file(path, real.lstat(), limit)
            with os.fdopen(os.open(real, _READ_FLAGS), "rb") as file:
                _require_plain_file(path, os.fstat(file.fileno()), limit)
                data = file.read(head)
        except (FileNotFoundError, NotADirectoryError):
            raise SandboxError(Wording("sandbox.missing", path=path), "INPUT-MISSING") from None
        except OSError as error:
            raise SandboxError(Wording("sandbox.unreadable", path=path, cause=system_cause(error))) from None
        if _PRIVATE_KEY.search(data):
            raise SandboxError(Wording("sandbox.private_key", path=path))
        return data

    def write_bytes(self, virtual: str, data: bytes, *, is_report: bool = False) -> Path:
        """Stage a file, and say where it belongs. A report may be as large as the tables that it shows."""
        path = normalise(virtual)
        with self._lock:
            real = self._writable(path)
            if is_report:
                self._reports.add(path)
            limit = MAX_TABLE_BYTES if path in self._reports else MAX_FILE_BYTES
            if len(data) > limit:
                raise SandboxError(Wording("sandbox.file_limit", path=path, size=limit // MIB))
            files = self._staged | {path: data}
            size = sum(len(content) for name, content in files.items() if name not in self._reports)
            if len(files) > MAX_WRITTEN_FILES or size > MAX_WRITTEN_BYTES:
                raise SandboxError(
                    Wording(
                        "sandbox.run_limit", path=path, files=MAX_WRITTEN_FILES, size=MAX_WRITTEN_BYTES // MIB
                    )
                )
            self._staged[path] = data
            self._written[path] = None
        return real

    def files(self, virtual: str, recursive: bool = True, limit: int = MAX_LISTED) -> Listing:
        """The files at or under a path. When there are too many, the shallowest are kept."""
        path = normalise(virtual)
        self.real(path)
        if not self.exists(path):
            raise SandboxError(Wording("sandbox.missing", path=path), "INPUT-MISSING")
        if not self.is_dir(path):
            return Listing((path,), True)
        files: list[str] = []
        folders: list[str] = []
        pending, complete = deque([path]), True
        while pending:
            try:
                entries = sorted(set(self._entries(pending.popleft())))
            except (OSError, SandboxError):
                complete = False
                continue
            for entry, is_folder in entries:
                if len(files) >= limit or len(folders) >= MAX_LISTED:
                    return Listing(tuple(sorted(files)), False, tuple(sorted(folders)))
                if UNPRINTABLE.search(entry):
                    complete = False
                    continue
                (folders if is_folder else files).append(entry)
                if is_folder and recursive:
                    pending.append(entry)
        return Listing(tuple(sorted(files)), complete, tuple(sorted(folders)))

    def _entries(self, folder: str) -> Iterator[tuple[str, bool]]:
        """Each visible entry, and whether it is a folder. Links to folders could loop, and are left out."""
        for path in self.written:
            if path.startswith(f"{folder}/"):
                name, below, _ = path.removeprefix(f"{folder}/").partition("/")
                yield f"{folder}/{name}", bool(below)
        real, mount = self.real(folder), self._mount_of(folder)
        if not real.is_dir():
            return
        hidden = {path.name for path in self._hidden if path.parent == real and path != mount.folder}
        with os.scandir(real) as entries:
            for entry in entries:
                path = f"{folder}/{entry.name}"
                if is_hidden(entry.name) or is_clutter(entry.name) or entry.name in hidden:
                    continue
                if entry.is_dir(follow_symlinks=False):
                    yield path, True
                elif (not entry.is_symlink() or self.exists(path)) and entry.is_file():
                    yield path, False

    def _mount_of(self, path: str) -> Mount:
        if roots := [root for root in self.roots if is_under(path, root)]:
            return self.roots[max(roots, key=len)]
        raise SandboxError(Wording("sandbox.outside", path=path, roots=listed(self.roots)))

    def _hides(self, mount: Mount, real: Path) -> bool:
        # A folder that was mounted on purpose stays visible inside a hidden one.
        return any(map(is_hidden, real.relative_to(mount.folder).parts)) or any(
            _folded(real).is_relative_to(_folded(hidden)) and not mount.folder.is_relative_to(hidden)
            for hidden in self._hidden
        )

    def _writable(self, path: str) -> Path:
        real, mount = self.real(path), self._mount_of(path)
        # A read-only folder stays so when a writable mount holds it.
        guarded = any(
            not other.writable
            and _folded(real).is_relative_to(_folded(other.folder))
            and not mount.folder.is_relative_to(other.folder)
            for other in self.roots.values()
        )
        if guarded or not mount.writable:
            roots = listed(root for root, other in self.roots.items() if other.writable)
            raise SandboxError(Wording("sandbox.read_only", path=path, roots=roots))
        try:
            if self.is_dir(path) or (os.path.lexists(real) and not real.is_file()):
                raise SandboxError(Wording("sandbox.not_replaceable", path=path))
            under_a_file = any(path.startswith(f"{file}/") for file in self._staged)
            if under_a_file or not next(p for p in real.parents if os.path.lexists(p)).is_dir():
                raise SandboxError(Wording("sandbox.under_a_file", path=path))
        except OSError as error:
            raise SandboxError(Wording("sandbox.unwritable", path=path, cause=system_cause(error))) from None
        return real


def _resolved(path: Path) -> Path:
    # Unlike Path.resolve, this does not raise on a loop of links.
    real = os.path.realpath(path)
    if os.path.realpath(real) != real:
        raise SandboxError(Wording("sandbox.link_loop", name=path.name))
    return Path(real)


def _folded(path: Path) -> Path:
    """For comparisons that must also hold where the file system ignores case."""
    return Path(str(path).casefold())


def _require_plain_file(path: str, status: os.stat_result, limit: int) -> None:
    if not stat.S_ISREG(status.st_mode):
        raise SandboxError(Wording("sandbox.not_plain", path=path))
    if status.st_nlink > 1:
        raise SandboxError(Wording("sandbox.hard_link", path=path))
    if status.st_size > limit:
        raise SandboxError(Wording("sandbox.too_large", path=path, size=limit // MIB))
