from pathlib import Path

import pytest

from orkeon.compiler.backends.team import Placement, render_team
from orkeon.driver.loading import load_text


@pytest.mark.golden_test("../../golden/backends/*.yml")
def test_back_ends_emit_the_pinned_bytes(golden):
    program = load_text(golden["source"], "team.ork").require().program
    defaults = {"slug": "offers", "title": "Offers", "format": "yaml", "folder": "/teams/offers"}
    files = render_team(program, Placement(**defaults | golden["placement"], orkeon="/usr/local/bin/orkeon"))
    shown = [path for path in files if any(Path(path).match(pattern) for pattern in golden["show"])]
    listing = "".join(f"==> {path}\n{files[path].decode()}" for path in shown)
    assert listing.replace("\r", "␍") == golden.out["files"]
