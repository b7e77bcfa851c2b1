"""A copy of a team for someone else, with nothing that its owner's runs left in it."""

import io
import stat
import zipfile
from pathlib import Path

from attrs import evolve

from orkeon.compiler.backends.team import Placement, render_team
from orkeon.compiler.team_record import TEAM_UNREADABLE
from orkeon.driver.links import files_under, is_link
from orkeon.driver.loading import load
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.texts import Wording


def shared_copy(team: Path) -> bytes:
    """A zip archive that is written afresh from the brief and the crew, so nothing else can slip in."""
    loaded = load(team).require()
    if not (loaded.team and loaded.record):
        raise OrkeonError(TEAM_UNREADABLE, Wording("sharing.no_team", folder=team))
    folder, record = loaded.team, loaded.record
    paths = (path for path in files_under(folder, "crew") if "/." not in path and not is_link(folder / path))
    crew = {path.removeprefix("crew/"): (folder / path).read_bytes() for path in paths}
    program = loaded.program
    if program.brief:
        # The names of the owner's other files are no part of the team.
        program = evolve(program, brief=evolve(program.brief, left_out=(), destination=""))
    files = render_team(program, Placement(record.slug, record.title, record.format, "", ""), crew)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, data in files.items():
            entry = zipfile.ZipInfo(f"{folder.resolve().name}/{path}")
            kind = stat.S_IFDIR if entry.is_dir() else stat.S_IFREG
            entry.external_attr = (kind | (0o755 if path.endswith(("/", ".sh")) else 0o644)) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
