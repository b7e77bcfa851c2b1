"""What 0.1.0 wrote, in /tmp/office: a session, a team that ran four times, settings and a recording."""

import json
from base64 import b64encode
from pathlib import Path

import pytest

from orkeon.runtime.models.recording import replay
from orkeon.runtime.settings_layers import load_settings
from support.forge_model import OFFERS, play
from support.model_server import prompt_of
from support.needs import ROOT

SLUG = "tell-me-my-supplier-s-new-offers-every-m"
SESSION = Path(".orkeon/forge", SLUG)
MOUNTS = ("--mount", "in:/workspace:ro", "--mount", "team/output:/output:rw")


@pytest.fixture(autouse=True)
def office(orkeon, tmp_path):
    for name, text in json.loads((ROOT / "tests/data/version-1.json").read_text("utf-8")).items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        moved = text.replace("/tmp/office", str(tmp_path)) if name.endswith("session.json") else text
        Path(name).write_bytes(moved.encode())


def test_the_team_keeps_its_history_and_reports_only_what_is_new(orkeon, model):
    play(model)
    assert orkeon("run", "team", *MOUNTS).stdout == "Nothing new since the last run.\n"
    Path("in/offers.csv").write_text(OFFERS + "Steel screw,0.05\nCork tile,3.20\n")
    done = orkeon("run", "team", *MOUNTS)
    assert done.returncode == 0, done.stderr
    assert "Cork tile" in prompt_of(model.requests[0]) and "Oak handle" not in prompt_of(model.requests[0])
    runs = json.loads(orkeon("history", "team", "--json").stdout)
    old = [run for run in runs if run["time"] == "2026-12-31T20:25:16Z"]
    assert [(run["status"], run["nothingNew"], len(run["result"])) for run in old] == [
        ("ok", False, 1),
        ("ok", True, 0),
        ("refused", False, 0),
        ("ok", False, 1),
    ]
    assert len(runs) == 6


def test_the_session_opens_even_from_an_interrupted_change_and_updates_its_team(orkeon, model):
    play(model)
    plan = (SESSION / "blueprint.json").read_bytes()
    (SESSION / "blueprint.json").unlink()
    changes = {"blueprint.json": b64encode(plan).decode(), "repair.json": None}
    (SESSION / "pending.json").write_text(json.dumps({"v": 1, "changes": changes}))
    done = orkeon("forge", "promote", SLUG, "--to", "team")
    assert done.returncode == 0, done.stderr
    assert (SESSION / "blueprint.json").read_bytes() == plan and not (SESSION / "pending.json").exists()
    assert not Path("team/backups").exists() and Path("team/schedule/cron.txt").exists()
    assert orkeon("forge", "reopen", "team").returncode == 0


def test_an_interrupted_update_opens_unless_its_crew_is_a_mix(orkeon):
    Path("team/.orkeon-update/new").mkdir(parents=True)
    Path("team/.orkeon-update/added.json").write_text("[]")
    Path("team/.orkeon-update/new/forge.json").write_text("{}")
    assert orkeon("check", "team").returncode == 0
    config = Path("team/crew/config.yaml")
    config.write_text(config.read_text() + "# the new one\n")
    assert "promote or compile the team again" in orkeon("run", "team", *MOUNTS).stderr
    assert orkeon("forge", "promote", SLUG, "--to", "team").returncode == 0
    assert orkeon("check", "team").returncode == 0 and not Path("team/.orkeon-update").exists()


def test_the_settings_open_and_the_recording_plays(orkeon):
    assert load_settings("settings.toml").model.name == replay(Path("morning.jsonl")).info.name == "scripted"
    done = orkeon("run", "team", *MOUNTS, "--replay", "morning.jsonl")
    assert done.stdout.startswith("- Steel screw: 0.05\n"), done.stderr


def test_what_another_user_was_told_is_news_to_this_one(orkeon, model):
    play(model)
    log = Path("team/.orkeon/runs.log")
    log.write_text(log.read_text().replace("/tmp/office", "/home/someone-else"))
    assert orkeon("run", "team", *MOUNTS).returncode == 0
    assert "Oak handle" in prompt_of(model.requests[0])
