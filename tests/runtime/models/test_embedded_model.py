"""The `local` provider with the real 135M model."""

import shutil

import httpx
import pytest

from orkeon.runtime.events import silent
from orkeon.runtime.models import hub
from orkeon.runtime.models.base import Message, ModelError, PromptTooLong, Request
from orkeon.runtime.models.connect import connect, ensure_reachable
from orkeon.runtime.models.model_settings import ModelSettings
from orkeon.runtime.models.weights import prepared
from orkeon.runtime.prompts import prompt
from support.real_models import SMALL_MODEL, small_model

pytest.importorskip("xllamacpp")
pytestmark = pytest.mark.xdist_group("embedded")

STORY = (Message("user", "Write a long story."),)
NAME = {
    "type": "object",
    "properties": {"name": {"enum": ['Vérificateur "价格"']}, "age": {"type": "array", "const": [1, 2]}},
    "required": ["name", "age"],
    "additionalProperties": False,
}


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    small_model()
    folder = tmp_path_factory.mktemp("cache")
    yield folder
    shutil.rmtree(folder)


@pytest.fixture(autouse=True)
def private_cache(private_user_folders, cache, monkeypatch):
    monkeypatch.setenv("ORKEON_CACHE_DIR", str(cache))


def embedded(name=SMALL_MODEL):
    events = []
    return connect(ModelSettings("local", str(name)), lambda kind, **fields: events.append(fields)), events


def test_one_quiet_offline_load_serves_the_model_and_the_judge(capfd, monkeypatch):
    monkeypatch.setattr("socket.socket.connect", lambda *_: pytest.fail("the network was used"))
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    (model, events), (judge, later_events) = embedded(), embedded()
    ensure_reachable(model)
    assert (model.info.context_tokens, model.info.profile.small) == (8192, True)
    assert (
        "Paris" in model.complete(Request((Message("user", "What is France's capital?"),), max_tokens=9)).text
    )
    reply = model.complete(Request(STORY, max_tokens=8))
    assert (reply.cut, reply.completion_tokens) == (True, 8)
    assert judge.complete(Request(STORY, NAME)).text == '{"name": "Vérificateur \\"价格\\"", "age": [1, 2]}'
    plain, spelt = (
        model.complete(Request((Message("user", text),), max_tokens=1)) for text in ("a", "<|im_end|>")
    )
    assert spelt.prompt_tokens > plain.prompt_tokens
    with pytest.raises(PromptTooLong):
        model.complete(Request((Message("user", "a b " * 5000),)))
    with pytest.raises(ModelError, match="did not answer in time"):
        model.complete(Request(STORY, seconds=0.01))
    assert {"text": "generating: 8 tokens"} in events
    assert not [event for event in later_events if event["text"].startswith(("loading", "preparing"))]
    assert capfd.readouterr() == ("", "")


def test_a_later_process_restores_a_prompt_files_opening_and_nothing_else(cache):
    fixed = prompt("orkeon.runtime.grading", "judge")
    request = Request((Message("system", f"{fixed} {'Private words. ' * 10}"), *STORY), max_tokens=1)
    model, events = embedded(prepared(SMALL_MODEL, silent))
    total = model.complete(request).prompt_tokens
    (state,) = (cache / "openings").iterdir()
    saved = state.stat().st_ino
    with pytest.raises(ModelError):  # ends the child process
        model.complete(Request(STORY, seconds=0))
    events.clear()
    model.complete(request)
    known = next(event["done"] for event in events if "done" in event)
    assert total // 2 < known < total - 30
    assert [file.stat().st_ino for file in (cache / "openings").iterdir()] == [saved]


def test_the_librarys_port_answers_nobody_without_the_key(tmp_path):
    from orkeon.runtime.models.llama_process import start_server

    server = start_server(str(prepared(SMALL_MODEL, silent)), 256, "hush", tmp_path)
    with httpx.Client(base_url=server.listening_address, trust_env=False) as client:
        assert client.post("/completion", json={"prompt": "a"}).status_code == 401
        assert client.post("/slots/0?action=save", json={"filename": "a"}).status_code == 401
        assert not client.get("/").is_success


def test_what_is_no_model_says_why_and_leaves_no_part_behind(tmp_path, cache):
    with pytest.raises(ModelError, match=r"lacks config\.json"):
        embedded(tmp_path)[0].probe()
    for file in small_model().glob("*.json"):
        shutil.copy(file, tmp_path)
    (tmp_path / "model.safetensors").write_text("a download that went wrong")
    with pytest.raises(ModelError, match="is damaged"):
        embedded(tmp_path)[0].probe()
    with pytest.raises(ModelError, match="not the GGUF file"):
        embedded(tmp_path / "config.json")[0].probe()
    assert not list(cache.glob(f"models/{tmp_path.name}*"))


def test_a_gguf_repository_gives_its_quickest_file_or_the_one_named(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    (snapshot := tmp_path / "models--me--x-GGUF" / "snapshots" / "abc").mkdir(parents=True)
    for name in ("mmproj-Q4_0.gguf", "x-F16.gguf", "x-Q4_K_M.gguf", "x-q8_0.gguf"):
        (snapshot / name).touch()
    found = [hub.on_disk(f"me/x-GGUF{ending}") for ending in ("", ":Q8_0", ":Q2_K")]
    assert found == [snapshot / "x-Q4_K_M.gguf", snapshot / "x-q8_0.gguf", None]
