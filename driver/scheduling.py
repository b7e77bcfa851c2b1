"""Turning a team's schedule on and off. The system's scheduler alone remembers which it is."""

from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Literal
from xml.parsers.expat import ExpatError

from attrs import evolve

from orkeon.compiler.backends.placement import Placement
from orkeon.compiler.backends.schedule_files import job_name, render_schedule
from orkeon.compiler.team_record import RECORD
from orkeon.driver.schedulers import Files, Job, Scheduler, schedulers
from orkeon.grammar.errors import Exit, OrkeonError
from orkeon.grammar.texts import Wording

# "outdated": the scheduler still has the team's former folder or time.
Standing = Literal["on", "off", "outdated"]


def installed_jobs() -> list[Job]:
    found = (_job(each, name, files) for each in schedulers() for name, files in each.installed())
    return [job for job in found if job]


def standing(team: Placement, jobs: Sequence[Job]) -> Standing:
    own = _own(team, jobs)
    if not own:
        return "off"
    job = own[0]
    is_current = team.schedule and own == [_job(job.scheduler, job.name, _files(team, job.name))]
    return "on" if is_current else "outdated"


def turn_on(team: Placement, former: str = "") -> None:
    """`former` is the folder that it has just left."""
    jobs = installed_jobs()
    own = _own(team, jobs, former)
    scheduler = own[0].scheduler if own else next((each for each in schedulers() if each.is_usable()), None)
    if scheduler is None:
        raise OrkeonError("SCHEDULER-MISSING", Wording("setup.no_scheduler"), Exit.FAILED)
    name = job_name(team)
    if any(job.name == name for job in jobs if job not in own):
        # A copy of the team, or a namesake, keeps its own schedule.
        name = f"{name[:70]}-{sha256(ascii(team.folder).encode()).hexdigest()[:6]}"
    scheduler.install(name, _files(team, name))
    for job in own:
        if job.name != name or type(job.scheduler) is not type(scheduler):
            job.scheduler.remove(job.name)


def turn_off(team: Placement, former: str = "") -> None:
    for job in _own(team, installed_jobs(), former):
        job.scheduler.remove(job.name)


def follow(team: Placement, former: str) -> None:
    """A schedule that is on takes the team's new folder and time. One that is off stays off."""
    jobs = installed_jobs()
    if not any(_is_same(job.folder, former) for job in jobs) or standing(team, jobs) == "on":
        return
    if team.schedule:
        turn_on(team, former)
    else:
        turn_off(team, former)


def _own(team: Placement, jobs: Sequence[Job], former: str = "") -> list[Job]:
    """With the one that it left behind when it was moved by hand."""
    return [
        job
        for job in jobs
        if _is_same(job.folder, team.folder)
        or (former and _is_same(job.folder, former))
        or (team.slug and job.name == job_name(team) and not Path(job.folder, RECORD).exists())
    ]


def _is_same(folder: str, other: str) -> bool:
    return Path(folder).resolve() == Path(other).resolve()


def _job(scheduler: Scheduler, name: str, files: Files) -> Job | None:
    with suppress(ValueError, LookupError, ExpatError):
        job = scheduler.job(name, files)
        return evolve(job, folder=str(Path(job.folder).resolve()))
    return None


def _files(team: Placement, name: str) -> Files:
    """With the user's edits, unless they were made before the team moved."""
    files = render_schedule(evolve(team, slug=name.removeprefix("orkeon-")))
    kept = {
        file.name: file.read_bytes() for file in Path(team.folder, "schedule").glob("*") if file.is_file()
    }
    own = (_job(each, job_name(team), kept) for each in schedulers())
    return files | kept if all(job and _is_same(job.folder, team.folder) for job in own) else files
