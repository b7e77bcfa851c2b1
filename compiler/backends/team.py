"""Everything that a team folder holds."""

import re
from collections.abc import Iterable, Mapping

from orkeon.compiler.backends.card import render_card
from orkeon.compiler.backends.crew import render_crew
from orkeon.compiler.backends.launchers import render_launchers
from orkeon.compiler.backends.placement import IGNORE_HEADER, Placement, folder_of
from orkeon.compiler.backends.schedule_files import render_schedule
from orkeon.compiler.fingerprint import fingerprint
from orkeon.compiler.roots import Rights, roots
from orkeon.compiler.team_record import RECORD, RecordedSchedule, TeamRecord, notes_of, write_record
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.ir import Brief, Crew, Program
from orkeon.grammar.paths import UNPRINTABLE, WORKSPACE
from orkeon.grammar.phrases.criteria import with_checks
from orkeon.grammar.texts import Wording

__all__ = ["Placement", "refuse_unfit", "render_team", "team_roots"]

# A root cannot take a name that the team folder uses for something else.
_TAKEN = {"crew", "input", "schedule", "history", "backups", "run.sh", "run.cmd", "forge.md", RECORD}
_FOLDER_NAME = re.compile(r'[^\x00-\x1f<>:;"/\\|?*.][^\x00-\x1f<>:;"/\\|?*]*')


def render_team(
    program: Program, placement: Placement, crew_files: Mapping[str, bytes] | None = None
) -> dict[str, bytes]:
    """The files by their path in the folder. A path that ends in / is an empty folder.

    `crew_files` replaces the rendering of the crew, so that a promoted crew is exactly the one tried.
    """
    brief, crew = program.brief, program.crew
    if crew is None:
        raise ValueError("only a program with a crew makes a team")
    mounts = team_roots(brief, crew)
    refuse_unfit(placement, mounts)
    if crew_files is None:
        crew_files = render_crew(program, placement.format)
    schedule = render_schedule(placement) if placement.schedule else {}
    files = {
        **{f"crew/{path}": data for path, data in crew_files.items()},
        **render_launchers(brief, mounts, placement),
        **{f"schedule/{path}": data for path, data in schedule.items()},
        "FORGE.md": render_card(brief, crew, mounts, placement),
        ".gitignore": _ignored(folder_of(root) for root, rights in mounts.items() if rights == "rw"),
    }
    earlier = placement.earlier or TeamRecord()
    installed = earlier.scheduled.extra if earlier.scheduled else {}
    record = TeamRecord(
        id=placement.id,
        slug=placement.slug,
        title=placement.title,
        format=placement.format,
        promoted_at=placement.date,
        brief=brief,
        verdict=placement.verdict,
        accepted_on_sight=placement.accepted_on_sight,
        scheduled=RecordedSchedule(placement.schedule, installed)
        if placement.schedule or installed
        else None,
        workspace=placement.workspace,
        settings=placement.settings,
        send=placement.send,
        plan=notes_of(crew),
        files={path: fingerprint(data) for path, data in files.items()},
        extra=earlier.extra,
    )
    folders = {
        f"{folder_of(root)}/": b"" for root in mounts if not (root == WORKSPACE and placement.workspace)
    }
    return files | {RECORD: write_record(record)} | folders


def team_roots(brief: Brief | None, crew: Crew) -> dict[str, Rights]:
    mounts = roots(crew)
    # A check may read an input that no task does.
    if brief and any(WORKSPACE in check for item in brief.acceptance for check in with_checks(item).checks):
        mounts.setdefault(WORKSPACE, "ro")
    return mounts


def refuse_unfit(placement: Placement, mounts: Iterable[str] = ()) -> None:
    named = [placement.orkeon, placement.workspace, placement.settings]
    for path in [*named, placement.folder] if placement.schedule else named:
        if UNPRINTABLE.search(path):
            raise OrkeonError(
                "FORGE-UNSAFE-TEXT",
                Wording("folders.unfit_path", path=path),
            )
    for root in mounts:
        if root[1:].lower() in _TAKEN or not _FOLDER_NAME.fullmatch(root[1:]):
            raise OrkeonError(
                "FORGE-UNSAFE-TEXT",
                Wording("folders.unfit_root", root=root),
            )


def _ignored(outputs: Iterable[str]) -> bytes:
    folders = [*(re.sub(r"[\[\]]", r"\\\g<0>", name) for name in outputs), "history", "backups", ".orkeon"]
    return IGNORE_HEADER + "".join(f"\n/{name}/" for name in [*folders, ".orkeon-update"]).encode() + b"\n"
