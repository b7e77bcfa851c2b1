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


# Two teams that need no model.
UNPAID = """
brief "List the unpaid invoices" { must A1 "Every number comes from the inputs" check numbers from inputs }
crew unpaid "Unpaid invoices" {
  table invoices from "/workspace/invoices.csv" {
    column invoice column client column due type date column amount type decimal column status
  }
  query late {
    sql "SELECT invoice, client, amount FROM invoices \
WHERE status = 'Unpaid' AND due < CURRENT_DATE ORDER BY amount DESC"
  }
  report result { show late total amount deliver "/output/result.md" }
}
"""
INVOICES = """invoice,client,due,amount,status
F-1,Norda,2026-03-01,120.50,Unpaid
F-2,Acme,2026-03-05,80.00,Paid
F-3,Brio,2026-03-10,1310.00,Unpaid
F-4,Acme,2026-04-20,45.25,Unpaid
"""
PRICES = """
crew prices "Price changes" {
  table prices from "/workspace/prices.csv" { changes true key sku column sku column price type decimal }
  report result { show prices deliver "/output/result.md", "/output/result.csv" }
}
"""
