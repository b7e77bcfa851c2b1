"""The Test and Diagnose stages."""

from pathlib import Path
from typing import Any

from orkeon.compiler.backends.placement import slugify
from orkeon.compiler.roots import OUTPUT, roots
from orkeon.forge import announce
from orkeon.forge.building import load_valid
from orkeon.forge.machine import Trigger
from orkeon.forge.session import BLUEPRINT, CREW, JOURNAL, LAST_RUN, VERDICT, crew_fingerprint, program_files
from orkeon.forge.store import replacing, stamped
from orkeon.forge.workshop import Trial, Workshop
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.ir import Brief, Crew, Program
from orkeon.rules.brief_facts import asks_for_network
from orkeon.runtime.mounts import Mount, Mounts, parse_mount
from orkeon.runtime.run.crew import run_crew
from orkeon.runtime.run.job import Job
from orkeon.runtime.run.preflight import preflight, unfilled
from orkeon.runtime.run.result import RunResult
from orkeon.runtime.run.sources import SCRATCH
from orkeon.runtime.tools.policy import Policy
from orkeon.runtime.verdict.grade import grade
from orkeon.runtime.verdict.result import to_json


def run_trial(shop: Workshop) -> None:
    shop.trial = _run(shop)
    shop.tally()
    shop.session.move(Trigger.TEST_COMPLETED)


def diagnose(shop: Workshop) -> None:
    session = shop.session
    # After an interruption the journal plays the trial again, at no cost.
    trial, shop.trial = shop.trial or _run(shop), None
    number = session.record.iteration
    verdict = grade(session.brief(), trial.result.evidence, shop.judge(), trial.crew, shop.emit)
    stored = stamped(to_json(verdict) | {"run": number, "crew": trial.fingerprint})
    changes = {
        f"runs/{number}/{VERDICT}": stored,
        VERDICT: stored,
        LAST_RUN: session.content(f"runs/{number}/run.json"),
        JOURNAL: None,
    }
    shop.tally()
    session.move(Trigger.DIAGNOSED, changes)


def _run(shop: Workshop) -> Trial:
    session = shop.session
    files = session.tree(CREW)
    loaded = load_valid(session, shop.emit)
    crew, number = loaded.runnable, session.record.iteration
    assert crew is not None
    here = f"runs/{number}"
    job = _job(shop, session.brief(), crew, session.folder / here)
    if missing := [name for name in unfilled(crew, job) if name in job.declared]:
        way_out = f'give it one with `resume --edit`: input {missing[0]} example "…"'
        raise OrkeonError("FORGE-BRIEF-INCOMPLETE", f"the input `{missing[0]}` has no example; {way_out}")
    preflight(crew, job)
    model = shop.model()

    plan = program_files(Program(crew=loaded.program.crew))[BLUEPRINT]
    session.write(
        {here: None, **replacing(f"{here}/{CREW}", files), f"{here}/{BLUEPRINT}": plan, BLUEPRINT: plan}
    )
    shop.emit("run.started", run=number, target="crew")
    result = run_crew(crew, job, model, shop.emit)
    report = {"run": number, **result.to_json(), "deliverables": _deliverables(result, session.folder)}
    session.write(
        {f"{here}/output.md": result.output.encode(errors="replace"), f"{here}/run.json": stamped(report)}
    )
    metrics = {name: report[name] for name in announce.METRICS}
    shop.emit("run.finished", run=number, success=result.success, outputPath=f"{here}/output.md", **metrics)
    return Trial(crew, crew_fingerprint(files), result)


def _job(shop: Workshop, brief: Brief, crew: Crew, folder: Path) -> Job:
    """Whatever the crew writes lands in the run's folder, and whatever it reads is read-only."""
    session, settings = shop.session, shop.models.settings()
    declared = {mount.root: mount.folder for mount in map(parse_mount, settings.mounts)}
    declared["/workspace"] = session.workspace
    mounts = [
        Mount(folder / _own_folder(root), root, writable=True)
        if rights == "rw"
        else Mount(declared.get(root, session.workspace), root, writable=False)
        for root, rights in ({"/workspace": "ro", OUTPUT: "rw", SCRATCH: "rw"} | roots(crew)).items()
    ]
    mounts.append(Mount(session.folder / CREW, "/crew", writable=False))
    hosts = (*settings.allow_hosts, *brief.hosts)
    return Job(
        Mounts(mounts, settings.private_files),
        Policy(trial=True, network=asks_for_network(brief), hosts=hosts, mcp=settings.mcp),
        brief.sample,
        brief.initial_context,
        settings.max_parallel,
        session.folder / CREW,
        declared=tuple(item.name for item in brief.inputs),
    )


def _own_folder(root: str) -> str:
    """Never a name that the run's own plan, crew or verdict has."""
    return root[1:] if root in (OUTPUT, SCRATCH) else f"roots/{slugify(root) or 'root'}"


def _deliverables(result: RunResult, session_folder: Path) -> list[dict[str, Any]]:
    return [
        {
            "path": path,
            "file": result.delivered[path].relative_to(session_folder.resolve()).as_posix(),
            "text": text,
        }
        for path, text in result.evidence.deliverables.items()
        if path in result.delivered
    ]
