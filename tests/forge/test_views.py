"""What the interview sends to the model, and what the terminal shows."""

import json
import os
from datetime import datetime

import pytest

from support.forge_model import play, reading_of
from support.manual import assert_current
from support.model_server import prompt_of, schema_of

FILES = {
    "invoices.csv": "Invoice,Client,Status,Amount\nF-1,Ames,Paid,120\nF-2,Bo,Part paid,80\nF-3,Cy,Paid,45\n",
    "lease.txt": "Lease of the workshop at 4 Oak Road",
}


@pytest.fixture
def office(model, tmp_path, monkeypatch):
    monkeypatch.setenv("ORKEON_TODAY", "2027-01-04")
    (tmp_path / "in").mkdir()
    for name, content in FILES.items():
        (tmp_path / "in" / name).write_text(content)
        os.utime(tmp_path / "in" / name, (0, datetime(2027, 1, 4, 12).timestamp()))


@pytest.mark.golden_test("../../golden/forge/*.yml")
def test_the_prompts_and_the_terminal_are_as_pinned(golden, office, orkeon, model, tmp_path):
    play(model, **(golden.get("reading") or {}))
    (tmp_path / "team.ork").write_text(golden.get("source") or "")
    done = orkeon("forge", *golden["arguments"], "--read", "in", stdin=golden["typed"])
    assert done.stdout == golden.out["terminal"]
    asked = (
        f"{prompt_of(sent)}\n{json.dumps(schema_of(sent)['properties'])}\n"
        for sent in model.requests
        if reading_of(sent)
    )
    assert "\n".join(asked) == golden.out["prompts"]


def test_the_manual_shows_a_brief_as_the_terminal_does(office, orkeon, model, pytestconfig):
    play(model, job="calculate")
    need = "List the unpaid invoices every Monday, oldest first"
    shown = orkeon("forge", need, "--read", "in", stdin="yes\nno\n").stdout

    def brief():
        yield f"```text\n{shown[shown.index('Brief') :].partition(chr(10) * 2)[0]}\n```"

    assert_current("forge", brief, pytestconfig)
