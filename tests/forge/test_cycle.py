import json
import subprocess
import sys

import pytest

from support.forge_model import GOOD, INCOMPLETE, INVENTED, NEED, SLUG, play, reading_of, twice
from support.model_server import Raw, completion, prompt_of, schema_of
from support.needs import program


def test_a_need_becomes_a_team_whose_launcher_follows_its_inputs(forge, tmp_path):
    events = forge.auto()
    stages = [event["stage"] for event in events.all("stage.entered")]
    assert stages == ["brief", "blueprint", "render", "validate", "test", "diagnose", "verdict"]
    verdict = events.one("verdict.ready")
    assert verdict["passing"]
    assert [(row["result"], row["by"]) for row in verdict["criteria"]] == [("met", "check")] * 2
    assert verdict["deliverables"][0]["text"].strip() == GOOD
    assert events.one("brief.ready")["assumed"] == ["A1", "A2"]
    assert (events[-1]["status"], events.status, events.questions) == ("ready", 0, [])

    launcher = forge.promote().one("promoted")["launcher"]
    (tmp_path / "in/offers.csv").write_text("product,price_eur\nSteel bracket,1.85\n")
    done = subprocess.run([program("sh"), launcher], cwd="/", capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "team/output/result.md").read_text().strip() == "- Steel bracket: 1.85"


def test_the_session_holds_every_file_each_with_its_format_version(forge):
    forge(NEED, "--read", "in", says=["I don't know"] * 5, decides=["accept"])
    for name in (
        "session",
        "brief",
        "blueprint",
        "verdict",
        "runs/1/run",
        "runs/1/verdict",
        "runs/1/blueprint",
    ):
        assert forge.stored(f"{name}.json")["v"] == 1
    for name in ("history", "transcript"):
        assert {
            json.loads(line)["v"] for line in (forge.session / f"{name}.jsonl").read_text().splitlines()
        } == {1}
    for name in (
        "crew/config.yaml",
        "runs/1/crew/config.yaml",
        "runs/1/output.md",
        "runs/1/output/result.md",
    ):
        assert (forge.session / name).is_file()
    assert "runs/" in (forge.session / ".gitignore").read_text()
    assert forge.stored("runs/1/run.json")["tokens"] == 120


def test_the_terminal_shows_folder_host_plan_deliverable_and_verdict(forge, orkeon, model, tmp_path):
    play(model, GOOD + "\n\x1b];owned\x07")
    done = orkeon("forge", NEED, "--read", "in", "--auto")
    assert str(tmp_path / "in") in done.stderr
    assert f"127.0.0.1:{model.server_port}" in done.stderr
    for shown in ("(assumed)", "csv_reader", "│ - Oak handle: 5.10", "✔ A1", f"orkeon forge promote {SLUG}"):
        assert shown in done.stdout
    assert "\x1b" not in done.stdout + done.stderr


def test_without_a_model_the_forge_refuses_and_leaves_nothing(orkeon, tmp_path):
    done = orkeon("forge", NEED)
    assert done.returncode == 1
    assert "FORGE-LLM-UNAVAILABLE" in done.stderr
    assert "orkeon init" in done.stderr
    assert not list(tmp_path.iterdir())


