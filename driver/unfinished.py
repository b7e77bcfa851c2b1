"""Telling, without writing anything, that an update left a team's crew as a mix of old and new."""

from pathlib import Path

from orkeon.compiler.fingerprint import matches
from orkeon.compiler.team_record import RECORD, record_fields
from orkeon.driver.links import files_under
from orkeon.driver.transaction import UNDER_WAY, WORK
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.texts import Wording


def require_whole(team: Path) -> None:
    if _crew_was_changing(team) and not _is_as_recorded(team):
        raise OrkeonError(
            "FORGE-TEAM-UNREADABLE",
            Wording("folders.half_updated", folder=team),
        )


def _crew_was_changing(team: Path) -> bool:
    left = files_under(team, WORK)
    # Version 1 kept each new file under its own path until it moved it into place.
    if f"{WORK}/added.json" in left:
        return f"{WORK}/new/{RECORD}" in left
    lists = (team / path for path in left if path.endswith(f"/{UNDER_WAY}"))
    return any(file.is_file() and f'"{RECORD}"'.encode() in file.read_bytes() for file in lists)


def _is_as_recorded(team: Path) -> bool:
    if not (team / RECORD).is_file():
        return False
    known = record_fields((team / RECORD).read_text("utf-8-sig", "replace"), str(team / RECORD)).get("files")
    if not isinstance(known, dict):
        return False
    paths = {*files_under(team, "crew"), *(path for path in known if path.startswith("crew/"))}
    return all(
        (team / path).is_file() and matches((team / path).read_bytes(), known.get(path)) for path in paths
    )
