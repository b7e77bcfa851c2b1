"""A mailbox as a table of messages: all of them, or those that the team has not been handed."""

from collections.abc import Sequence
from datetime import date, timedelta

from attrs import evolve

from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.frozen import frozen
from orkeon.grammar.ir import TableStep
from orkeon.grammar.steps import MAIL_COLUMNS, gives_news
from orkeon.grammar.texts import Wording, say, translated
from orkeon.runtime.data.documents import read_attachment, reading
from orkeon.runtime.data.limits import MAX_DOCUMENT_BYTES
from orkeon.runtime.data.mail_authentication import failed_check
from orkeon.runtime.data.mail_folder import Entry, MailFolder
from orkeon.runtime.data.readers.mail import Address, Message, parse_message
from orkeon.runtime.data.values import Origin, Row, Table
from orkeon.runtime.steps.changes.news import News, source_of
from orkeon.runtime.steps.job import Job
from orkeon.runtime.steps.report import Note
from orkeon.runtime.steps.snapshot import Snapshot
from orkeon.runtime.steps.table.contract import under_contract
from orkeon.runtime.steps.table.servers import mail_at
from orkeon.runtime.steps.table.source_reading import Reading, failure

FIRST_RUN, MOST_PER_RUN, MOST_IN_ALL = 50, 500, 20_000
MAX_BYTES_PER_RUN = 200 * 1024**2
MAX_ATTACHMENT_CHARS = 50_000
# A message may take this long to arrive, and still be new after its server has renumbered the folder.
_DELAY = timedelta(7)


@frozen
class Bookmark:
    """How far the team has read."""

    numbering: str
    last: int
    # Of the messages sent since this day, `seen` has every one that is not news.
    since: date
    seen: frozenset[str]

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Bookmark":
        try:
            numbering, last, since, *seen = snapshot.lines
            return cls(numbering, int(last), date.fromisoformat(since), frozenset(seen))
        except ValueError:
            message = Wording("stored.memory_damaged")
            raise OrkeonError("RUN-STATE-DAMAGED", message) from None

    @property
    def lines(self) -> tuple[str, ...]:
        return self.numbering, str(self.last), self.since.isoformat(), *sorted(self.seen)


@frozen
class _Read:
    row: Row
    gaps: list[str]
    # Its attachments that were read from pictures.
    scans: list[Origin]
    # That its sender may be forged.
    warning: str


def read_messages(step: TableStep, job: Job) -> Reading:
    if not gives_news(step):
        with mail_at(step.source, job) as folder:
            if len(numbers := folder.numbers()) > MOST_IN_ALL:
                raise failure("sources.too_many_messages", name=step.source, limit=MOST_IN_ALL)
            entries = _distinct(list(folder.entries(numbers)))
            return _reading([_row(entry, _content(entry, folder), step, job) for entry in entries], step, job)
    source = source_of(step.source, job)
    old = job.memory.find(source) if job.memory else None
    with mail_at(step.source, job) as folder:
        unseen, bookmark, skipped = _unseen(folder, Bookmark.of(old)) if old else _start(folder, job.today)
        taken = unseen[: _within_limits(unseen)]
        # Attachments are read afterwards, so that the server is not kept waiting.
        contents = [_content(entry, folder) for entry in taken]
    waiting = unseen[len(taken) :]
    fingerprints = tuple(entry.fingerprint for entry in taken)
    if waiting:
        bookmark = Bookmark.of(old) if old else evolve(bookmark, last=waiting[0].number - 1)
    bookmark = evolve(bookmark, seen=bookmark.seen | set(fingerprints))
    labels = [Note("latest_mail")] if skipped else []
    if waiting:
        labels.append(Note("waiting_mail"))
    news = News(Snapshot(source, lines=bookmark.lines), old is None, new_lines=fingerprints)
    rows = [_row(entry, data, step, job) for entry, data in zip(taken, contents, strict=True)]
    return evolve(_reading(rows, step, job), labels=tuple(labels), news=news)


def _start(folder: MailFolder, today: date) -> tuple[list[Entry], Bookmark, bool]:
    """A first run takes the latest messages. The years of mail before them are not news."""
    numbers, since = folder.numbers(), today - _DELAY
    listed = list(folder.entries(sorted({*numbers[-FIRST_RUN:], *folder.numbers(sent_since=since)})))
    if not folder.numbering:  # an export may put its newest message first
        listed.sort(key=lambda entry: entry.date.isoformat() if entry.date else "")
    entries = _distinct(listed)
    latest = sorted(entries[-FIRST_RUN:], key=lambda entry: entry.number)
    seen = frozenset(entry.fingerprint for entry in entries[:-FIRST_RUN])
    bookmark = Bookmark(folder.numbering, max(numbers, default=0), since, seen)
    return latest, bookmark, bool(seen) or len(numbers) > len(listed)