def test_a_home_folder_is_read_only_when_named(forge, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    assert "--read" in forge(NEED, "--auto").one("error")["message"]
    assert not (tmp_path / ".orkeon").exists()
    assert forge(NEED, "--auto", "--read", ".").status == 0


def test_auto_refines_with_the_findings_word_for_word(forge, model):
    play(model, *twice(INCOMPLETE))
    events = forge.auto()
    first, second = events.all("verdict.ready")
    assert (first["passing"], second["passing"], events.status) == (False, True, 0)
    refining = next(prompt_of(request) for request in model.requests if "faults:" in prompt_of(request))
    assert first["findings"][0]["evidence"] in refining
    assert first["suggestions"][0]["change"] in refining
    assert any(line.startswith("+") for line in events.one("blueprint.ready")["changes"])
    assert forge.stored("brief.json")["acceptance"] == events.one("brief.ready")["brief"]["acceptance"]


def test_an_unverified_must_stops_auto_and_may_be_accepted_on_sight(forge, tmp_path):
    criterion = {"id": "A1", "statement": "A buyer can act on it at once", "kind": "must"}
    (tmp_path / "brief.json").write_text(json.dumps({"goal": NEED, "acceptance": [criterion]}))
    events = forge.auto("--brief", "brief.json")
    verdict = events.one("verdict.ready")
    assert (verdict["criteria"][0]["result"], verdict["judge"], events.status) == (
        "unverified",
        "deterministic",
        3,
    )
    assert forge.stored()["budget"]["consumedIterations"] == 1
    assert forge.promote().status == 1
    assert forge.resume(decides=["accept"]).status == 0
    forge.promote()
    assert "on sight" in (tmp_path / "team/FORGE.md").read_text()


def test_when_iterations_run_out_the_best_is_restored_and_offered(forge, model):
    play(model, *twice(INVENTED, INCOMPLETE, INVENTED))
    events = forge.auto()
    assert (events.status, events.one("error")["code"]) == (3, "FORGE-BUDGET-EXHAUSTED")
    assert (events.one("iteration.restored")["run"], forge.stored()["status"]) == (2, "BudgetExhausted")
    assert forge.stored("blueprint.json") == forge.stored("runs/2/blueprint.json")
    offered = forge.resume(decides=["retry"])
    assert (offered.one("verdict.ready")["deliverables"][0]["text"].strip(), offered.status) == (
        INCOMPLETE,
        3,
    )
    assert forge.resume("--auto", "--max-iterations", 4).status == 0
    assert forge.stored()["budget"]["consumedIterations"] == 4


def test_a_token_budget_stops_at_a_call_and_consumption_carries_over(forge, model):
    assert forge.auto("--max-tokens", 100).status == 3
    assert (len(model.requests), forge.stored()["budget"]["consumedTokens"]) == (1, 120)
    assert forge.resume("--auto").status == 3
    assert len(model.requests) == 1
    left = forge.resume("--auto", "--max-tokens", 1000).one("cost.updated")["budgetRemaining"]
    assert left == 1000 - 120 * len(model.requests)


def test_tokens_running_out_mid_iteration_offer_the_last_verdict_and_waste_nothing(forge, model):
    play(model, *twice(INCOMPLETE))
    assert forge.auto("--max-tokens", 120 * 8).one("iteration.restored")["run"] == 1
    events = forge.resume("--auto", "--max-tokens", 0)
    assert [verdict["passing"] for verdict in events.all("verdict.ready")] == [False, True]
    assert len(model.requests) == 9


def test_a_spent_time_budget_allows_no_call(forge, model):
    forge.auto("--dry")
    record = forge.stored()
    record["budget"]["consumedWallSeconds"] = 60
    (forge.session / "session.json").write_text(json.dumps(record))
    asked = len(model.requests)
    assert (forge.resume("--auto", "--max-seconds", 60).status, len(model.requests)) == (3, asked)
    assert forge.resume("--auto", "--max-seconds", 600).status == 0


def test_a_rate_limit_that_never_ends_does_not_cost_the_finished_tasks_again(forge, model):
    limited = Raw(429, {"error": {"message": "slow down"}}, {"Retry-After": "0"})
    play(model, "notes one", "notes two", *[limited] * 30, tasks=3)
    assert (forge.auto().status, forge.stored()["status"]) == (2, "Failed")
    play(model, GOOD)
    model.requests.clear()
    assert (forge.resume("--auto").status, len(model.requests)) == (0, 1)
    assert "notes two" in prompt_of(model.requests[0])


def test_the_trial_cannot_write_to_the_workspace_the_session_or_run_programs(forge, model, tmp_path):
    forge.auto("--dry")
    agent = next((forge.session / "crew/agents").iterdir())
    agent.write_text("role: Writer\ngoal: Write\nallowDelegation: false\ntools: [csv_reader, file_write]\n")
    paths = ("/workspace/offers.csv", "/forge/../brief.json", "/crew/config.yaml", "/forge/notes.txt")
    calls = [("file_write", json.dumps({"path": path, "content": "x"})) for path in paths]
    play(model, completion(tool_calls=[*calls, ("shell_command", '{"command": "true"}')]), GOOD)
    events = forge.resume("--auto")
    assert [call["ok"] for call in events.all("tool.called")][-5:] == [False, False, False, True, False]
    assert (forge.session / "runs/1/forge/notes.txt").read_text() == "x"
    assert "Brass" in (tmp_path / "in/offers.csv").read_text()


def test_a_script_crew_is_tried_from_its_file_hand_edits_included(forge, model):
    program("esbuild")
    forge.auto("--dry", "--format", "script")
    script = forge.session / "crew/crew.ork.ts"
    script.write_text(script.read_text().replace('.role("Analyst")', '.role("Buyer" + " in chief")'))
    assert forge.resume("--auto").one("task.started")["agentRole"] == "Buyer in chief"


def test_without_esbuild_a_new_session_falls_back_to_yaml(forge, monkeypatch):
    monkeypatch.setenv("PATH", "")
    events = forge.auto("--dry", "--format", "script")
    assert events.one("warning")["code"] == "FORGE-ESBUILD-MISSING"
    assert (forge.session / "crew/config.yaml").is_file()


@pytest.mark.parametrize("garbage", ["I would rather not.", {"agents": [], "tasks": 99}])
def test_a_model_that_ignores_the_schema_fails_cleanly_and_the_session_resumes(forge, model, garbage):
    model.answer = lambda request: reading_of(request) or garbage
    events = forge.auto()
    assert (events.status, events.one("error")["code"], len(model.requests)) == (
        2,
        "FORGE-BLUEPRINT-INVALID",
        6,
    )
    play(model)
    assert forge.resume("--auto").status == 0
    assert schema_of(model.requests[5])


def test_a_whole_cycle_contacts_only_the_model_and_stores_no_key(forge, model, tmp_path, monkeypatch):
    monkeypatch.setenv("ORKEON_API_KEY", "sk-very-secret")
    watcher = (
        "import sys; from orkeon.cli.main import run\n"
        "sys.addaudithook(lambda name, values: name in ('socket.connect', 'socket.sendto')"
        " and print('contact', values[1], file=sys.stderr))\n"
        f"run(['forge', {NEED!r}, '--read', 'in', '--auto'])\n"
        f"run(['forge', 'promote', {SLUG!r}, '--to', 'team'])"
    )
    done = subprocess.run([sys.executable, "-c", watcher], capture_output=True, text=True)
    contacts = {line for line in done.stderr.splitlines() if line.startswith("contact")}
    assert contacts == {f"contact ('127.0.0.1', {model.server_port})"}
    assert (tmp_path / "team/run.sh").is_file()
    assert not [
        path for path in tmp_path.rglob("*") if path.is_file() and b"very-secret" in path.read_bytes()
    ]


@pytest.mark.parametrize("arguments", [["--version"], ["forge", "list"]])
def test_quick_commands_load_no_http_schema_or_model_code(arguments, tmp_path):
    probe = f"import sys; from orkeon.cli.main import run; run({arguments}); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", probe], cwd=tmp_path, text=True).split()
    assert "orkeon.cli.main" in loaded
    assert not {"httpx", "jsonschema", "lark", "attrs", "orkeon.runtime.models"} & set(loaded)
