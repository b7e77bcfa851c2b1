"""What `orkeon check` prints, pinned. `pytest tests/rules --update-goldens` rewrites the expectations."""

import re

import pytest

from orkeon import __version__
from orkeon.grammar.codes import CODES
from orkeon.rules.rulebook import builtin
from support.needs import ROOT, program


@pytest.mark.golden_test("../../golden/diagnostics/*.yml")
def test_diagnostics(golden, orkeon, tmp_path):
    for name, text in golden["files"].items():
        if name.endswith(".ts"):
            program("esbuild")
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")

    result = orkeon("check", *golden["arguments"].split())

    assert result.stderr == ""
    assert result.returncode == golden.out["status"]
    assert result.stdout.replace(f'"{__version__}"', '"VERSION"') == golden.out["output"]


def test_every_diagnostic_is_pinned():
    cases = "".join(path.read_text("utf-8") for path in (ROOT / "golden/diagnostics").glob("*.yml"))
    pinned = set(re.findall(r"(?:error|warning)\[([\w-]+)\]", cases))
    assert {*builtin().rules, *CODES} - pinned == set()
