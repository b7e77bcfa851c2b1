import json
from pathlib import Path

import pytest

from orkeon.grammar.errors import OrkeonError
from orkeon.runtime.models.base import Message, Request, ToolSpec, ToolsUnsupported
from orkeon.runtime.models.connect import connect
from orkeon.runtime.models.meter import Meter, Metered
from orkeon.runtime.models.recording import record, replay, resume
from orkeon.runtime.settings_layers import load_settings
from support.model_server import Raw, completion

TOOLS = (ToolSpec("look", "Look", {"type": "object"}),)


def ask(text, **options):
    return Request((Message("user", text),), **options)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "calls.jsonl"


@pytest.fixture
def recorder(model, file):
    return record(connect(load_settings().model), file)


def test_a_replay_answers_in_any_order_under_any_budget_and_spends_nothing(model, recorder, file):
    model.replies = ["12 € ⇒\u2028✔", "again", completion(tool_calls=[("look", "{}")], finish="length")]
    recorded = [recorder.complete(request) for request in (ask("a"), ask("a"), ask("b", tools=TOOLS))]
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    meter = Meter(max_tokens=5, max_seconds=600)
    played = Metered(replay(file), meter)
    last = played.complete(ask("b", tools=TOOLS))
    assert (last.tool_calls, last.cut) == (recorded[2].tool_calls, True)
    assert [played.complete(ask("a")).text for _ in range(2)] == ["12 € ⇒\u2028✔", "again"]
    assert played.info.context_tokens == recorder.info.context_tokens
    assert (meter.tokens, len(model.requests)) == (0, 3)


def test_a_changed_request_fails_and_shows_the_change(model, recorder, file):
    model.replies = ["ok"]
    recorder.complete(ask("bolts cost 12"))
    with pytest.raises(OrkeonError, match=r"REPLAY-MISMATCH.*bolts cost 13.*bolts cost 12"):
        replay(file).complete(ask("bolts cost 13"))
    with pytest.raises(OrkeonError, match="REPLAY-MISMATCH"):
        replay(file).complete(ask("bolts cost 12", schema={"type": "object"}))


def test_a_replay_learns_what_the_run_learnt(model, recorder, file):
    model.replies = [Raw(400, {"error": "tools are not supported"})]
    with pytest.raises(ToolsUnsupported):
        recorder.complete(ask("a", tools=TOOLS))
    played = replay(file)
    assert played.info.native_tools
    with pytest.raises(ToolsUnsupported):
        played.complete(ask("a", tools=TOOLS))
    assert not played.info.native_tools


def test_an_outage_leaves_the_earlier_recording(model, recorder, file):
    model.replies = ["ok", Raw(401)]
    recorder.complete(ask("a"))
    with pytest.raises(OrkeonError):
        record(connect(load_settings().model), file).complete(ask("a"))
    assert replay(file).complete(ask("a")).text == "ok"


def test_another_file_is_neither_overwritten_nor_replayed(model, file):
    file.write_text("product,price\n")
    for use in (lambda: record(connect(load_settings().model), file), lambda: replay(file)):
        with pytest.raises(OrkeonError, match="is not a recording"):
            use()
    assert file.read_text() == "product,price\n"


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [('"v": 3', '"v": 4', "upgrade orkeon"), ('"text": "ok"', '"text": 3', "calls.jsonl:2 is not")],
)
def test_a_recording_that_cannot_be_trusted_is_refused(model, recorder, file, old, new, words):
    model.replies = ["ok"]
    recorder.complete(ask("a"))
    file.write_text(file.read_text().replace(old, new))
    with pytest.raises(OrkeonError, match=words):
        replay(file)


def test_a_journal_plays_what_was_paid_for_and_then_goes_live(model, tmp_path):
    model.replies = ["first", "second", "third"]
    live = connect(load_settings().model)
    assert resume(live, tmp_path).complete(ask("private words")).text == "first"
    with (tmp_path / "replies.jsonl").open("a") as journal:
        journal.write('{"digest": "cut short by a cra')
    for _ in range(2):
        resumed = resume(live, tmp_path)
        assert [resumed.complete(ask("private words")).text for _ in range(2)] == ["first", "second"]
    assert len(model.requests) == 2
    assert "private words" not in (tmp_path / "replies.jsonl").read_text()


def on(day):
    return Request((Message("system", f"Be brief.\nToday is {day}."), Message("user", "a")))


def test_a_recording_plays_on_another_day_and_a_journal_does_not(model, recorder, file, tmp_path):
    model.replies = ["recorded", "monday", "tuesday"]
    recorder.complete(on("2026-01-05"))
    assert replay(file).complete(on("2026-01-06")).text == "recorded"
    live = connect(load_settings().model)
    days = [resume(live, tmp_path).complete(on(day)).text for day in ("2026-01-05", "2026-01-06")]
    assert days == ["monday", "tuesday"]


@pytest.mark.parametrize("version", [1, 2])
def test_an_older_recording_and_journal_still_play(model, file, tmp_path, version):
    old = json.loads(Path(__file__).with_name(f"replies_version_{version}.json").read_bytes())
    file.write_text(old["recording"])
    for name, text in old["journal"].items():
        (tmp_path / name).write_text(text)
    for store in (replay(file), resume(connect(load_settings().model), tmp_path)):
        assert [store.complete(on("2026-01-05")).text for _ in range(2)] == ["one", "two"]
    assert model.requests == []
