import json

import pytest

from support.forge_model import INCOMPLETE, NEED, SLUG, play, twice
from support.model_server import Raw, prompt_of, schema_of
from support.needs import program

SOURCE = f"""
brief "{NEED}" {{ must A1 "Every product in offers.csv is mentioned" }}
crew offers "Tell the buyer" {{
  agent writer {{ role "Writer" goal "Report offers" tools csv_reader }}
  task digest by writer {{
    description "Summarise /workspace/offers.csv" expect "A list" deliver "/output/a.md"
  }}
}}
"""


@pytest.fixture
def paused(forge):
    assert forge.auto("--dry")[-1]["status"] == "paused"
    return forge


def edited(forge, **agent):
    plan = forge.stored("blueprint.json")
    plan["agents"][0].update(agent)
    return {"kind": "blueprint.edited", "blueprint": plan}


def offline(monkeypatch):
    for name in ("PROVIDER", "BASE_URL", "MODEL"):
        monkeypatch.delenv(f"ORKEON_{name}")


def test_even_a_conforming_verdict_is_arbitrated_and_retry_plans_nothing(paused, model):
    model.requests.clear()
    events = paused.resume(decides=["retry", "accept"])
    assert [verdict["run"] for verdict in events.all("verdict.ready")] == [1, 2]
    assert [schema_of(request) for request in model.requests] == [None, None]
    assert paused.stored()["budget"]["consumedIterations"] == 2


def test_the_users_remarks_reach_the_plan_and_stay_there(paused, model):
    refine = {"kind": "decision.made", "value": "refine"}
    events = paused.resume(sends=[refine | {"remark": "Sort by price"}, refine, refine | {"value": "abort"}])
    assert any("Sort by price" in line for line in events.all("blueprint.ready")[1]["changes"])
    assert prompt_of(model.requests[-1]).count("Sort by price") == 1
    assert (events[-1]["status"], events.status, paused.stored()["state"]) == ("abandoned", 0, "Abandoned")
    assert paused.resume(decides=["accept"])[-1]["status"] == "ready"


def test_a_restored_trial_leaves_no_former_criterion_in_the_plan(paused):
    former = paused.stored("brief.json")["acceptance"][0]["statement"]
    reword = {
        "kind": "brief.changed",
        "changes": [{"part": "criterion", "name": "A1", "value": "Under 90 words"}],
    }
    refine = {"kind": "decision.made", "value": "refine"}
    restore = {"kind": "decision.made", "value": "restore", "run": 1}
    events = paused.resume(sends=[reword, refine, restore, refine])
    assert [verdict["run"] for verdict in events.all("verdict.ready")] == [1, 1, 2, 1, 3]
    assert former not in json.dumps(paused.stored("blueprint.json"))


def test_decisions_are_typed_in_words_at_a_terminal(paused, orkeon, model):
    play(model, *twice(INCOMPLETE))
    done = orkeon("forge", "resume", SLUG, stdin="what?\nrefine Keep it short\naccept\n")
    assert done.returncode == 0
    assert "✘ A1" in done.stdout
    assert "What changed in the plan" in done.stdout
    assert "Keep it short" in done.stdout


def test_an_edit_at_the_verdict_costs_an_iteration_and_an_invalid_one_asks_again(paused):
    edit = {"kind": "decision.made", "value": "edit"}
    lines = [
        edit,
        edited(paused, tools=["csv_raeder"]),
        edit,
        edited(paused, role="Buyer"),
        edit | {"value": "accept"},
    ]
    events = paused.resume(sends=lines)
    assert "csv_reader" in events.all("validation.result")[0]["diagnostics"][0]["help"]
    assert (events.one("task.started")["agentRole"], paused.stored()["iteration"], events.status) == (
        "Buyer",
        2,
        0,
    )


def test_dry_with_a_brief_and_a_blueprint_needs_no_model(forge, tmp_path, monkeypatch):
    offline(monkeypatch)
    (tmp_path / "team.ork").write_text(SOURCE)
    events = forge("--brief", "team.ork", "--blueprint", "team.ork", "--read", "in", "--dry")
    assert (events.status, forge.stored()["state"], forge.stored()["status"]) == (0, "Test", "Active")
    assert (forge.session / "crew/tasks/digest.yaml").is_file()
    assert not (forge.session / "runs").exists()


def test_a_given_blueprint_may_not_run_programs(forge, tmp_path):
    (tmp_path / "team.ork").write_text(SOURCE.replace("csv_reader", "csv_reader, shell_command"))
    events = forge("--blueprint", "team.ork", "--dry")
    assert (events.status, "shell_command" in events.one("error")["message"]) == (1, True)
    assert not forge.session.exists()


