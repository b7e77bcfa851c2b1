"""Messages that wait to be sent.

An entry is one file in the team folder, which holds the whole message and names no other file. It is sent
only while the user's state folder has a ticket under its hash. So nobody can plant or alter an entry by
writing to the team folder, and a copy of the folder does not send it a second time.
"""

import json
import os
from base64 import b64decode, b64encode
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from attrs import asdict

from orkeon.driver.files import state_folder, write_atomic
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.frozen import frozen
from orkeon.grammar.texts import Wording
from orkeon.runtime.service.delivery.message import Message
from orkeon.runtime.service.state import OUTBOX, TEAM_STATE, state_bytes

# On a ticket, beside the recipients that were reached.
_SENT, _TRYING = "sent", "trying"


@frozen
class Entry:
    # Its place in the queue.
    number: int
    run: str
    destination: str
    message: Message
    # From the team folder.
    path: str
    ticket: Path

    @property
    def key(self) -> str:
        return self.ticket.name[:32]

    @property
    def is_sent(self) -> bool:
        return _SENT in self.reached()

    @property
    def may_have_arrived(self) -> bool:
        """An earlier try ended with no answer, or was killed."""
        return _TRYING in self.reached()

    def mark_trying(self, is_trying: bool) -> None:
        marks = [mark for mark in self.reached() if mark != _TRYING]
        with suppress(OSError):
            write_atomic(self.ticket, "\n".join([*marks, _TRYING] if is_trying else marks).encode())

    def reached(self) -> list[str]:
        return self.ticket.read_text("ascii").split() if self.ticket.is_file() else []

    def note(self, recipient: str = _SENT) -> None:
        with suppress(OSError):
            write_atomic(self.ticket, "\n".join([*self.reached(), recipient]).encode())


def require_tickets() -> None:
    folder = state_folder("outbox")
    with suppress(OSError):
        folder.mkdir(0o700, parents=True, exist_ok=True)
    if not os.access(folder, os.W_OK):
        message = Wording("destinations.records_unwritable", folder=folder)
        raise OrkeonError("SEND-STATE-UNWRITABLE", message)


def new_entry(number: int, run: str, destination: str, message: Message) -> tuple[Entry, bytes]:
    """The entry and the content of its file, which the caller writes."""
    files = {name: b64encode(data).decode() for name, data in message.files.items()}
    fields = {"number": number, "run": run, "destination": destination}
    data = state_bytes(fields | {"message": asdict(message) | {"files": files}})
    entry = Entry(number, run, destination, message, f"{OUTBOX}/{number}-{run}.json", _ticket(data))
    # On a full disk, the alert about it can still go out from memory.
    with suppress(OSError):
        write_atomic(entry.ticket, b"")
    return entry, data


def read_outbox(home: Path) -> tuple[list[Entry], int]:
    """This user's entries in their order, and how many other files lie there."""
    entries: dict[Path, Entry] = {}
    files = sorted(file for file in (home / OUTBOX).glob("*.json") if file.is_file())
    for file in files:
        data = file.read_bytes() if os.access(file, os.R_OK) else b""
        if (ticket := _ticket(data)).is_file() and ticket not in entries:
            fields = TEAM_STATE.migrated(json.loads(data), str(file))
            attached = {name: b64decode(text) for name, text in fields["message"]["files"].items()}
            message = Message(**fields["message"] | {"files": attached})
            path = f"{OUTBOX}/{file.name}"
            entries[ticket] = Entry(
                fields["number"], fields["run"], fields["destination"], message, path, ticket
            )
    return sorted(entries.values(), key=lambda entry: entry.number), len(files) - len(entries)


def _ticket(data: bytes) -> Path:
    return state_folder("outbox") / sha256(data).hexdigest()
