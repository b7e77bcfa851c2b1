import json
import tomllib

import pytest

from orkeon.runtime.settings_layers import load_settings, settings_path
from support.model_server import Raw


def saved():
    return tomllib.loads(settings_path().read_text())


def statuses(done):
    return {finding["check"]: finding["status"] for finding in json.loads(done.stdout)}


def test_the_wizard_probes_the_model_and_stores_only_the_keys_name(orkeon, model, monkeypatch):
    monkeypatch.setenv("MY_KEY", "sk-secret-1")
    done = orkeon("init", stdin=f"9\n4\nlocalhost\n{model.url}\nscripted\nMY_KEY\n")
    assert done.returncode == 0
    assert "scripted is available" in done.stdout
    assert saved() == {
        "version": 1,
        "model": {"provider": "custom", "name": "scripted", "base_url": model.url, "api_key_env": "MY_KEY"},
    }
    assert model.requests == []


def test_a_model_that_the_server_lacks_only_warns(orkeon, model):
    done = orkeon("init", "--provider", "custom", "--base-url", model.url, "--model", "other")
    assert (done.returncode, saved()["model"]["name"]) == (0, "other")
    assert "does not list `other`; it lists scripted" in done.stderr


def test_the_embedded_model_comes_with_a_plain_warning(orkeon):
    done = orkeon("init", "--provider", "local", "--no-probe")
    assert "a larger one" in done.stdout
    assert load_settings().model.name == "HuggingFaceTB/SmolLM3-3B"


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ((), "pass --provider"),
        (("--provider", "custom"), "--base-url"),
        (("--provider", "openai", "--api-key-env", "sk-secret-1"), "not the key itself"),
    ],
)
def test_an_incomplete_choice_writes_nothing(orkeon, arguments, advice):
    done = orkeon("init", "--no-probe", *arguments)
    assert done.returncode == 1
    assert advice in done.stderr
    assert "sk-secret" not in done.stderr
    assert not settings_path().exists()


def test_force_changes_the_model_and_keeps_the_rest(orkeon):
    orkeon("init", "--provider", "openai", "--no-probe")
    with settings_path().open("a") as file:
        file.write("\n[run]\nmax_parallel = 2  # my laptop\n")
    assert orkeon("init", "--provider", "ollama", "--no-probe").returncode == 1
    assert orkeon("init", "--provider", "ollama", "--no-probe", "--force").returncode == 0
    assert saved()["model"] == {
        "provider": "ollama",
        "name": "llama3.2",
        "base_url": "http://localhost:11434",
    }
    assert "max_parallel = 2  # my laptop" in settings_path().read_text()


def test_force_keeps_a_broken_file_and_never_touches_a_newer_one(orkeon, tmp_path):
    arguments = ("init", "--provider", "ollama", "--no-probe", "--force", "--settings", "mine.toml")
    (tmp_path / "mine.toml").write_text("[model")
    assert orkeon(*arguments).returncode == 0
    assert (tmp_path / "mine.toml.1.bak").read_text() == "[model"
    (tmp_path / "mine.toml").write_text("version = 9\n")
    assert orkeon(*arguments).returncode == 1
    assert (tmp_path / "mine.toml").read_text() == "version = 9\n"


def test_doctor_passes_a_sound_set_up_and_leaves_nothing(orkeon, model, tmp_path):
    model.replies = [{"colour": "blue"}]
    done = orkeon("doctor", "--json")
    assert done.returncode == 0
    found = statuses(done)
    assert found.pop("esbuild") != "fail"
    assert found == dict.fromkeys(["settings", "model", "structured-output", "write-access"], "ok")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("replies", "status"),
    [(["Blue.", {"colour": "blue"}], "warn"), (["Blue."] * 3, "fail"), ([Raw(401)], "fail")],
)
def test_doctor_tries_structured_output_for_real(orkeon, model, replies, status):
    model.replies = list(replies)
    done = orkeon("doctor", "--json")
    assert (statuses(done)["structured-output"], done.returncode) == (status, int(status == "fail"))


def test_doctor_gives_each_failure_its_remedy(orkeon, tmp_path):
    (tmp_path / ".orkeon").write_text("not a folder")
    done = orkeon("doctor")
    assert done.returncode == 1
    failures = [line for line in done.stdout.splitlines() if line.startswith("✘")]
    assert len(failures) == 2
    assert "orkeon init" in failures[0]
    assert "another folder" in failures[1]


def test_doctor_reports_broken_settings_and_goes_on(orkeon, tmp_path):
    (tmp_path / "bad.toml").write_text("colour = 1")
    found = statuses(orkeon("doctor", "--json", "--settings", "bad.toml"))
    assert (found["settings"], found["write-access"]) == ("fail", "ok")


def test_a_program_hands_over_the_key_on_standard_input(orkeon, model):
    choice = (
        "init",
        "--provider",
        "custom",
        "--base-url",
        model.url,
        "--model",
        "scripted",
        "--api-key-stdin",
    )
    assert orkeon(*choice, "--header", "Cookie=a", stdin="sk-secret-0\n").returncode == 1
    assert orkeon(*choice).returncode == 1
    done = orkeon(*choice, "--header", "X-Team=sales", stdin="sk-secret-1\n")
    assert done.returncode == 0
    assert "sk-secret" not in done.stdout + done.stderr + settings_path().read_text()
    assert len(list(settings_path().parent.glob("secrets/*"))) == 1
    model.replies = [{"colour": "blue"}]
    assert orkeon("doctor").returncode == 0
    assert (model.headers[0]["Authorization"], model.headers[0]["X-Team"]) == ("Bearer sk-secret-1", "sales")


def test_doctor_fails_a_key_that_needs_its_workspace_named(orkeon, model):
    demand = Raw(400, {"error": {"message": "this request must include the anthropic-workspace-id header"}})
    model.listing = lambda headers: Raw(200, {"data": []}) if "anthropic-workspace-id" in headers else demand
    done = orkeon("doctor", "--json")
    assert statuses(done)["model"] == "fail"
    assert "--header" in done.stdout
    choice = ("--provider", "custom", "--base-url", model.url, "--model", "scripted")
    orkeon("init", *choice, "--header", "anthropic-workspace-id=wrkspc_1")
    assert statuses(orkeon("doctor", "--json"))["model"] == "ok"