def test_an_edit_at_the_pause_is_free_and_pauses_again(paused, monkeypatch):
    offline(monkeypatch)
    before = paused.stored()
    events = paused.resume("--edit", "--dry", sends=[edited(paused, role="Buyer")])
    assert (events[-1]["status"], paused.stored()["iteration"]) == ("paused", 1)
    assert paused.stored()["budget"]["consumedTokens"] == before["budget"]["consumedTokens"]
    assert "Buyer" in next((paused.session / "crew/agents").iterdir()).read_text()


def test_an_edit_may_be_piped_and_replaces_the_old_files(paused, orkeon):
    assert orkeon("forge", "resume", SLUG, "--edit", "--dry", stdin=SOURCE).returncode == 0
    assert [path.name for path in (paused.session / "crew/agents").iterdir()] == ["writer.yaml"]
    assert len(paused.stored("brief.json")["acceptance"]) == 1


def test_an_invalid_edit_loses_neither_itself_nor_the_plan(paused, orkeon, monkeypatch):
    good = paused.stored("blueprint.json")
    monkeypatch.delenv("VISUAL", raising=False)
    monkeypatch.setenv("EDITOR", f"{program('sed')} -i -e s/csv_reader/csv_raeder/ -e s/Analyst/Buyer/")
    done = orkeon("forge", "resume", SLUG, "--edit", "--dry")
    assert (done.returncode, "edit.ork:" in done.stderr, paused.stored("blueprint.json")) == (1, True, good)
    monkeypatch.setenv("EDITOR", "sed -i s/csv_raeder/csv_reader/")
    assert orkeon("forge", "resume", SLUG, "--edit", "--dry").returncode == 0
    assert paused.stored("blueprint.json")["agents"][0]["role"] == "Buyer"


def test_a_retry_that_the_provider_refuses_leaves_the_verdict_and_costs_nothing(paused, model):
    paused.resume()
    play(model, Raw(401, {"error": {"message": "bad key"}}))
    assert paused.resume(decides=["retry"]).status == 2
    assert (paused.stored()["state"], paused.stored()["iteration"]) == ("Verdict", 1)
    events = paused.resume(decides=["retry", "accept"])
    assert ([run["run"] for run in events.all("run.started")], events.status) == ([2], 0)


def test_another_goal_is_planned_afresh_and_a_variable_reaches_the_trial(paused, model):
    goal = {"part": "goal", "value": "List the offers for {buyer}"}
    paused.resume("--dry", "--edit", sends=[{"kind": "brief.changed", "changes": [goal]}])
    assert "BriefChanged" in paused.history()
    assert paused.resume("--auto", "--var", "buyer=Mina").status == 0
    assert "List the offers for Mina" in prompt_of(model.requests[-1])


def test_adopt_is_offline_and_records_no_verdict(paused, tmp_path, monkeypatch):
    offline(monkeypatch)
    assert paused.resume("--adopt")[-1]["status"] == "ready"
    assert not (paused.session / "runs").exists()
    assert paused.resume("--adopt").one("error")["code"] == "FORGE-INVALID-STATE"
    paused.promote()
    assert "no verdict was recorded" in (tmp_path / "team/FORGE.md").read_text().lower()


def test_adopt_skips_the_trial_but_never_the_rules(paused):
    agent = next((paused.session / "crew/agents").iterdir())
    agent.write_text(agent.read_text().replace("csv_reader", "shell_command"))
    assert (paused.resume("--adopt").status, paused.stored()["state"]) == (1, "Test")


@pytest.mark.parametrize("how", ["edit", "by hand"])
def test_a_verdict_is_never_shown_for_another_crew(paused, tmp_path, how):
    paused.resume("--auto")
    if how == "edit":
        paused.resume("--edit", "--dry", sends=[edited(paused, role="Buyer")])
        paused.resume("--adopt")
    else:
        agent = next((paused.session / "crew/agents").iterdir())
        agent.write_text(agent.read_text().replace("Analyst", "Buyer"))
    assert paused.promote().status == 0
    assert "verdict" not in json.loads((tmp_path / "team/forge.json").read_text())
    assert paused.resume("--dry").all("verdict.ready") == []


def test_bad_usage_still_ends_the_event_stream(forge):
    for arguments in (
        ["resume"],
        ["resume", "nothing"],
        ["--max-iterations", "0"],
        ["resume", "x", "--edit", "--adopt"],
    ):
        events = forge(*arguments)
        assert [event["kind"] for event in events] == ["error", "session.finished"]
        assert events.status == 1
