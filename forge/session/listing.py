"""Where sessions live, and the list of them. This loads nothing heavy, so `forge list` starts at once."""

import json
from pathlib import Path

from orkeon.grammar.json.migrations import SESSION_FILE, version_of

COLUMNS = ("slug", "state", "status", "format", "updatedAt", "title", "read", "createdAt", "promotedTo")
SESSIONS = ".orkeon/forge"


def sessions_folder() -> Path:
    return Path.cwd() / SESSIONS


def session_folders() -> list[Path]:
    return [path for path in sorted(sessions_folder().glob("[!.]*")) if path.is_dir()]


def summary(folder: Path) -> dict[str, str]:
    try:
        stored = json.loads((folder / "session.json").read_bytes())
        if stored.get("v", 1) > version_of(SESSION_FILE):
            stored = {"state": "Unknown", "status": "NewerFormat"}
        stored["state"]
    except (OSError, ValueError, AttributeError, TypeError, KeyError, RecursionError):
        stored = {"state": "Unknown", "status": "Damaged"}
    return {column: str(stored.get(column) or "") for column in COLUMNS} | {"slug": folder.name}


def list_sessions() -> list[dict[str, str]]:
    """Newest first."""
    return sorted(map(summary, session_folders()), key=lambda row: row["updatedAt"], reverse=True)
