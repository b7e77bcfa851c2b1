"""Which memory a run starts from, and what becomes of it afterwards."""

import os
import re
from pathlib import Path

from attrs import evolve

from orkeon.driver.files import write_atomic
from orkeon.runtime.service.audiences import audience_of, memory_for
from orkeon.runtime.service.execution import Outcome
from orkeon.runtime.service.request import RunRequest
from orkeon.runtime.service.run_options import RunOptions
from orkeon.runtime.service.run_report import Report
from orkeon.runtime.service.state import MEMORY, RUNS
from orkeon.runtime.steps.memory import Memory, anywhere, memory_bytes, read_memory

_HOME = re.compile(r'"history": "(?:[A-Za-z]:)?[/\\]+(?:home|Users)[/\\]+([^/\\"]+)')


def first_memory(request: RunRequest, recording: Path | None, report: Report) -> Memory | None:
    if recording and _beside(recording).exists():
        return anywhere(read_memory(_beside(recording).read_bytes(), str(_beside(recording))))
    if (team := request.team) is None:
        return None
    report.memory_file, memory = memory_for(team, request)
    return Memory() if memory.snapshots and not memory.owner and _was_run_by_another(team) else memory


def note_memory(
    options: RunOptions, request: RunRequest, owner: str, outcome: Outcome, report: Report
) -> None:
    assert request.memory is not None
    log = outcome.run.log
    if options.record and not log.nothing_new:
        write_atomic(_beside(options.record), memory_bytes(request.memory.of(owner)))
    if request.team and log.memory is not None and not (outcome.status or options.replay):
        report.memory = memory_bytes(evolve(log.memory, audience=audience_of(request.variables)))


def _beside(recording: Path) -> Path:
    """Where a recording keeps the memory that its run began with, which a replay needs again."""
    return recording.with_name(recording.name + ".memory")


def _was_run_by_another(team: Path) -> bool:
    """Version 1 named no owner. The file's own, or the home folder where it last kept a result, may tell."""
    user = os.getuid() if hasattr(os, "getuid") else 0
    if user and (team / MEMORY).stat().st_uid != user:
        return True
    homes = _HOME.findall((team / RUNS).read_text("utf-8", "replace")) if (team / RUNS).is_file() else []
    return bool(homes) and homes[-1].lower() not in (Path.home().name.lower(), "shared", "public")
