"""A bounded look at the folder that the team will read."""

import sys
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.paths import WORKSPACE
from orkeon.grammar.texts import Wording
from orkeon.rules.catalogue import suffix
from orkeon.runtime.connections.access import Connections
from orkeon.runtime.connections.opening import open_database, open_mail
from orkeon.runtime.data.documents import read_document
from orkeon.runtime.data.relations import previews
from orkeon.runtime.data.tables import SQLITE_SUFFIXES, TABLE_SUFFIXES, read_tables
from orkeon.runtime.data.values import Table
from orkeon.runtime.sandbox.mounts import Mount, Mounts

if TYPE_CHECKING:
    from orkeon.forge.mail_survey import MailSurvey

TABULAR = TABLE_SUFFIXES
DOCUMENTS = TABULAR | {
    ".mbox",
    ".txt", ".md", ".log", ".json", ".xml", ".html", ".htm", ".eml", ".msg", ".pdf", ".docx", ".doc", ".odt",
}  # fmt: skip
PICTURES = frozenset({".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".webp"})
# Of a database, so many tables are looked at, and so many rows of each.
_TABLES, _ROWS = 200, 200


def is_database(source: str) -> bool:
    return source.startswith("database:") or suffix(source) in SQLITE_SUFFIXES


def choose_folder(read: Path | None) -> Path:
    folder = (read or Path.cwd()).resolve()
    if not folder.is_dir():
        raise OrkeonError("FORGE-READ-REFUSED", Wording("interview.not_a_folder", folder=folder))
    if read is None and is_too_wide(folder):
        raise OrkeonError("FORGE-READ-REFUSED", Wording("interview.folder_too_wide", folder=folder))
    return folder


def is_too_wide(folder: Path) -> bool:
    return Path.home().resolve().is_relative_to(folder) or folder == folder.parent


def short(path: str) -> str:
    return path.removeprefix(f"{WORKSPACE}/")


class Survey:
    def __init__(self, folder: Path, hidden: Iterable[Path], connections: Connections | None = None) -> None:
        self.folder = choose_folder(folder)
        self.mounts = Mounts([Mount(folder, WORKSPACE, writable=False)], hidden)
        self.connections = connections or Connections()
        self._mail: dict[str, MailSurvey] = {}
        self._tables: dict[str, tuple[Table, ...]] = {}

    @cached_property
    def files(self) -> tuple[str, ...]:
        """Promoted teams kept in the folder hold results, not inputs."""
        listed = self.mounts.files(WORKSPACE).paths
        teams = tuple(path.removesuffix("FORGE.md") for path in listed if path.endswith("/FORGE.md"))
        # Office keeps a lock file named ~$… beside each open document.
        return tuple(path for path in listed if not (path.startswith(teams) or "/." in path or "/~$" in path))

    @cached_property
    def documents(self) -> tuple[str, ...]:
        return tuple(path for path in self.files if suffix(path) in DOCUMENTS)

    @cached_property
    def pictures(self) -> tuple[str, ...]:
        return tuple(path for path in self.files if suffix(path) in PICTURES)

    def within(self, path: str) -> tuple[str, ...]:
        """The file itself, or what a folder holds or a pattern matches: documents, or else pictures."""
        return self._within(path, self.documents) or self._within(path, self.pictures)

    def _within(self, path: str, files: Sequence[str]) -> tuple[str, ...]:
        if self.mounts.is_dir(path):
            return _starting(f"{path}/", files)
        if "*" not in path:
            return (path,)
        pattern, depth = path.replace("[", "[[]"), path.count("/")
        near = _starting(path.partition("*")[0], files)
        return tuple(file for file in near if file.count("/") == depth and fnmatchcase(file, pattern))

    def read(self, path: str) -> tuple[Table, ...]:
        """A file's tables, or the start of a database's. If it cannot be read, the trial says why."""
        if path not in self._tables:
            self._tables[path] = ()
            with suppress(OrkeonError, OSError):
                self._tables[path] = (
                    tuple(self._first_rows(path))
                    if is_database(path)
                    else read_tables(path, self.mounts.real(path))
                )
        return self._tables[path]

    def mail(self, source: str) -> "MailSurvey":
        from orkeon.forge.mail_survey import MailSurvey, survey_mail

        if source not in self._mail:
            self._mail[source] = MailSurvey()
            with suppress(OrkeonError), open_mail(source, self.connections, self.mounts.readable) as folder:
                self._mail[source] = survey_mail(folder)
        return self._mail[source]

    def text(self, path: str) -> str:
        try:
            return read_document(path, self.mounts.read_bytes(path)).text
        except OrkeonError:
            return ""

    def _first_rows(self, source: str) -> list[Table]:
        with open_database(source, self.connections, self.mounts.readable) as database:
            return previews(database, _TABLES, _ROWS)


def _starting(prefix: str, files: Sequence[str]) -> tuple[str, ...]:
    first, last = (bisect_left(files, prefix + end) for end in ("", chr(sys.maxunicode)))
    return tuple(files[first:last])
