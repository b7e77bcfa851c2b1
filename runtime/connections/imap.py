"""A folder on an IMAP server. It is opened with EXAMINE and read with BODY.PEEK, so nothing in it changes."""

import ssl
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import date, datetime
from email.message import EmailMessage
from typing import Any

from imapclient import IMAPClient, SocketTimeout
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError, LoginError

from orkeon.grammar.texts import Wording
from orkeon.runtime.connections.reaching import CONNECT_SECONDS, Refused, Unreachable, reach, time_limit
from orkeon.runtime.data.mail_authentication import RESULTS
from orkeon.runtime.data.mail_folder import HEADERS, MAX_MESSAGES, Entry, digest, entry_of
from orkeon.runtime.models.certificates import system_trust
from orkeon.runtime.settings import Mailbox

_SILENCE_SECONDS = 60
_BATCH = 500
_FIELDS = " ".join([*HEADERS, RESULTS])
_LISTING = ["INTERNALDATE", "RFC822.SIZE", "BODYSTRUCTURE", f"BODY.PEEK[HEADER.FIELDS ({_FIELDS})]"]


class ImapFolder:
    def __init__(self, client: IMAPClient, numbering: str) -> None:
        self._client = client
        self.numbering = numbering

    def numbers(self, since: date | None = None, sent_since: date | None = None) -> list[int]:
        criteria: list[Any] = ["UNDELETED"]
        if since:
            criteria += ["SINCE", since]
        if sent_since:
            criteria += ["SENTSINCE", sent_since]
        return sorted(self._client.search(criteria))[-MAX_MESSAGES:]

    def entries(self, numbers: Sequence[int]) -> Iterator[Entry]:
        for start in range(0, len(numbers), _BATCH):
            for number, found in sorted(
                self._client.fetch(numbers[start : start + _BATCH], _LISTING).items()
            ):
                header = next((found[key] for key in found if key.startswith(b"BODY[")), None)
                if header is not None:  # otherwise it was deleted meanwhile
                    arrived: datetime | None = found.get(b"INTERNALDATE")
                    names = tuple(_file_names(found.get(b"BODYSTRUCTURE")))
                    yield entry_of(number, header, found[b"RFC822.SIZE"], arrived, names)

    def content(self, entry: Entry) -> bytes | None:
        data: bytes | None = (
            self._client.fetch([entry.number], ["BODY.PEEK[]"]).get(entry.number, {}).get(b"BODY[]")
        )
        return data


@contextmanager
def opened(source: str, mailbox: Mailbox, unattended_since: float | None = None) -> Iterator[ImapFolder]:
    password = mailbox.password.require(Wording("connections.password", source=source))
    client = reach(lambda: _connect(source, mailbox), mailbox.host, unattended_since)
    try:
        with time_limit(source, client.socket().fileno()):
            _sign_in(client, source, mailbox, password)
            yield _folder(client, source, mailbox)
            with suppress(IMAPClientError, OSError):
                client.logout()
    # The server's own words are left out, since they may repeat a command and its password.
    except (IMAPClientError, OSError):
        raise Unreachable(source, Wording("connections.stopped")) from None
    finally:
        with suppress(OSError):
            client.shutdown()


def _connect(source: str, mailbox: Mailbox) -> IMAPClient:
    trust = None if mailbox.security == "none" else system_trust()
    try:
        client = IMAPClient(
            mailbox.host,
            mailbox.port,
            ssl=mailbox.security == "tls",
            ssl_context=trust,
            timeout=SocketTimeout(CONNECT_SECONDS, _SILENCE_SECONDS),
        )
        if mailbox.security == "starttls":
            if not client.has_capability("STARTTLS"):
                client.shutdown()
                raise Refused(source, Wording("connections.no_starttls"))
            client.starttls(trust)
    except ssl.SSLCertVerificationError:
        raise Refused(
            source,
            Wording("connections.certificate", host=mailbox.host),
        ) from None
    except ssl.SSLError:
        raise Refused(source, Wording("connections.not_secure")) from None
    except (IMAPClientError, OSError, UnicodeError):
        raise Unreachable(
            source, Wording("connections.no_mail_server", host=mailbox.host, port=mailbox.port)
        ) from None
    return client


def _sign_in(client: IMAPClient, source: str, mailbox: Mailbox, password: str) -> None:
    try:
        # LOGIN cannot carry an accent.
        if (mailbox.user + password).isascii():
            client.login(mailbox.user, password)
        else:
            client.plain_login(mailbox.user, password)
    except LoginError as error:
        if isinstance(error.__context__, IMAPClientAbortError):
            raise
        raise Refused(
            source,
            Wording("connections.mail_password", user=mailbox.user, place=mailbox.password.place),
        ) from None


def _folder(client: IMAPClient, source: str, mailbox: Mailbox) -> ImapFolder:
    try:
        state = client.select_folder(mailbox.folder, readonly=True)
    except IMAPClientAbortError:
        raise
    except IMAPClientError:
        folders = ", ".join(str(name) for *_, name in client.list_folders()[:20])
        cause = Wording("connections.no_folder", folder=mailbox.folder, known=folders)
        raise Refused(source, cause) from None
    # Two accounts may well have the same UIDVALIDITY.
    return ImapFolder(client, digest(mailbox.host, mailbox.user, mailbox.folder, state.get(b"UIDVALIDITY")))


def _file_names(structure: object) -> Iterator[str]:
    """The names in a BODYSTRUCTURE, which leaves them encoded and split as they were in the message."""
    if not isinstance(structure, tuple | list):
        return
    pairs = [
        (key.decode(errors="replace").lower(), value.decode(errors="replace"))
        for key, value in zip(structure[::2], structure[1::2], strict=False)
        if isinstance(key, bytes) and isinstance(value, bytes)
    ]
    if named := [(key, value) for key, value in pairs if key.partition("*")[0] in ("name", "filename")]:
        part = EmailMessage()
        parameters = "; ".join(
            f"file{key.removeprefix('file')}={value if key.endswith('*') else _quoted(value)}"
            for key, value in named
        )
        with suppress(ValueError, IndexError):
            part["Content-Disposition"] = f"attachment; {parameters}"
            yield part.get_filename() or ""
    for inner in structure:
        yield from _file_names(inner)


def _quoted(value: str) -> str:
    return '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'
