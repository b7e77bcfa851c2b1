"""A folder of mail, wherever it is kept, and the one that an .mbox file holds."""

import email.policy
import mailbox
import re
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import date, datetime
from email.parser import BytesParser
from email.utils import parseaddr, parsedate_to_datetime
from hashlib import sha256
from pathlib import Path
from typing import Protocol

from orkeon.grammar.frozen import frozen
from orkeon.grammar.texts import Wording
from orkeon.runtime.data.documents import reading
from orkeon.runtime.data.limits import MAX_DOCUMENT_BYTES, Unreadable

HEADERS = ("Message-ID", "Date", "From", "To", "Subject")
MAX_MESSAGES = 200_000


@frozen
class Entry:
    """A message that has not been opened."""

    # Later arrivals have higher numbers.
    number: int
    # It stays the same when the message is moved or copied.
    fingerprint: str
    # In local time. A message cannot have been sent after it arrived, whatever it says.
    date: datetime | None
    sender: str
    size: int
    header: bytes
    file_names: tuple[str, ...]


class MailFolder(Protocol):
    # A number means the same message for as long as this stays the same. Empty: numbers do not last.
    numbering: str

    def numbers(self, since: date | None = None, sent_since: date | None = None) -> list[int]:
        """In order of arrival. A folder may give more than the dates ask for."""

    def entries(self, numbers: Sequence[int]) -> Iterator[Entry]: ...

    def content(self, entry: Entry) -> bytes | None:
        """None: it has been deleted since it was listed."""


def digest(*parts: object) -> str:
    return sha256(ascii(parts).encode()).hexdigest()[:20]


def entry_of(number: int, header: bytes, size: int, arrived: datetime | None, names: Sequence[str]) -> Entry:
    fields = BytesParser().parsebytes(header, headersonly=True)
    own_id, sent, sender, _, subject = (" ".join(str(fields[key] or "").split()) for key in HEADERS)
    dates = [arrived] if arrived else []
    with suppress(ValueError, OverflowError, OSError):
        dates.append(parsedate_to_datetime(sent).astimezone().replace(tzinfo=None))
    fingerprint = digest(own_id or size, sent, sender, subject)
    address = parseaddr(sender)[1].lower()
    return Entry(number, fingerprint, min(dates, default=None), address, size, header, tuple(names))


class MboxFolder:
    numbering = ""

    def __init__(self, box: mailbox.mbox) -> None:
        self._box = box

    def numbers(self, since: date | None = None, sent_since: date | None = None) -> list[int]:
        return [int(key) for key in self._box.iterkeys()]

    def entries(self, numbers: Sequence[int]) -> Iterator[Entry]:
        for number in numbers:
            data = self._bytes(number)
            header = re.split(rb"\n\r?\n", data, maxsplit=1)[0] + b"\n\n"
            if not _is_deleted(header):
                yield entry_of(number, header, len(data.rstrip()), None, _file_names(data))

    def content(self, entry: Entry) -> bytes:
        # The format puts a > before each line that could be taken for the start of a message.
        return re.sub(rb"(?m)^>(>*From )", rb"\1", self._bytes(entry.number))

    def _bytes(self, number: int) -> bytes:
        with closing(self._box.get_file(number)) as file:  # type: ignore[arg-type]
            return file.read(MAX_DOCUMENT_BYTES + 1024)


@contextmanager
def mbox_folder(name: str, file: Path) -> Iterator[MboxFolder]:
    with reading(name):
        with file.open("rb") as start:
            if (opening := start.read(1024).lstrip()) and not opening.startswith(b"From "):
                raise Unreadable(Wording("refusals.not_mbox"))
        with closing(mailbox.mbox(file, create=False)) as box:
            if len(box) > MAX_MESSAGES:
                raise Unreadable(Wording("refusals.too_many_messages", limit=MAX_MESSAGES))
            yield MboxFolder(box)


def _is_deleted(header: bytes) -> bool:
    """Thunderbird only marks a deleted message, until the folder is compacted."""
    return bool(re.search(rb"(?mi)^X-Mozilla-Status: \w{3}[89a-f]\b", header))


def _file_names(data: bytes) -> list[str]:
    if not re.search(rb"(?i)name\*?\d*\*?\s*=", data):
        return []
    with suppress(Exception):  # a message too broken to parse says so when it is opened
        parts = email.message_from_bytes(data, policy=email.policy.default).walk()
        return [name for part in parts if (name := part.get_filename())]
    return []
