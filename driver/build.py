"""From sources to a team folder: what `orkeon compile` does."""

import os
from datetime import UTC, datetime
from pathlib import Path

from attrs import evolve

from orkeon.compiler.backends.crew import render_crew
from orkeon.compiler.backends.depfile import render_depfile
from orkeon.compiler.backends.placement import Placement, slugify
from orkeon.compiler.backends.team import render_team
from orkeon.compiler.fingerprint import fingerprint
from orkeon.compiler.team_record import RECORD, TeamRecord
from orkeon.driver.files import write_atomic
from orkeon.driver.links import is_inside
from orkeon.driver.loading import Loaded, load
from orkeon.driver.permissions import allow_hosts, allowed_hosts, proven_claims
from orkeon.driver.publish import Published, orkeon_path, publish, recorded
from orkeon.driver.script_modules import modules
from orkeon.driver.transaction import recover
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.ir import Crew, CrewFormat
from orkeon.grammar.steps import connections_named
from orkeon.grammar.texts import Wording

_TITLE_LENGTH = 60


def compile_team(
    *sources: Path,
    out: Path,
    format: CrewFormat | None = None,
    schedule: str = "",
    check: bool = False,
    depfile: Path | None = None,
) -> Published:
    """Check the sources and write their team in `out`. Any fault raises OrkeonError and writes nothing."""
    return build(load(*sources).require(), out, format, schedule, check, depfile)[0]


def build(
    loaded: Loaded, out: Path, format: CrewFormat | None, schedule: str, check: bool, depfile: Path | None
) -> tuple[Published, Placement]:
    crew = loaded.program.crew
    if crew is None:
        raise OrkeonError(
            "FORGE-BLUEPRINT-INVALID",
            Wording("folders.no_crew"),
        )
    in_place = loaded.team is not None and loaded.team.resolve() == out.resolve()
    format = format or (loaded.format if in_place else "yaml")
    crew_files = render_crew(loaded.program, format) | _schema_files(crew, loaded.crew_folder)
    placement = _placement(loaded, crew, out, format, schedule)
    if loaded.record and in_place:
        placement = _continued(placement, loaded.record, crew_files)
    files = render_team(loaded.program, placement, crew_files)
    if not check:
        recover(out)
    if not in_place:
        _refuse_foreign(out, files)
    rule = render_depfile((out / RECORD).as_posix(), _dependencies(loaded, out)) if depfile else b""
    hosts = loaded.program.brief.hosts if loaded.program.brief else ()
    hosts += connections_named(crew)
    if loaded.team:
        hosts = allowed_hosts(loaded.team, hosts) + proven_claims(loaded.team, placement.verdict)
    published = publish(out, files, check=check)
    if not check:
        allow_hosts(out, hosts)
    if depfile and not check and not (depfile.is_file() and depfile.read_bytes() == rule):
        write_atomic(depfile, rule)
    return published, placement


def _placement(loaded: Loaded, crew: Crew, out: Path, format: CrewFormat, schedule: str) -> Placement:
    record = loaded.record or TeamRecord()
    goal = " ".join((loaded.program.brief or crew).goal.split())
    return Placement(
        slug=record.slug or slugify(crew.name) or "team",
        title=record.title or (goal if len(goal) <= _TITLE_LENGTH else goal[:_TITLE_LENGTH] + "…"),
        format=format,
        folder=os.path.abspath(out),  # noqa: PTH100 (links are kept: they may be what lasts)
        orkeon=orkeon_path(),
        date=_source_date(),
        schedule=schedule,
    )


def _continued(placement: Placement, record: TeamRecord, crew_files: dict[str, bytes]) -> Placement:
    """Compiled onto itself, a team stays the same team. Its verdict lasts only with the same crew."""
    judged = {path: mark for path, mark in record.files.items() if path.startswith("crew/")}
    same = judged == {f"crew/{path}": fingerprint(data) for path, data in crew_files.items()}
    return evolve(
        placement,
        id=record.id,
        earlier=record,
        date=placement.date or record.promoted_at,
        workspace=record.workspace,
        settings=record.settings,
        send=record.send,
        schedule=placement.schedule or record.schedule,
        verdict=record.verdict if same else None,
        accepted_on_sight=record.accepted_on_sight and same,
    )


def _refuse_foreign(out: Path, files: dict[str, bytes]) -> None:
    """Compiling may share a folder with other files, but never takes over a team that it did not write."""
    if not out.is_dir():
        return
    if (out / RECORD).is_file():
        fields = recorded(out)
        if not fields or (fields.get("files") and not fields.get("id")):
            return
        reason = Wording("folders.not_compiled", folder=out)
    else:
        plan = publish(out, files, check=True)
        if not (taken := [*plan.backups, *plan.kept]):
            return
        reason = Wording("folders.foreign_file", folder=out, name=taken[0])
    raise OrkeonError("FORGE-PROMOTE-FAILED", Wording("folders.taken", cause=reason))


def _schema_files(crew: Crew, folder: Path | None) -> dict[str, bytes]:
    """The schemas that deliverables name in the source crew's folder go with the crew."""
    files = {}
    for task in crew.tasks:
        virtual = task.deliverable.schema_path if task.deliverable else ""
        root, _, path = virtual.lstrip("/").partition("/")
        if root in ("crew", "script"):
            if not (folder and is_inside(folder, path) and _is_plain_file(folder / path)):
                raise OrkeonError(
                    "FORGE-BLUEPRINT-INVALID",
                    Wording("folders.no_schema", step=task.key, path=virtual),
                )
            files[Path(path).as_posix()] = (folder / path).read_bytes()
    return files


def _is_plain_file(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()


def _dependencies(loaded: Loaded, out: Path) -> list[str]:
    paths = [Path(name) for name in loaded.sources]
    for script in [path for path in paths if path.name.endswith(".ts")]:
        paths += [module.path for module in modules(script)]
    if (folder := loaded.crew_folder) and loaded.program.crew:
        paths += [folder / name for name in _schema_files(loaded.program.crew, folder)]
        # A file added to these folders changes the crew too.
        paths += [folder / group for group in ("agents", "tasks", "steps") if (folder / group).is_dir()]
    return sorted({path.as_posix() for path in paths if path != out / RECORD})


def _source_date() -> str:
    if not (seconds := os.environ.get("SOURCE_DATE_EPOCH")):
        return ""
    try:
        return datetime.fromtimestamp(int(seconds), UTC).isoformat().replace("+00:00", "Z")
    except (ValueError, OverflowError, OSError):
        raise OrkeonError(
            "FORGE-DATE-INVALID",
            f"SOURCE_DATE_EPOCH is {seconds!r}; set it to seconds since 1970, or unset it",
        ) from None
