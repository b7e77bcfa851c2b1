"""A look at a mailbox's latest messages: what they are about, and which tables come with them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from email.header import decode_header, make_header
from email.parser import BytesParser
from pathlib import PurePosixPath

from orkeon.grammar.dates import month_number
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.frozen import frozen
from orkeon.rules.catalogue import can_read
from orkeon.runtime.data.mail_folder import Entry, MailFolder
from orkeon.runtime.data.values import Table
from orkeon.runtime.steps.table.attachments import Pattern, attachments_of, tables_attached

_LISTED, _OPENED = 300, 8


@frozen
class Attached:
    """A table that one sender mails under much the same name each time."""

    pattern: Pattern
    # The newest one's subject and longest table.
    subject: str
    table: Table
    count: int


@frozen
class MailSurvey:
    attached: tuple[Attached, ...] = ()
    # Those of the messages that bring no table.
    subjects: tuple[str, ...] = ()


def survey_mail(folder: MailFolder) -> MailSurvey:
    numbers = folder.numbers()
    # A file may have its newest message at either end.
    listed = folder.entries(numbers[-_LISTED:] if folder.numbering else numbers)
    entries = sorted(listed, key=lambda entry: (entry.date or datetime.min, entry.number))[::-1][:_LISTED]
    series: dict[Pattern, list[Entry]] = defaultdict(list)
    for entry in entries:
        for pattern in _patterns(entry):
            if pattern.trusts(entry):
                series[pattern].append(entry)
    attached = []
    for pattern in sorted(series, key=lambda pattern: -len(series[pattern]))[:_OPENED]:
        newest = series[pattern][0]
        with suppress(OrkeonError):
            files = [file for file in attachments_of(newest, folder) if pattern.names(file.name)]
            if tables := [table for file in files[:1] for table in tables_attached(file) if table.rows]:
                longest = max(tables, key=lambda table: len(table.rows))
                attached.append(Attached(pattern, _subject(newest), longest, len(series[pattern])))
    return MailSurvey(tuple(attached), tuple(_subject(entry) for entry in entries if not _patterns(entry)))


def _patterns(entry: Entry) -> Sequence[Pattern]:
    """Anyone can mail a file called offers.csv, so each is tied to its sender's domain."""
    names = list(dict.fromkeys(name for name in entry.file_names if can_read("table_query", name)))
    general = [_general(name) for name in names]
    sender = f"*@{entry.sender.rpartition('@')[2]}" if "@" in entry.sender else "*"
    # store-1.csv and store-2.csv in one message are two lists, and not two days of one.
    return [
        Pattern(pattern if general.count(pattern) == 1 else name, sender)
        for name, pattern in zip(names, general, strict=True)
    ]


def _general(name: str) -> str:
    """offers-2027-01-02.csv and "Offers January.csv" both give offers*.csv."""
    path = PurePosixPath(name.lower())
    stem = re.sub(r"[^\W\d_]+", lambda word: "*" if month_number(word[0]) else word[0], path.stem)
    return re.sub(r"[-_ .(]*[\d*?][-_ .()\d*?]*", "*", f"{stem}*") + path.suffix


def _subject(entry: Entry) -> str:
    written = str(BytesParser().parsebytes(entry.header, headersonly=True)["Subject"] or "")
    with suppress(Exception):  # a header in an unknown encoding is kept as it is
        written = str(make_header(decode_header(written)))
    return " ".join(written.split())
