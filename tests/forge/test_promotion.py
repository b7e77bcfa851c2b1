import json
import shutil

import pytest

from support.forge_model import GOOD, NEED, SLUG, play
from support.model_server import prompt_of
from support.needs import outside_data, program


def tree(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def retitle(team):
    file = next(path for path in sorted((team / "crew").rglob("*.*")) if "Analyst" in path.read_text())
    file.write_text(file.read_text().replace("Analyst", "Buyer"))


@pytest.fixture
def team(forge, tmp_path):
    forge.auto()
    assert not forge.promote("--schedule", "daily@07:30").one("promoted")["updated"]
    return tmp_path / "team"


def test_the_folder_holds_the_crew_as_tried_and_no_input(forge, team, tmp_path):
    assert tree(team / "crew") == tree(forge.session / "runs/1/crew")
    expected = {"crew", "output", "run.sh", "run.cmd", "FORGE.md", "forge.json", "schedule", ".gitignore"}
    assert expected <= {path.name for path in team.iterdir()}
    assert not list((team / "output").iterdir())
    assert not list(team.rglob("offers.csv"))
    assert str(tmp_path / "in") in (team / "run.sh").read_text()
    assert NEED in json.loads((team / "forge.json").read_text())["brief"]["goal"]


def test_a_later_run_sends_the_prompt_that_the_trial_sent(team, orkeon, model):
    tried = model.requests[-1]
    assert "requires '/output'" in orkeon("run", "team/crew").stderr
    assert (
        orkeon(
            "run", "team/crew", "--mount", "in:/workspace:ro", "--mount", "team/output:/output:rw"
        ).returncode
        == 0
    )
    assert model.requests[-1] == tried


def test_promoting_again_updates_a_moved_team_and_reports_the_users_files(forge, team, orkeon, tmp_path):
    moved = team.rename(tmp_path / "renamed")
    for name in ("notes.txt", "run.sh", "FORGE.md"):
        (moved / name).write_text("mine")
    done = orkeon("forge", "promote", SLUG, "--to", moved)
    assert [(moved / name).read_text() for name in ("notes.txt", "run.sh", "backups/1/FORGE.md")] == [
        "mine"
    ] * 3
    for reported in ("run.new.sh", "backups/1/FORGE.md", "is updated", "To install the schedule"):
        assert reported in done.stdout
    assert str(moved) in (moved / "schedule/cron.txt").read_text()


def test_any_other_folder_that_is_not_empty_is_refused(forge, team, tmp_path):
    forge.auto()
    before = tree(team)
    for folder in ("team", "in"):
        assert forge("promote", f"{SLUG}-2", "--to", folder).one("error")["code"] == "FORGE-PROMOTE-FAILED"
    assert tree(team) == before


def test_promote_read_chooses_the_live_folder_and_is_remembered(forge, team, tmp_path):
    (tmp_path / "live").mkdir()
    forge.promote("--read", "live")
    forge.promote()
    assert str(tmp_path / "live") in (team / "run.sh").read_text()


def test_the_launchers_keep_their_destinations_until_told_otherwise(forge, team, orkeon):
    assert forge.promote("--send", "me").one("error")["code"] == "SEND-DESTINATION-UNKNOWN"
    orkeon("init", "--destination", "me", "--url-env", "ME")
    events = forge.promote("--send", "me")
    assert any("url_file" in warning["message"] for warning in events.all("warning"))
    assert events.one("promoted")["remove"].endswith(" --off")
    assert forge.promote().one("promoted")["send"] == ["me"]
    assert "--send me" in (team / "run.sh").read_text() and '--send "me"' in (team / "run.cmd").read_text()
    forge.promote("--send", "none")
    assert "--send" not in (team / "run.sh").read_text()


def test_a_schedule_warns_of_a_key_that_only_the_shell_has(forge, team, monkeypatch):
    monkeypatch.setenv("ORKEON_API_KEY", "sk-secret")
    assert any("api_key_file" in warning["message"] for warning in forge.promote().all("warning"))


def test_resuming_a_promoted_session_announces_its_verdict_again(forge, team, model):
    model.requests.clear()
    events = forge.resume(decides=["accept"])
    assert events.one("verdict.ready")["deliverables"][0]["text"].strip() == GOOD
    assert (model.requests, forge.promote().one("promoted")["updated"]) == ([], True)


def test_reopen_finds_the_session_and_takes_in_hand_edits(forge, team):
    assert forge("reopen", "team").one("team.reopened")["edited"] is False
    retitle(team)
    reopened = forge("reopen", "team").one("team.reopened")
    assert (reopened["rebuilt"], reopened["edited"], reopened["state"]) == (False, True, "test")
    assert forge.resume("--auto").one("task.started")["agentRole"] == "Buyer"
    assert (forge.session / "runs/1/verdict.json").is_file()


@pytest.mark.parametrize("crew_format", ["yaml", "script"])
def test_reopen_rebuilds_a_deleted_session_that_promotes_onto_the_same_folder(
    forge, model, tmp_path, crew_format
):
    program("esbuild")
    forge.auto("--format", crew_format)
    forge.promote()
    brief, team = forge.stored("brief.json"), tmp_path / "team"
    shutil.rmtree(forge.session)
    retitle(team)
    crew = tree(team / "crew")
    reopened = forge("reopen", "team").one("team.reopened")
    assert (reopened["rebuilt"], reopened["brief"], reopened["state"]) == (True, "recorded", "test")
    assert (forge.stored("brief.json"), forge.stored()["format"]) == (brief, crew_format)
    assert forge.resume("--auto").status == 0
    assert prompt_of(model.requests[-1]).count("Every number comes") == 1
    assert forge.promote().one("promoted")["updated"]
    assert tree(team / "crew") == crew


def test_an_imported_crew_gets_a_derived_brief(forge, model, tmp_path):
    (tmp_path / "imported").mkdir()
    (tmp_path / "imported/notes.txt").write_text("mine")
    (tmp_path / "imported/crew.yaml").write_text(
        "name: greeter\ngoal: Greet people\nagents: {host: {goal: Be kind}}\n"
        "tasks: {greet: {description: Say hello, expectedOutput: Under 9 words, agent: host}}\n"
    )
    assert forge("reopen", "imported").one("team.reopened")["brief"] == "derived"
    play(model, "Hello there")
    verdict = forge("resume", "imported", decides=["accept"]).one("verdict.ready")
    assert [(row["kind"], row["result"]) for row in verdict["criteria"]] == [
        ("must", "unverified"),
        ("should", "met"),
    ]
    assert forge("promote", "imported", "--to", "imported").status == 0
    assert (tmp_path / "imported/notes.txt").read_text() == "mine"
    assert (tmp_path / "imported/crew/crew.yaml").is_file()


def test_reopen_refuses_what_is_no_team(forge, tmp_path):
    for folder in ("in", "nowhere"):
        assert forge("reopen", folder).one("error")["code"] == "FORGE-TEAM-UNREADABLE"
    assert not (tmp_path / ".orkeon").exists()


def test_a_session_of_the_original_lists_and_promotes(orkeon, tmp_path):
    session = tmp_path / ".orkeon/forge/supplier-watch"
    for name, data in tree(outside_data("orkeon-session") / "supplier-watch").items():
        (session / name).parent.mkdir(parents=True, exist_ok=True)
        (session / name).write_bytes(data)
    assert json.loads(orkeon("forge", "list", "--json").stdout)[0]["status"] == "Ready"
    done = orkeon("forge", "promote", "supplier-watch", "--to", "team")
    assert done.returncode == 0, done.stderr
    assert tree(tmp_path / "team/crew") == tree(session / "crew")
    assert "supplier_url=https://supplier.example/offers" in (tmp_path / "team/run.sh").read_text()
