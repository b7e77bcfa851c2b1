"""A trial kept as a case of its team, and a new plan tried on that team's cases."""

from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import Any

from orkeon.compiler.backends.placement import folder_of
from orkeon.forge.session.folder import Session
from orkeon.forge.stage_context import ForgeContext
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.paths import CREW, is_virtual, root_of
from orkeon.grammar.steps import is_connection
from orkeon.grammar.texts import Wording, translated
from orkeon.runtime.engine.log import RunLog
from orkeon.runtime.engine.saving import log_from_json
from orkeon.runtime.grading.verdict import Voucher
from orkeon.runtime.sandbox.mounts import Mounts
from orkeon.runtime.service.cases.case_files import EXPECTED, SETUP, Setup, answer_of, cases_of, setup_bytes
from orkeon.runtime.service.cases.testing import try_case
from orkeon.runtime.service.execution import Run
from orkeon.runtime.service.request import RunRequest
from orkeon.runtime.service.state import CASES

LOG = "log.json"
# What `each` steps were answered, which the team need not pay for again.
TRIAL_ANSWERS = "runs/answers"


def try_cases(forge: ForgeContext, request: RunRequest) -> tuple[list[dict[str, Any]], Voucher | None]:
    """What each case came to, and a voucher if all passed and some had values to compare."""
    team = forge.session.record.promoted_to
    results = [
        try_case(case, request, forge.models.settings(), forge.model)
        for case in (cases_of(Path(team)) if team else ())
    ]
    for result in results:
        for line in result.details:
            forge.emit("warning", message=Wording("cases.broken", name=result.name, detail=line))
    names = [result.name for result in results if result.compared]
    voucher = None
    if names and all(result.ok for result in results):
        evidence = Wording("cases.vouched", count=len(names), names=", ".join(names))
        voucher = Voucher("check", translated(evidence, request.language))
    return [{"name": one.name, "ok": one.ok, "details": list(one.details)} for one in results], voucher


def input_stamps(log: RunLog, mounts: Mounts) -> dict[str, list[Any]]:
    """Where each file that a trial read lies, and what tells whether it is still the same."""
    inputs = {root for root, mount in mounts.roots.items() if not mount.writable} - {CREW}
    paths = (
        path for path in log.read if is_virtual(path) and root_of(path) in inputs and mounts.exists(path)
    )
    files = {path: mounts.real(path) for path in paths}
    return {path: _stamp(file) for path, file in files.items() if file.is_file()}


def case_files(session: Session, verdict: Mapping[str, Any] | None, team: Path) -> dict[str, bytes | Path]:
    """The accepted trial, as a new folder of the team's cases/."""
    here = f"runs/{verdict.get('run')}" if verdict else ""
    saved = session.json(f"{here}/{LOG}") if here else {}
    if not saved:
        raise _refusal(Wording("cases.no_trial"), session)
    log, brief = log_from_json(saved["log"]), session.brief()
    if live := [source for source in log.read if is_connection(source)]:
        message = Wording("cases.live_source", source=live[0])
        raise OrkeonError("CASE-INVALID", message)
    listed = session.json(f"{here}/run.json")["deliverables"]
    run = Run(log, {item["path"]: session.content(item["file"]) for item in listed}, {})
    shown = {section.step for report in log.reports for section in report.step.sections}
    if not log.success or any(step.is_cut and step.key in shown for step in log.steps):
        raise _refusal(Wording("cases.trial_unfit"), session)
    files: dict[str, bytes | Path] = {f"{EXPECTED}/{name}": data for name, data in answer_of(run).items()}
    for path, stamp in saved["inputs"].items():
        file = Path(stamp[0])
        if not file.is_file() or _stamp(file) != stamp:
            raise _refusal(Wording("cases.input_changed", file=file), session)
        files[folder_of(root_of(path)) + path.removeprefix(root_of(path))] = file
    files[SETUP] = setup_bytes(Setup(log.today, brief.sample, brief.initial_context, trial=True))
    name = next(f"trial-{n}" for n in count(1) if not (team / CASES / f"trial-{n}").exists())
    return {f"{CASES}/{name}/{path}": content for path, content in files.items()}


def _stamp(file: Path) -> list[Any]:
    status = file.stat()
    return [str(file), status.st_size, status.st_mtime_ns]


def _refusal(reason: str, session: Session) -> OrkeonError:
    return OrkeonError("CASE-INVALID", Wording("cases.not_kept", cause=reason, slug=session.record.slug))
