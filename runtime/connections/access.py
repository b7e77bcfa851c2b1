"""Which of the user's mailboxes and databases a run may read."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, TypeVar

from attrs import field

from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.frozen import frozen
from orkeon.grammar.texts import Wording, listed
from orkeon.runtime.secret import Secret

if TYPE_CHECKING:
    from orkeon.runtime.settings import Mailbox, Settings

T = TypeVar("T")


@frozen
class Connections:
    """Each goes by the name that a crew gives it, such as `mailbox:orders`."""

    mailboxes: "Mapping[str, Mailbox]" = field(factory=dict)
    databases: Mapping[str, Secret] = field(factory=dict)
    allowed: tuple[str, ...] = ()

    @classmethod
    def of(cls, settings: "Settings", allowed: Iterable[str] | None = None) -> "Connections":
        """With no list, all are allowed, as befits a command that the user types about their own settings."""
        mailboxes = {f"mailbox:{name}": mailbox for name, mailbox in settings.mailboxes.items()}
        databases = {f"database:{name}": address for name, address in settings.databases.items()}
        return cls(mailboxes, databases, (*mailboxes, *databases) if allowed is None else tuple(allowed))

    def mailbox(self, source: str) -> "Mailbox":
        return self._find(source, self.mailboxes, "mailboxes")

    def database(self, source: str) -> Secret:
        return self._find(source, self.databases, "databases")

    def secret(self, source: str) -> Secret:
        return self.mailbox(source).password if source.startswith("mailbox:") else self.database(source)

    def _find(self, source: str, known: Mapping[str, T], section: str) -> T:
        if source not in known:
            raise OrkeonError(
                "SETTINGS-INVALID",
                Wording(
                    "connections.unknown",
                    source=source,
                    known=listed(known),
                    section=section,
                    name=source.partition(":")[2],
                ),
            )
        if source not in self.allowed:
            raise not_allowed(source)
        return known[source]


def not_allowed(source: str) -> OrkeonError:
    return OrkeonError(
        "SOURCE-NOT-ALLOWED",
        Wording("connections.not_allowed", source=source),
    )
