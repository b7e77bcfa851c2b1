"""Where a secret is kept. Settings name the place and never hold a key, a password or a secret address."""

import os
import stat
from collections.abc import Mapping
from pathlib import Path

from orkeon.grammar.errors import OrkeonError, system_cause
from orkeon.grammar.frozen import frozen
from orkeon.grammar.texts import Wording, joined

MAX_BYTES = 16_384


class SettingsError(OrkeonError):
    def __init__(self, message: str) -> None:
        super().__init__("SETTINGS-INVALID", message)


@frozen
class Secret:
    """An environment variable, a private file, or both, in which case the variable is tried first."""

    env: str = ""
    file: Path | None = None

    def __bool__(self) -> bool:
        return bool(self.env or self.file)

    @property
    def place(self) -> str:
        return joined((str(place) for place in (self.env, self.file) if place), Wording("errors.or"))

    @property
    def only_in_environment(self) -> bool:
        """A scheduler, which has no shell profile, would not find it."""
        return bool(self.env) and not self.file

    def read(self) -> str:
        """Empty when no place holds it."""
        value = os.environ.get(self.env, "").strip()
        if not value and self.file:
            value = _read_private_file(self.file)
        if not value.isprintable():
            raise SettingsError(Wording("secrets.not_alone", place=self.place))
        return value

    def require(self, what: str) -> str:
        """`what` names it in the error, as in "the password of the mailbox orders"."""
        if value := self.read():
            return value
        if self.file:
            raise SettingsError(Wording("secrets.file_empty", what=what, file=self.file))
        raise SettingsError(Wording("secrets.variable_unset", what=what, variable=self.env))


# An HTTP header's value, or where it is kept.
Headers = Mapping[str, str | Secret]


def header_values(headers: Headers) -> dict[str, str]:
    values = {}
    for name, value in headers.items():
        values[name] = (
            value.require(Wording("secrets.header", name=name)) if isinstance(value, Secret) else value
        )
        if not values[name].isascii():
            raise SettingsError(Wording("secrets.header_accents", name=name))
    return values


def _read_private_file(path: Path) -> str:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode) or status.st_size > MAX_BYTES:
            raise SettingsError(Wording("secrets.not_small", path=path))
        if os.name == "posix" and status.st_mode & 0o077:
            raise SettingsError(Wording("secrets.not_private", path=path))
        return path.read_text(encoding="utf-8-sig", errors="replace").strip()
    except OSError as error:
        raise SettingsError(Wording("secrets.unreadable", path=path, cause=system_cause(error))) from None
