"""`orkeon run` from start to end: load, lock, work, and keep what came of it."""

from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from orkeon.compiler.team_record import RECORD
from orkeon.driver.links import unlinked
from orkeon.driver.loading import load
from orkeon.driver.permissions import allow_hosts, allowed_hosts, proven_claims
from orkeon.driver.transaction import WORK, recover
from orkeon.grammar.errors import OrkeonError
from orkeon.runtime.events import Emit, now
from orkeon.runtime.service.keeping import keep, log_run, log_start
from orkeon.runtime.service.run_options import RunOptions, request_for
from orkeon.runtime.service.run_report import Report
from orkeon.runtime.service.single_run import forget_replies, run_once
from orkeon.runtime.service.state import HISTORY, exclusive, require_no_links

if TYPE_CHECKING:
    from orkeon.runtime.service.delivery.sender import Sender


def run(options: RunOptions, emit: Emit) -> Report:
    """What refuses or stops the run is raised, once a team has logged it."""
    report = Report(now())
    sender = None
    if options.send and not options.replay:
        from orkeon.runtime.service.delivery.sender import Sender

        sender = Sender(options, report, emit)
    with ExitStack() as held:
        try:
            _work(options, report, sender, held, emit)
        except (Exception, KeyboardInterrupt) as error:
            report.stopped_by(error)
            # The error that stopped the work matters more than one met while noting it.
            with suppress(OrkeonError, OSError):
                _finish(report, sender)
            raise
        _finish(report, sender)
        if report.outcome and not options.replay:
            forget_replies(report)
    return report


def _finish(report: Report, sender: "Sender | None") -> None:
    """Every run ends here, whatever its outcome, and with the team's lock unless its code is RUN-BUSY."""
    try:
        if sender:
            sender.queue()
        keep(report)
    except (Exception, KeyboardInterrupt) as error:
        report.stopped_by(error)
        with suppress(OrkeonError, OSError):
            if sender:
                sender.queue()
            if report.team:
                log_run(report)
        if sender:
            sender.send()
        raise
    if sender:
        sender.send()


def _work(options: RunOptions, report: Report, sender: "Sender | None", held: ExitStack, emit: Emit) -> None:
    target = options.target
    folder = target.parent if target.name == "crew" else target
    # A team that cannot even be read still logs why, and alerts.
    if (folder / RECORD).is_file():
        _enter(folder, report, held)
    try:
        loaded = load(target)
    except OrkeonError:
        if sender:
            with suppress(OrkeonError):
                sender.open(held)
        raise
    if loaded.team and not report.team:
        _enter(loaded.team, report, held)
    if sender:
        sender.open(held)
    request = report.request = request_for(options, loaded.require())
    if request.team and request.brief:
        allow_hosts(request.team, allowed_hosts(request.team, request.brief.hosts))
    if request.team:
        claims = proven_claims(request.team, loaded.record.verdict if loaded.record else None)
        allow_hosts(request.team, (*request.allow_sources, *claims))
    if options.each:
        from orkeon.runtime.service.batch.start import run_batch

        run_batch(options, options.each, request, report, emit)
    else:
        run_once(options, request, report, emit)


def _enter(team: Path, report: Report, held: ExitStack) -> None:
    require_no_links(team)
    unlinked(team, WORK)
    report.team = team.absolute()
    held.enter_context(exclusive(team))
    recover(team)
    unlinked(team, f"{HISTORY}/rejected")
    log_start(report)
