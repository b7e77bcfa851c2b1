"""The Test and Diagnose stages."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from attrs import evolve

from orkeon.compiler.backends.placement import slugify
from orkeon.compiler.fingerprint import fingerprint
from orkeon.compiler.recipe.display_names import heading_in
from orkeon.compiler.roots import roots
from orkeon.forge import announce
from orkeon.forge.known_answers import LOG, TRIAL_ANSWERS, input_stamps, try_cases
from orkeon.forge.session.folder import (
    BLUEPRINT,
    BRIEF,
    CREW,
    JOURNAL,
    LAST_RUN,
    RENDERED_BRIEF,
    VERDICT,
    crew_fingerprint,
    program_files,
)
from orkeon.forge.session.machine import Trigger
from orkeon.forge.stage_context import ForgeContext
from orkeon.forge.stages.building import load_valid
from orkeon.forge.store import Changes, replacing, stamped
from orkeon.forge.vouching import voucher_for, vouching
from orkeon.grammar import paths
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.ir import Crew, Program
from orkeon.grammar.steps import connections_named
from orkeon.grammar.texts import Wording
from orkeon.runtime.data.formats import cell_text
from orkeon.runtime.data.values import Table
from orkeon.runtime.engine.log import RunLog, StepLog
from orkeon.runtime.engine.preflight import preflight, unfilled
from orkeon.runtime.engine.saving import log_from_json, log_to_json
from orkeon.runtime.grading.verdict import Voucher, to_json
from orkeon.runtime.sandbox.mounts import Mount, parse_mount
from orkeon.runtime.service.execution import execute, grade
from orkeon.runtime.service.recipe_mark import recipe_mark
from orkeon.runtime.service.request import RunRequest, job_for, needs_model
from orkeon.runtime.service.today import default_today

_PREVIEW_ROWS = 10


def run_trial(forge: ForgeContext) -> None:
    forge.trial = _run(forge, forge.session.record.iteration)
    forge.tally()
    forge.session.move(Trigger.TEST_COMPLETED)


def diagnose(forge: ForgeContext) -> None:
    session, number = forge.session, forge.session.record.iteration
    # After an interruption the journal plays the trial again, at no cost.
    log, forge.trial = forge.trial or _run(forge, number), None
    request = _request(forge, number)
    cases, voucher = try_cases(forge, request) if log.success else ([], None)
    changes = vouching(request.crew, voucher) if voucher and not request.voucher else {}
    request = evolve(request, voucher=request.voucher or voucher)
    verdict = _graded(forge, number, request, log, cases)
    forge.tally()
    session.move(Trigger.DIAGNOSED, {**changes, **verdict})


def regrade(forge: ForgeContext, voucher: Voucher | None = None) -> None:
    """Grade the run that verdict.json judged again, against the brief as it now is."""
    session, stored = forge.session, forge.session.json(VERDICT)
    number = stored.get("run", session.record.iteration)
    request = _request(forge, number)
    session.write(replacing(JOURNAL, session.tree(f"runs/{number}/{JOURNAL}")))
    saved = session.json(f"runs/{number}/{LOG}")
    log = log_from_json(saved["log"]) if saved else None
    if log is None or any(step.is_cut for step in log.steps):
        # A large table is not saved whole. It is read again, and the model's replies are played back.
        log = _run(forge, number)
    request = evolve(request, voucher=voucher or request.voucher)
    verdict = _graded(forge, number, request, log, stored.get("cases", []))
    forge.tally()
    session.save(verdict)


def _graded(
    forge: ForgeContext, number: int, request: RunRequest, log: RunLog, cases: list[dict[str, Any]]
) -> Changes:
    session, here = forge.session, f"runs/{number}"
    verdict = to_json(grade(log, request, forge.models.settings(), forge.judge(), forge.emit))
    verdict |= {"run": number, "crew": crew_fingerprint(session.tree(f"{here}/{CREW}"))}
    if request.crew.steps:
        recipe = [line for step in log.steps for line in step.recipe]
        verdict |= {"recipe": recipe, "recipeMark": recipe_mark(request.crew)}
    if cases:
        verdict["cases"] = cases
    return {
        f"{here}/{VERDICT}": stamped(verdict),
        VERDICT: stamped(verdict),
        LAST_RUN: session.content(f"{here}/run.json"),
        **replacing(f"{here}/{JOURNAL}", session.tree(JOURNAL)),
        JOURNAL: None,
    }


def _run(forge: ForgeContext, number: int) -> RunLog:
    session, settings, here = forge.session, forge.models.settings(), f"runs/{number}"
    files = session.tree(CREW)
    plan = program_files(Program(crew=load_valid(session, forge.emit).program.crew))[BLUEPRINT]
    request = _request(forge, number)
    job = job_for(request, settings)
    if missing := [name for name in unfilled(request.crew, job) if name in job.declared]:
        raise OrkeonError("FORGE-BRIEF-INCOMPLETE", Wording("sessions.no_example", name=missing[0]))
    preflight(request.crew, job)
    if needs_model(request.crew):
        _ = forge.model().info  # with no model, it is refused before the trial starts

    # The crew's last task spells out the criteria of this brief, which may change before it is restored.
    brief = session.content(RENDERED_BRIEF if session.has(RENDERED_BRIEF) else BRIEF)
    kept = {f"{here}/{BLUEPRINT}": plan, f"{here}/{RENDERED_BRIEF}": brief}
    session.write({here: None, **replacing(f"{here}/{CREW}", files), **kept, BLUEPRINT: plan})
    forge.emit("run.started", run=number, target="crew")
    run = execute(request, settings, forge.model, forge.emit)
    log, home = run.log, session.folder.resolve()
    written = {path: run.places[path].relative_to(home).as_posix() for path in run.files if log.success}
    steps = [step_view(step, request.language) for step in log.steps if step.kind != "task"] or None
    report = {
        "run": number,
        **log.to_json(),
        "deliverables": _deliverables(log, written),
        "fingerprints": {path: fingerprint(run.files[path]) for path in written},
        "steps": steps or [],
    }
    session.write(
        {
            **{name: run.files[path] for path, name in written.items()},
            f"{here}/output.md": log.output.encode(errors="replace"),
            f"{here}/run.json": stamped(report),
            f"{here}/{LOG}": stamped(
                {"log": log_to_json(log), "inputs": input_stamps(log, job.mounts)}, None
            ),
        }
    )
    metrics = {name: report[name] for name in announce.METRICS}
    output = f"{here}/output.md"
    forge.emit("run.finished", run=number, success=log.success, outputPath=output, steps=steps, **metrics)
    return log


def _request(forge: ForgeContext, number: int) -> RunRequest:
    session, brief = forge.session, forge.session.brief()
    crew = session.load().require().runnable
    assert crew is not None
    return RunRequest(
        crew,
        brief,
        crew_folder=session.folder / CREW,
        mounts=_mounts(forge, crew, session.folder / f"runs/{number}"),
        variables=brief.sample,
        initial_context=brief.initial_context,
        today=default_today(),
        trial=True,
        sends=False,
        allow_hosts=brief.hosts,
        allow_sources=connections_named(crew),
        voucher=voucher_for(session, crew),
        cache=session.folder / TRIAL_ANSWERS,
    )


def _mounts(forge: ForgeContext, crew: Crew, folder: Path) -> tuple[Mount, ...]:
    """Whatever the crew writes lands in the run's folder, and whatever it reads is read-only."""
    session = forge.session
    declared = {mount.root: mount.folder for mount in map(parse_mount, forge.models.settings().mounts)}
    declared[paths.WORKSPACE] = session.workspace
    usual = {paths.WORKSPACE: "ro", paths.OUTPUT: "rw", paths.SCRATCH: "rw"}
    mounts = [
        Mount(folder / _own_folder(root), root, writable=True)
        if rights == "rw"
        else Mount(declared.get(root, session.workspace), root, writable=False)
        for root, rights in (usual | roots(crew)).items()
    ]
    return (*mounts, Mount(session.folder / CREW, paths.CREW, writable=False))


def _own_folder(root: str) -> str:
    """Never a name that the run's own plan, crew or verdict has."""
    return root[1:] if root in (paths.OUTPUT, paths.SCRATCH) else f"roots/{slugify(root) or 'root'}"


def _deliverables(log: RunLog, written: Mapping[str, str]) -> list[dict[str, str]]:
    shown = ((path, text) for path, text in log.deliverables.items() if path in written)
    return [{"path": path, "file": written[path], "text": text} for path, text in shown]


def step_view(step: StepLog, language: str) -> dict[str, Any]:
    view: dict[str, Any] = {"key": step.key, "kind": step.kind}
    view |= {"recipe": list(step.recipe), "notes": list(step.notes)}
    if isinstance(table := step.output, Table):
        preview = [
            [cell_text(cell, column, language) for cell, column in zip(row, table.columns, strict=True)]
            for row in table.rows[:_PREVIEW_ROWS]
        ]
        headings = [heading_in(column, language) for column in table.columns]
        view |= {"rows": len(table.rows), "columns": headings, "preview": preview}
    return view