def _unseen(folder: MailFolder, bookmark: Bookmark) -> tuple[list[Entry], Bookmark, bool]:
    numbers = folder.numbers()
    last = max(numbers, default=0)
    if folder.numbering and folder.numbering == bookmark.numbering:
        candidates = [number for number in numbers if number > bookmark.last]
    else:
        candidates = [number for number in folder.numbers(sent_since=bookmark.since) if number <= last]
    unseen = [entry for entry in folder.entries(candidates) if entry.fingerprint not in bookmark.seen]
    return _distinct(unseen), evolve(bookmark, numbering=folder.numbering, last=last), False


def _distinct(entries: Sequence[Entry]) -> list[Entry]:
    first: dict[str, Entry] = {}
    for entry in entries:
        first.setdefault(entry.fingerprint, entry)
    return list(first.values())


def _within_limits(entries: Sequence[Entry]) -> int:
    """How many of them one run takes."""
    size = 0
    for count, entry in enumerate(entries):
        size += min(entry.size, MAX_DOCUMENT_BYTES)
        if count == MOST_PER_RUN or size > MAX_BYTES_PER_RUN:
            return count
    return len(entries)


def _content(entry: Entry, folder: MailFolder) -> bytes | None:
    return None if entry.size > MAX_DOCUMENT_BYTES else folder.content(entry)


def _row(entry: Entry, data: bytes | None, step: TableStep, job: Job) -> _Read:
    """With what could not be read of it. Anyone can send anything, so no message may stop a run."""
    message, whole = _parsed(data), True
    if message is None:
        message, whole = _parsed(entry.header), False
    subject = message.subject if message else ""
    parts, gaps, scans = [], [], []
    if message is None or not whole:
        gaps.append(say(job.language, "sources.message_unread", subject=subject))
    elif not step.columns or any(column.name == "text" for column in step.columns):
        parts.append(message.body.text)
        gaps += message.body.gaps
        for attachment in message.attachments:
            document = read_attachment(attachment.name, attachment.data)
            parts.append(f"[attachment {attachment.name}]\n{document.text[:MAX_ATTACHMENT_CHARS]}".strip())
            gaps += document.gaps
            if document.recognised:
                scans.append(Origin(step.source, attachment.name, recognised=True))
            if len(document.text) > MAX_ATTACHMENT_CHARS:
                gaps.append(say(job.language, "sources.attachment_cut", name=attachment.name))
    names = [attachment.name for attachment in message.attachments] if message and whole else entry.file_names
    cells = (
        _addresses([message.sender]) if message and message.sender else entry.sender,
        _addresses(message.to) if message else "",
        subject,
        "\n\n".join(filter(None, [*parts, *(f"[{translated(gap, job.language)}]" for gap in gaps)])),
        ", ".join(dict.fromkeys(names)),
    )
    check = failed_check(entry.header)
    warning = (
        Wording("sources.forged_message", subject=subject, sender=cells[0], check=check) if check else ""
    )
    return _Read((entry.date, *(cell or None for cell in cells)), gaps, scans, warning)


def _parsed(data: bytes | None) -> Message | None:
    try:
        with reading("the message"):
            return parse_message(data or b"")
    except OrkeonError:
        return None


def _addresses(addresses: Sequence[Address]) -> str:
    return ", ".join(f"{one.name} <{one.email}>" if one.name else one.email for one in addresses)


def _reading(read: Sequence[_Read], step: TableStep, job: Job) -> Reading:
    columns = tuple(evolve(own, heading=say(job.language, f"sources.{own.name}")) for own in MAIL_COLUMNS)
    rows = tuple(sorted((one.row for one in read), key=lambda row: str(row[0] or "")))
    scans = dict.fromkeys(origin for one in read for origin in one.scans)
    table = Table(step.key, columns, rows, origins=(Origin(step.source), *scans))
    notes = tuple(dict.fromkeys(gap for one in read for gap in one.gaps))
    warnings = tuple(one.warning for one in read if one.warning)
    return Reading(under_contract(table, step.columns, step.source), notes=notes, warnings=warnings)
