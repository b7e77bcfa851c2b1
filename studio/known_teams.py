"""The teams that the home page lists."""

import json
from pathlib import Path

from orkeon.driver.files import state_folder, write_atomic
from orkeon.forge.session.listing import list_sessions
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.json.stored import Format
from orkeon.studio.folders import contents, is_team

_FORMAT = Format("list of teams", dict, "STUDIO-FILES")


def known_teams(teams: Path) -> list[Path]:
    """Those of the teams folder, and any other that was adopted or opened and is still there."""
    adopted = [row["promotedTo"] for row in list_sessions() if row["promotedTo"]]
    folders = [Path.cwd(), *contents(teams), *map(Path, [*adopted, *_remembered()])]
    return list(dict.fromkeys(folder.resolve() for folder in folders if is_team(folder)))


def remember(team: Path) -> None:
    _file().parent.mkdir(parents=True, exist_ok=True)
    teams = list(dict.fromkeys([*_remembered(), str(team)]))
    write_atomic(_file(), json.dumps(_FORMAT.stamped({"teams": teams})).encode())


def _remembered() -> list[str]:
    try:
        return list(map(str, _FORMAT.migrated(json.loads(_file().read_bytes()), str(_file()))["teams"]))
    except (OSError, ValueError, TypeError, KeyError, AttributeError, OrkeonError):
        return []


def _file() -> Path:
    return state_folder("studio") / "teams.json"
