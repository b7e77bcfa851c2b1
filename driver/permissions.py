"""What the user has allowed a team, by making it here or by saying so: hosts, sources and its recipe."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path
from typing import Any

from orkeon.driver.files import state_folder
from orkeon.driver.links import files_under
from orkeon.grammar.steps import is_connection

_CLOCK_SECONDS = 2


def allow_hosts(team: Path, hosts: Sequence[str]) -> None:
    with suppress(OSError):
        for host in hosts:
            for proof in _proofs(team, host):
                proof.parent.mkdir(parents=True, exist_ok=True)
                proof.touch()


def allowed_hosts(team: Path, hosts: Sequence[str]) -> tuple[str, ...]:
    """It writes nothing. Pass the answer to `allow_hosts`, so that it outlasts a move and then an edit."""
    is_old = bool(hosts) and _ran_here_as_version_1(team)
    return tuple(host for host in hosts if (is_old and not is_connection(host)) or _is_proven(team, host))


def recipe_claims(verdict: Mapping[str, Any] | None) -> tuple[str, ...]:
    """That its recipe was confirmed, if a verdict says so, as a name to pass to `allow_hosts`."""
    rows = verdict.get("criteria") if verdict else None
    if not verdict or not isinstance(rows, list):
        return ()
    met = (row for row in rows if isinstance(row, dict) and row.get("result") == "met")
    return tuple(
        f"recipe {verdict.get('recipeMark')} by {row.get('by')}" for row in met if row.get("id") == "RECIPE"
    )


def proven_claims(team: Path, verdict: Mapping[str, Any] | None) -> tuple[str, ...]:
    """Those that were made here. Anyone can write a verdict into a folder."""
    return tuple(claim for claim in recipe_claims(verdict) if _is_proven(team, claim))


def _is_proven(team: Path, name: str) -> bool:
    return any(proof.exists() for proof in _proofs(team, name))


def _proofs(team: Path, host: str) -> list[Path]:
    """A team is known by its place, which outlasts an edit, and by its crew, which outlasts a move."""
    files = (team / path for path in files_under(team, "crew"))
    crew = [sha256(file.read_bytes()).hexdigest() for file in files if file.is_file()]
    marks = (json.dumps([host, identity]) for identity in (str(team.resolve()), crew))
    return [state_folder("hosts") / sha256(mark.encode()).hexdigest() for mark in marks]


def _ran_here_as_version_1(team: Path) -> bool:
    """Version 1 kept no proof. But its last result was made in this place at the moment that it names only
    if it ran here, with the brief that it still has: no archive or copy can set a file's time of change."""
    try:
        lines = map(json.loads, (team / ".orkeon/runs.log").read_bytes().splitlines())
        result = Path([line["history"] for line in lines if line["v"] == 1 and "history" in line][-1])
        named = datetime.strptime(result.name[:20], "%Y-%m-%dT%H-%M-%SZ").replace(tzinfo=UTC).timestamp()
        made = (team / "history" / result.name).lstat().st_ctime
        return (
            result.parent.resolve() == team.resolve() / "history"
            and 0 <= made - named + 0.1 <= _CLOCK_SECONDS
            and (team / "forge.json").lstat().st_ctime <= made
        )
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return False
