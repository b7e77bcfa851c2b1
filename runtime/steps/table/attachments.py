"""A table that arrives by mail: the newest attachment whose name, and perhaps sender, match a pattern."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta
from fnmatch import fnmatchcase
from pathlib import Path
from tempfile import TemporaryDirectory

from attrs import evolve

from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.frozen import frozen
from orkeon.grammar.ir import TableStep
from orkeon.grammar.texts import Wording, say
from orkeon.grammar.words import folded
from orkeon.runtime.data.documents import reading
from orkeon.runtime.data.limits import MAX_DOCUMENT_BYTES, Unreadable
from orkeon.runtime.data.mail_authentication import failed_check
from orkeon.runtime.data.mail_folder import Entry, MailFolder
from orkeon.runtime.data.readers.mail import Attachment, parse_message
from orkeon.runtime.data.tables import located, read_tables
from orkeon.runtime.data.values import Table
from orkeon.runtime.steps.changes.news import source_of
from orkeon.runtime.steps.job import Job
from orkeon.runtime.steps.series import in_order
from orkeon.runtime.steps.table.servers import mail_at
from orkeon.runtime.steps.table.source_reading import Reading, chosen, failure

# How many days back to look, and then to look again. Most lists are found in the first.
_PERIODS = (45, 400, None)
_MOST_LISTED = 20_000


@frozen
class Pattern:
    """As a step spells it: `offers*.csv`, or `offers*.csv from *@acme.example`."""

    name: str
    sender: str = "*"

    @classmethod
    def of(cls, part: str) -> "Pattern":
        name, _, sender = part.rpartition(" from ")
        return cls(name, sender.strip().lower()) if name and "@" in sender else cls(part)

    def __str__(self) -> str:
        return self.name if self.sender == "*" else f"{self.name} from {self.sender}"

    def names(self, file: str) -> bool:
        return fnmatchcase(folded(file), folded(self.name).replace("[", "[[]"))

    def is_from(self, entry: Entry) -> bool:
        return fnmatchcase(entry.sender, self.sender)

    def trusts(self, entry: Entry) -> bool:
        return self.is_from(entry) and not failed_check(entry.header)


def read_attached(step: TableStep, job: Job) -> Reading:
    pattern = Pattern.of(step.part)
    with mail_at(step.source, job) as folder:
        carriers = _carriers(folder, pattern)
        versions = _versions(folder, list(filter(pattern.trusts, carriers)), pattern)
        newest = next(versions, None)
        previous = None
        if step.changes and job.policy.trial:
            with suppress(OrkeonError):
                previous = next(versions, None)
    known = job.memory.find(source_of(step.source, job, step.part)) if job.memory and step.changes else None
    origins = [origin for table in (known.tables if known else ()) for origin in table.origins]
    reported = origins[0].modified if origins else None
    forged = [entry for entry in carriers if pattern.is_from(entry) and not pattern.trusts(entry)]
    # The mail that was last reported has been filed away, which brings no older list back.
    if known and reported and (newest is None or _date(newest[0]) < reported):
        table, earlier = known.tables[0], None
    elif newest is None and forged:
        raise failure("sources.forged", **_suspicion(forged[0]))
    elif newest is None:
        raise failure("sources.no_attachment", name=step.source, part=step.part)
    else:
        table, earlier = _table(*newest, step), None
        with suppress(OrkeonError):  # an earlier list that is unlike this one is no use
            contract = tuple(evolve(column, values=()) for column in table.columns)
            earlier = _table(*previous, evolve(step, columns=contract)) if previous else None
    read = table.origins[0].modified or datetime.min
    strangers = [entry.sender for entry in carriers if not pattern.is_from(entry) and _date(entry) > read]
    warnings = [
        say(job.language, "sources.other_sender", part=step.part, sender=one) for one in strangers[:1]
    ]
    warnings += [
        say(job.language, "sources.forged", **_suspicion(one)) for one in forged[:1] if _date(one) >= read
    ]
    return Reading(table, warnings=tuple(warnings), earlier=earlier)


def _suspicion(entry: Entry) -> dict[str, str]:
    return {"sender": entry.sender, "check": failed_check(entry.header)}


def attachments_of(entry: Entry, folder: MailFolder) -> list[Attachment]:
    """With those of any message that it forwards."""
    with reading(f"the message from {entry.sender}"):
        if entry.size > MAX_DOCUMENT_BYTES:
            raise Unreadable(Wording("refusals.too_large_message", size=MAX_DOCUMENT_BYTES >> 20))
    data = folder.content(entry)
    with reading(f"the message from {entry.sender}"):
        found = list(parse_message(data).attachments) if data else []
        for attachment in found:
            if attachment.name == "message.eml":
                found += parse_message(attachment.data).attachments
    return found


def tables_attached(attachment: Attachment, step: TableStep | None = None) -> tuple[Table, ...]:
    with TemporaryDirectory(prefix="orkeon-") as folder:
        # Its name is the sender's choice, so it is no part of the path.
        (file := Path(folder, "attachment")).write_bytes(attachment.data)
        return read_tables(attachment.name, file, step.columns if step else ())


def _carriers(folder: MailFolder, pattern: Pattern) -> list[Entry]:
    """Newest first, from any sender, and as far back as it takes to find one from the right sender."""
    found: list[Entry] = []
    listed: set[int] = set()
    for days in _PERIODS:
        since = date.today() - timedelta(days) if days else None
        numbers = [number for number in folder.numbers(since)[-_MOST_LISTED:] if number not in listed]
        listed.update(numbers)
        found += (entry for entry in folder.entries(numbers) if any(map(pattern.names, entry.file_names)))
        if any(pattern.trusts(entry) and _date(entry).date() > (since or date.min) for entry in found):
            break
    return sorted(found, key=lambda entry: (_date(entry), entry.number), reverse=True)


def _versions(
    folder: MailFolder, entries: Sequence[Entry], pattern: Pattern
) -> Iterator[tuple[Entry, Attachment]]:
    for entry in entries:
        matching = {one.name: one for one in attachments_of(entry, folder) if pattern.names(one.name)}
        for name in reversed(in_order(dict.fromkeys(matching, entry.date or datetime.now()))):
            yield entry, matching[name]


def _table(entry: Entry, attachment: Attachment, step: TableStep) -> Table:
    # `part` names the attachment, so a workbook's sheet is told by the step's columns.
    table = chosen(tables_attached(attachment, step), evolve(step, part=""), attachment.name)
    return located(table, step.source, attachment.name, entry.date)


def _date(entry: Entry) -> datetime:
    return entry.date or datetime.min
