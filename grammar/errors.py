"""The one exception that reaches users, and the exit statuses."""

import errno
from enum import IntEnum

from orkeon.grammar.texts import Wording, texts


class Exit(IntEnum):
    OK = 0
    REFUSED = 1
    FAILED = 2
    NOT_CONFORMING = 3
    INTERRUPTED = 130


class OrkeonError(Exception):
    """A fault that the user can act on. The message names the cause and the way out, on one line.

    A message that is a `Wording` can be shown in any language.
    """

    # That of the brief, once a caller that knows it has said so.
    language = ""

    def __init__(self, code: str, message: str, status: Exit = Exit.REFUSED) -> None:
        super().__init__(code, message, status)
        self.code = code
        self.message = message
        self.status = status

    def __reduce__(self) -> tuple[object, ...]:
        """It may come back from a cluster's worker, and subclasses take other arguments than they keep."""
        return type(self).__new__, (type(self), *self.args), vars(self)

    @property
    def coded(self) -> str:
        """The message after its code, as a terminal shows it and a log keeps it."""
        return Wording("errors.coded", code=self.code, message=self.message)

    def __str__(self) -> str:
        return str(self.coded)


def system_cause(error: OSError) -> str:
    """The system words its errors in English, so the catalogue has the common ones."""
    # The errors of TLS and of name look-ups have numbers of their own.
    name = errno.errorcode.get(error.errno or 0) if type(error).__module__ == "builtins" else None
    return Wording(f"system.{name}") if name in texts("en", "system") else error.strerror or str(error)


def system_fault(error: OSError) -> str:
    """As `system_cause`, with the file that it is about."""
    cause = system_cause(error)
    return Wording("errors.about", name=error.filename, message=cause) if error.filename else cause
