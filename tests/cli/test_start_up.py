"""Start-up time is a product figure. bench/speed.py measures it; this holds its causes."""

import subprocess
import sys
from pathlib import Path

import pytest

YAML = """name: note
goal: Write
agents: {writer: {role: Writer, goal: Write}}
tasks: {write: {description: Write a note., expectedOutput: A note, agent: writer}}
"""
ORK = """crew note "Write" {
  agent writer { role "Writer"  goal "Write" }
  task write by writer { description "Write a note."  expect "A note" }
}"""
LIBRARIES = "babel bs4 cattrs chardet duckdb filelock markdown_it openpyxl psutil rich sqlglot tomlkit"
OWN = """
    forge studio grammar.checks grammar.phrases grammar.sql rules.query_facts runtime.data.capping
    runtime.grading runtime.models.recording runtime.service.batch_summary runtime.steps.report
    runtime.steps.memory
"""


@pytest.mark.parametrize(
    ("file", "source", "other_readers"), [("crew.yaml", YAML, ["lark"]), ("crew.ork", ORK, ["yaml"])]
)
def test_a_plain_run_imports_nothing_heavy(model, tmp_path, file, source, other_readers):
    model.replies = ["A note."]
    Path(tmp_path, file).write_text(source)
    script = f"import sys; from orkeon.cli.main import run; run(['run', '{file}']); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    result, _, imported = done.stdout.partition("\n")
    assert result == "A note.", done.stderr
    heavy = {*LIBRARIES.split(), *other_readers, *(f"orkeon.{name}" for name in OWN.split())}
    assert sorted(heavy.intersection(imported.split())) == []
