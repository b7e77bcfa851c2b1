"""How each stored file is brought up to date, by the name of its `Format`.

A format's version is one more than the number of its migrations: the first takes version 1 to version 2.
"""

from collections.abc import Callable
from pathlib import PureWindowsPath
from typing import Any

from orkeon.grammar.json.casing import camel

Json = dict[str, Any]
# The files of a session share one version.
SESSION_FILE = "file of a session"
SETTINGS = "settings"
# Files that were once a bare list, with no version, and the key that now holds the list.
BARE_LISTS = {"kept answer": "answers", "list of teams": "teams"}


def _run_from_its_team(line: Json) -> Json:
    """Version 1 named the result's folder in full, and told of a quiet day only in words."""
    kept = line.get("history", "")
    return line | {
        "history": kept and f"history/{PureWindowsPath(kept).name}",
        "nothingNew": line["status"] == "ok" and str(line.get("message", "")).startswith("Nothing new"),
    }


def _memory_as_snapshots(memory: Json) -> Json:
    """Version 1 kept each source as it was read, with no types, and named no owner."""
    snapshots = [{"source": source, "untyped": seen} for source, seen in memory["seen"].items()]
    return {"owner": "", "snapshots": snapshots}


def _model_with_profile(line: Json) -> Json:
    """Version 1 had no profiles, and only its embedded model was taken for small."""
    if "model" not in line:
        return line
    return line | {"model": {"profile": {"small": line["model"]["provider"] == "local"}} | line["model"]}


def _call_in_camel_case(line: Json) -> Json:
    """Version 2 spelt keys as Python does. A tool's arguments and the request are not ours to respell."""

    def respelt(data: Json) -> Json:
        return {camel(key): respelt(value) if key == "profile" else value for key, value in data.items()}

    return line | {key: respelt(line[key]) for key in ("model", "reply") if key in line}


MIGRATIONS: dict[str, tuple[Callable[[Json], Json], ...]] = {
    "line of runs": (_run_from_its_team,),
    "line of a recording": (_model_with_profile, _call_in_camel_case),
    # Version 2 only added keys.
    "team state": (dict,),
    "team memory": (_memory_as_snapshots,),
}


def _schedule_as_object(record: Json) -> Json:
    schedule = record.get("schedule")
    return record | {"schedule": {"expression": schedule}} if isinstance(schedule, str) else record


# For the files that the original Orkeon reads too. They stay at its version, so these run on every read.
UNVERSIONED: dict[str, tuple[Callable[[Json], Json], ...]] = {"team record": (_schedule_as_object,)}


def version_of(name: str) -> int:
    return len(MIGRATIONS.get(name, ())) + 1


def upgraded(name: str, data: Json, version: int) -> Json:
    for migrate in (*MIGRATIONS.get(name, ())[version - 1 :], *UNVERSIONED.get(name, ())):
        data = migrate(data)
    return data
