"""Running a request and grading its log. Nothing is written: the caller decides what to keep."""

from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from orkeon.grammar.errors import Exit
from orkeon.grammar.frozen import frozen
from orkeon.grammar.paths import SCRATCH, within
from orkeon.grammar.texts import Wording, joined
from orkeon.runtime.data.limits import parsing_within
from orkeon.runtime.engine.crew_run import run_graph
from orkeon.runtime.engine.log import RunLog
from orkeon.runtime.events import Emit, silent
from orkeon.runtime.models.base import Model
from orkeon.runtime.sandbox.mounts import Mount
from orkeon.runtime.service.request import RunRequest, job_for
from orkeon.runtime.settings import Settings

if TYPE_CHECKING:
    from orkeon.runtime.grading.verdict import Verdict

Connect = Callable[[], Model]


@frozen
class Run:
    log: RunLog
    # What it would write, and where, by virtual path.
    files: Mapping[str, bytes]
    places: Mapping[str, Path]

    @property
    def deliverables(self) -> dict[str, bytes]:
        return {path: data for path, data in self.files.items() if not within(path, SCRATCH)}


@frozen
class Outcome:
    """A result conforms when its verdict passes. With problems it does not, and it is not delivered.

    In between, it is unverified: nothing is known to be wrong with it, and nothing is claimed.
    """

    run: Run
    # None for a crew with no brief, a failed run, or a day with nothing new.
    verdict: "Verdict | None"
    problems: tuple[str, ...]

    @property
    def status(self) -> Exit:
        if not self.run.log.success:
            return Exit.FAILED
        return Exit.NOT_CONFORMING if self.problems else Exit.OK

    @property
    def unverified(self) -> bool:
        return bool(self.verdict and not self.verdict.passing and not self.problems)

    def verdict_json(self) -> dict[str, Any] | None:
        if self.verdict is None:
            return None
        from orkeon.runtime.grading.verdict import to_json

        return to_json(self.verdict)


def execute(request: RunRequest, settings: Settings, connect: Connect, emit: Emit = silent) -> Run:
    """`connect` is called only if a step needs the model. An outage or a spent budget is raised."""

    def review(log: RunLog) -> list[str]:
        verdict = grade(log, request, settings)
        return [row.evidence for row in verdict.criteria if (row.kind, row.result) == ("must", "unmet")]

    with TemporaryDirectory(prefix="orkeon-") as scratch, parsing_within(request.seconds(settings)):
        job = job_for(request, settings, Mount(Path(scratch), SCRATCH, writable=True))
        log = run_graph(request.crew, job, cache(connect), emit, review if request.brief else None)
        files = job.mounts.staged
        return Run(log, files, {path: job.mounts.real(path) for path in files})


def grade(
    log: RunLog, request: RunRequest, settings: Settings, judge: Model | None = None, emit: Emit = silent
) -> "Verdict":
    from orkeon.runtime.grading import grade as grading

    assert request.brief is not None
    mounts = job_for(request, settings).mounts
    return grading.grade(request.brief, log, judge, request.crew, emit, request.voucher, mounts)


def carry_out(request: RunRequest, settings: Settings, connect: Connect, emit: Emit = silent) -> Outcome:
    """Execute, then grade in code alone, as befits a run that nobody attends."""
    run = execute(request, settings, connect, emit)
    log = run.log
    if not log.success or log.nothing_new:
        return Outcome(run, None, (log.error,) if log.error else ())
    if request.brief is None:
        missing = (Wording("run.not_written", path=path) for path in log.missing.values())
        return Outcome(run, None, (*missing, *log.unread))
    verdict = grade(log, request, settings)
    problems = [
        Wording("run.unmet", id=row.id, statement=row.statement, evidence=row.evidence)
        for row in verdict.criteria
        if (row.kind, row.result) == ("must", "unmet")
    ]
    problems += [
        joined(filter(None, (finding.statement, finding.evidence)), ": ")
        for finding in verdict.findings
        if finding.severity == "blocking" and not finding.acceptance
    ]
    return Outcome(run, verdict, tuple(problems))
