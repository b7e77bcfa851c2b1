"""Small crews for tests of `orkeon run`."""

import json
from pathlib import Path

MOUNTS = ("--mount", "in:/workspace:ro", "--mount", "out:/output:rw")


def task(description="Do it.", path=None, **more):
    deliverable = {"deliverable": {"path": path, "source": "final_message"}} if path else {}
    return {"description": description, "expectedOutput": "Text", "agent": "clerk", **deliverable, **more}


def write_crew(tasks, tools=(), agent=None, **crew):
    """Write crew.yaml and an empty in/ in the working folder."""
    clerk = {"role": "Clerk", "goal": "Be exact", "tools": list(tools), **(agent or {})}
    data = {"name": "test", "goal": "Test", "agents": {"clerk": clerk}, "tasks": tasks, **crew}
    Path("in").mkdir(exist_ok=True)
    Path("crew.yaml").write_text(json.dumps(data, ensure_ascii=False, indent=1), "utf-8")
    return "crew.yaml"


def compile_team(orkeon, source):
    Path("in").mkdir(exist_ok=True)
    Path("team.ork").write_text(source, "utf-8")
    done = orkeon("compile", "team.ork", "--out", "team")
    assert done.returncode == 0, done.stderr
    return Path("team")


def events(done, kind):
    return [event for event in map(json.loads, done.stdout.splitlines()) if event["kind"] == kind]
