"""Retries, deadlines and keys."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from types import SimpleNamespace

import pytest

from orkeon.grammar.errors import Exit, OrkeonError
from orkeon.runtime.models import wire
from orkeon.runtime.models.base import Message, ModelError, Request
from orkeon.runtime.models.connect import connect, ensure_reachable
from orkeon.runtime.models.recording import record
from orkeon.runtime.settings_layers import load_settings, settings_path
from support.model_server import ModelServer, Raw

HI = (Message("user", "hi"),)
KEY = "sk-secret/0123456789"


@pytest.fixture
def waits(monkeypatch):
    slept = []
    monkeypatch.setattr(wire, "time", SimpleNamespace(sleep=slept.append, monotonic=wire.time.monotonic))
    return slept


@pytest.fixture
def events():
    return []


@pytest.fixture
def server(model, monkeypatch, events):
    monkeypatch.setenv("ORKEON_API_KEY", KEY)
    return connect(load_settings().model, lambda kind, **fields: events.append(fields["text"]))


def test_a_rate_limit_is_waited_out_as_told(model, server, waits, events):
    later = format_datetime(datetime.now(UTC) + timedelta(seconds=100), usegmt=True)
    model.replies = [Raw(429, "", {"Retry-After": "2"}), Raw(429, "", {"Retry-After": later}), "hello"]
    assert server.complete(Request(HI)).text == "hello"
    assert waits[0] == 2
    assert 30 < waits[1] <= 100
    assert "answered 429; trying again in 2.0 s" in events[0]


def test_outages_and_dropped_connections_back_off(model, server, waits):
    model.replies = [
        Raw(500),
        Raw(0),
        Raw(529, "", {"Retry-After": "soon"}),
        Raw(200, {"error": "busy"}),
        "hello",
    ]
    assert server.complete(Request(HI)).text == "hello"
    assert len(waits) == 4
    assert waits == sorted(set(waits))


def test_a_rate_limit_that_never_lifts_stops_cleanly(model, server, waits):
    model.answer = lambda request: Raw(429, "", {"Retry-After": "2"})
    with pytest.raises(ModelError, match=r"MODEL-BUSY.*429.*gave up after 5 tries"):
        server.complete(Request(HI))
    assert waits == [2] * 4


@pytest.mark.parametrize(
    ("response", "seconds"),
    [
        (Raw(429, "", {"Retry-After": "60"}), 30),
        (Raw(429, "", {"Retry-After": "86400"}), None),
        (Raw(429, {"error": {"message": "No credit", "code": "insufficient_quota"}}), None),
    ],
)
def test_a_wait_that_cannot_help_is_not_begun(model, server, waits, response, seconds):
    model.replies = [response]
    with pytest.raises(ModelError, match="429"):
        server.complete(Request(HI, seconds=seconds))
    assert waits == []


def test_a_silent_server_is_left_at_the_deadline(model, server):
    released = threading.Event()
    model.answer = lambda request: released.wait()
    with pytest.raises(ModelError, match=r"MODEL-TIMEOUT.*did not answer in time"):
        server.complete(Request(HI, seconds=0.05))
    released.set()


def test_sixteen_calls_are_in_flight_together(model, server):
    everyone = threading.Barrier(16, timeout=30)
    model.answer = lambda request: str(everyone.wait())
    with ThreadPoolExecutor(16) as pool:
        replies = list(pool.map(server.complete, [Request(HI)] * 16))
    assert sorted(int(reply.text) for reply in replies) == list(range(16))


def test_a_stopped_server_is_refused_before_work_starts(model, server):
    model.shutdown()
    model.server_close()
    with pytest.raises(OrkeonError, match=r"FORGE-LLM-UNAVAILABLE: cannot reach 127\.0\.0\.1") as caught:
        ensure_reachable(server)
    assert caught.value.status == Exit.REFUSED


def test_a_redirect_is_not_followed(model, server):
    model.replies = [Raw(307, "", {"Location": f"{model.url}/elsewhere"}), "followed"]
    with pytest.raises(ModelError, match="redirects to"):
        server.complete(Request(HI))
    assert len(model.requests) == 1


def test_a_wrong_key_is_one_line_that_says_where_it_is_kept(model, server):
    model.replies = [Raw(401, {"error": {"message": f"Incorrect key: {KEY[:12]}***"}})]
    with pytest.raises(
        ModelError, match=r"MODEL-KEY-REFUSED.*refused the key \(401\); check ORKEON_API_KEY$"
    ):
        server.complete(Request(HI))


def test_a_key_that_the_server_echoes_goes_nowhere(model, server, waits, events, tmp_path):
    escaped = '{"error": "bad key %s"}' % KEY.replace("/", "\\/")  # noqa: UP031
    model.replies = [Raw(503, f"Bearer {KEY}"), f"Your key is {KEY}", Raw(403, escaped)]
    recorder = record(server, tmp_path / "calls.jsonl")
    reply = recorder.complete(Request(HI))
    with pytest.raises(ModelError, match=r"bad key \[key\]") as caught:
        recorder.complete(Request(HI))
    assert model.headers[0]["Authorization"] == f"Bearer {KEY}"
    seen = [reply, caught.value, events, server, load_settings(), (tmp_path / "calls.jsonl").read_text()]
    assert "0123456789" not in repr(seen)


def test_a_wait_is_announced_with_its_reason_and_delay_even_when_the_body_gives_it(model, waits):
    told = [{"error": {"message": "Quota exceeded", "details": [{"retryDelay": "17s"}]}}]
    model.replies = [Raw(429, told), "hello"]
    events = []
    connect(load_settings().model, lambda kind, **fields: events.append(fields)).complete(Request(HI))
    assert waits == [17] == [event["waitSeconds"] for event in events]
    assert events[0]["reason"].endswith("answered 429: Quota exceeded")


def test_a_slow_reply_is_announced(model, monkeypatch):
    monkeypatch.setattr(wire, "SLOW_SECONDS", 0.01)
    announced = threading.Event()
    model.answer = lambda request: str(announced.wait(10))
    server = connect(load_settings().model, lambda kind, **fields: announced.set())
    assert server.complete(Request(HI)).text == "True"


def test_an_unattended_run_waits_for_its_server_but_not_for_ever(model, waits, monkeypatch):
    monkeypatch.setattr("orkeon.runtime.waking.STARTING_SECONDS", 20)
    model.shutdown()
    model.server_close()
    with pytest.raises(OrkeonError, match="cannot reach"):
        ensure_reachable(connect(load_settings().model, unattended=True))
    assert 20 <= sum(waits) <= 20 + wire.LONGEST_PAUSE
    started = []

    def start_late(seconds):
        started.append(ModelServer(model.server_port))
        started[0].replies = ["awake"]

    monkeypatch.setattr(wire.time, "sleep", start_late)
    assert connect(load_settings().model, unattended=True).complete(Request(HI)).text == "awake"
    started[0].shutdown()
    started[0].server_close()


def test_a_secret_header_is_sent_and_never_shown(model, monkeypatch):
    settings_path().parent.mkdir(parents=True)
    settings_path().write_text(f'[model]\nbase_url = "{model.url}"\nheaders_env = {{ X-Gate = "GATE" }}')
    monkeypatch.setenv("GATE", f"Token {KEY}")
    model.replies = [f"I got {KEY}"]
    assert connect(load_settings().model).complete(Request(HI)).text == "I got [key]"
    assert model.headers[0]["X-Gate"] == f"Token {KEY}"
