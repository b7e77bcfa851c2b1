"""`orkeon run --send`: queue what a run has to tell, then send all that waits."""

import time
from contextlib import ExitStack, suppress
from datetime import date
from functools import partial
from hashlib import sha256
from pathlib import Path

from attrs import evolve

from orkeon.driver.files import state_folder
from orkeon.driver.transaction import commit
from orkeon.grammar.errors import Exit, OrkeonError
from orkeon.grammar.texts import Wording, translated
from orkeon.runtime.events import Emit
from orkeon.runtime.service.delivery import notices
from orkeon.runtime.service.delivery.destination import Destination, NotSent, Unreachable, open_destination
from orkeon.runtime.service.delivery.message import Notice, as_repeat, fitted
from orkeon.runtime.service.delivery.outbox import Entry, new_entry, read_outbox, require_tickets
from orkeon.runtime.service.keeping import log_run, log_sent
from orkeon.runtime.service.run_history import team_record
from orkeon.runtime.service.run_options import RunOptions
from orkeon.runtime.service.run_report import Report
from orkeon.runtime.service.state import ALERTS, OUTBOX, exclusive, read_state, state_bytes
from orkeon.runtime.service.today import default_today
from orkeon.runtime.waking import patience_for, patiently


class Sender:
    def __init__(self, options: RunOptions, report: Report, emit: Emit) -> None:
        self._options, self._report, self._emit = options, report, emit
        self._destinations: list[Destination] = []
        self._home = Path()
        self._earlier: list[Entry] = []
        self._queued: list[Entry] = []

    def open(self, held: ExitStack) -> None:
        """A destination that cannot be used refuses the run before any work. The others are told of it."""
        team, target = self._report.team, self._options.target.resolve()
        require_tickets()
        self._home = team or state_folder("senders") / sha256(bytes(target)).hexdigest()[:16]
        if not team:
            self._home.mkdir(0o700, parents=True, exist_ok=True)
            held.enter_context(exclusive(self._home))
        self._earlier, foreign = read_outbox(self._home)
        if foreign:
            message = Wording("delivery.foreign", count=foreign, place=self._home / OUTBOX)
            self._emit("warning", message=message)
        faults = []
        for name in dict.fromkeys(self._options.send):
            try:
                self._destinations.append(open_destination(name, self._options.settings()))
            except OrkeonError as error:
                faults.append(error)
        if faults:
            raise faults[0]

    def queue(self) -> None:
        """Put the messages among the run's changes, in place of any that an earlier call put there."""
        report = self._report
        for entry in self._queued:
            if not (self._home / entry.path).exists():
                entry.ticket.unlink(missing_ok=True)
        self._queued, report.changes, report.waiting = [], {}, []
        if not self._destinations or report.status is Exit.INTERRUPTED:
            return
        head = self._head()
        result = notices.result(report, head) if report.status is Exit.OK else None
        alerts = self._alerts()
        for destination in self._destinations:
            told = alerts.pop(destination.name, None)
            if report.status is not Exit.OK:
                mark = f"{head.today} {notices.failure_mark(report)}"
                today = [one for one in told or () if one.startswith(str(head.today)) and one != mark]
                alerts[destination.name] = [*today, mark]
                if mark not in (told or ()):
                    self._add(destination, notices.alert(report, head))
            elif told:
                self._add(destination, notices.recovery(head, has_result=result is not None))
            if result:
                self._add(destination, result)
        report.changes[ALERTS] = state_bytes({"told": alerts}) if alerts else None

    def send(self) -> None:
        report, started = self._report, time.monotonic()
        if report.status is Exit.INTERRUPTED or not self._destinations:
            return
        if not report.team:
            with suppress(OrkeonError, OSError):
                commit(self._home, report.changes)
        # If they could not be written, they go from memory, and must not be written afterwards.
        report.changes = {}
        for destination in self._destinations:
            entries = [one for one in (*self._earlier, *self._queued) if one.destination == destination.name]
            patience = patience_for(destination.host) if self._options.unattended else 0
            if failure := self._drain(destination, entries, started + patience):
                message = Wording(
                    "delivery.waits",
                    name=destination.name,
                    reason=failure.message,
                    count=len(entries),
                    place=self._home / OUTBOX,
                )
                report.unsent[destination.name] = translated(message, self._head().language)
                self._emit("warning", code="SEND-FAILED", message=report.unsent[destination.name])
        if report.team:
            with suppress(OrkeonError, OSError):
                log_run(report)

    def _drain(self, destination: Destination, entries: list[Entry], deadline: float) -> NotSent | None:
        """What is sent leaves `entries`. A recipient who is refused falls behind, and holds up no other."""
        failure: NotSent | None = None
        behind: set[str] = set()
        for entry in list(entries):
            asked: set[str] = set()
            if not entry.is_sent:
                message, is_repeat = entry.message, entry.may_have_arrived
                # A webhook tells a repeat by its key, which must go with the same content.
                if is_repeat and not destination.is_webhook:
                    message = as_repeat(message, destination.capacity, self._head().language)
                entry.mark_trying(True)
                try:
                    attempt = partial(_attempt, destination, evolve(entry, message=message), asked, behind)
                    patiently(attempt, Unreachable, deadline)
                except NotSent as error:
                    entry.mark_trying(is_repeat or error.may_have_arrived)
                    failure = error
                    # Only an answer about some of the recipients is a reason to try the next message.
                    missed = asked.difference(entry.reached())
                    if not missed or missed == asked:
                        break
                    behind |= missed
                if behind & asked.difference(entry.reached()):
                    continue
                entry.note()
            entries.remove(entry)
            self._close(entry, is_last=all(other.run != entry.run for other in entries))
        return failure

    def _close(self, entry: Entry, is_last: bool) -> None:
        """If this fails, the ticket still says that the message went, and the next run tidies up."""
        report = self._report
        if is_last and entry.run == report.id:
            report.waiting.remove(entry.destination)
            report.sent.append(entry.destination)
        with suppress(OrkeonError, OSError):
            if report.team and is_last:
                log_sent(report.team, entry.run, entry.destination, entry.path)
            else:
                commit(self._home, {entry.path: None})
            entry.ticket.unlink()

    def _add(self, destination: Destination, notice: Notice) -> None:
        report = self._report
        number = max((entry.number for entry in (*self._earlier, *self._queued)), default=0) + 1
        entry, data = new_entry(number, report.id, destination.name, fitted(notice, destination.capacity))
        self._queued.append(entry)
        report.changes[entry.path] = data
        if destination.name not in report.waiting:
            report.waiting.append(destination.name)

    def _alerts(self) -> dict[str, list[str]]:
        """For each destination that has not heard of a recovery, the failures that it was last told of."""
        try:
            told = (read_state(self._home / ALERTS) or {})["told"]
            return {name: [str(mark) for mark in marks] for name, marks in told.items()}
        except (KeyError, TypeError, AttributeError):
            return {}

    def _head(self) -> notices.Letterhead:
        """A team that could not even be loaded still has a name and a language."""
        report, options = self._report, self._options
        if request := report.request:
            return notices.Letterhead(request.crew.goal, request.language, request.today)
        title, language, today = options.target.resolve().name, "en", date.today()
        with suppress(OrkeonError):
            today = options.today or default_today()
        with suppress(OrkeonError, OSError):
            record = team_record(self._home)
            title, language = record.title or title, (record.brief and record.brief.language) or language
        return notices.Letterhead(title, language, today)


def _attempt(destination: Destination, entry: Entry, asked: set[str], behind: set[str]) -> None:
    def skips(recipient: str) -> bool:
        asked.add(recipient)
        return recipient in behind or recipient in entry.reached()

    destination.send(entry.message, entry.key, skips, entry.note)
