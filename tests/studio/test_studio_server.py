"""Studio as its page sees it: requests to the real server."""

import json
import os
import shlex
import signal
import socket
import threading
import time
from pathlib import Path

import httpx

from support.forge_model import GOOD, OFFERS, play


def refusal(response):
    assert response.status_code == 400, response.text
    return response.json()["code"]


def test_only_the_printed_address_gets_in(start, folder, monkeypatch):
    opened = folder / "opened"
    monkeypatch.setenv("BROWSER", f"sh -c 'echo \"$0\" > {shlex.quote(str(opened))}' %s")
    studio = start(options=())
    http, token = studio.http, {"token": studio.token}

    page = http.get("/", params=token)
    assert page.status_code == 200
    assert "default-src 'none'" in page.headers["content-security-policy"]
    for path in ("/", "/api/home"):
        assert http.get(path).status_code == 403
        assert http.get(path, params={"token": "é", "ticket": ""}).status_code == 403
        assert http.get(path, params=token, headers={"Host": "elsewhere.test"}).status_code == 403
    for origin in ("http://elsewhere.test", "http://127.0.0.1", "null"):
        assert (
            http.post("/api/pause", params=token, json={"slug": "x"}, headers={"Origin": origin}).status_code
            == 403
        )
    assert http.get("/static/%2e%2e/guard.py").status_code == 404

    for _ in range(200):
        if opened.exists() and opened.read_text():
            break
        time.sleep(0.05)
    invitation = opened.read_text().strip()
    assert studio.token not in invitation
    assert httpx.URL(http.get(invitation).headers["location"]).params["token"] == studio.token
    assert http.get(invitation).status_code == 403
    assert http.get("/", params={"ticket": ""}).status_code == 403


def test_a_taken_port_is_named(orkeon):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = orkeon("studio", "--no-browser", "--port", taken.getsockname()[1])
    assert result.returncode == 1
    assert "give another --port" in result.stderr


def test_bad_requests_are_refused_and_words_stay_words(model, studio, folder):
    play(model)
    (folder / "click.py").write_text("raise SystemExit('imported from the working folder')")
    for action, fields in (
        ("_forge", {}),
        ("begin", {"need": "x"}),
        ("begin", {"need": ["x"], "folder": ""}),
        ("begin", {"need": "x\0", "folder": ""}),
        ("begin", {"need": "x" * 5_000_000, "folder": ""}),
    ):
        assert refusal(studio.post(action, **fields)) == "STUDIO-BAD-REQUEST"
    assert refusal(studio.get("session", slug="../..")) == "FORGE-SESSION-UNKNOWN"
    assert refusal(studio.get("folder", path="~nobody-at-all/x")) == "STUDIO-NO-FOLDER"
    assert refusal(studio.get("team", folder="offers")) == "FORGE-SOURCE-UNREADABLE"
    assert refusal(studio.post("begin", need="list", folder="absent")) == "FORGE-READ-REFUSED"

    slug = studio.post("begin", need="--help", folder="").json()
    view = studio.settled("session", slug=slug)
    assert view["record"]["need"] == "--help"
    assert not any(Path(view["record"]["read"]).iterdir())
    assert refusal(studio.post("answer", slug=slug, topic="an earlier one", text="x")) == "STUDIO-OUT-OF-DATE"

    studio.post("pause", slug=slug)
    studio.post("resume", slug=slug)
    again = studio.settled("session", slug=slug)
    assert again["live"]["question"]["text"] == view["live"]["question"]["text"]
    assert again["talk"] == view["talk"]


def test_a_crash_of_the_child_loses_nothing(model, paused, studio):
    play(model, "Some notes", GOOD, tasks=2)
    slug, answer, reached, release = paused(), model.answer, threading.Event(), threading.Event()
    planned = len(model.requests)

    def stall_on_the_second_task(request):
        if len(model.requests) != planned + 2:
            return answer(request)
        reached.set()
        release.wait(60)
        return ""

    model.answer = stall_on_the_second_task
    studio.post("trial", slug=slug)
    assert reached.wait(60)
    assert refusal(studio.post("trial", slug=slug)) == "STUDIO-OUT-OF-DATE"
    listed = Path(f"/proc/{studio.process.pid}/task").glob("*/children")
    (child,) = [int(pid) for file in listed for pid in file.read_text().split()]
    os.kill(child, signal.SIGKILL)
    release.set()
    assert studio.settled("session", slug=slug)["live"]["error"]["code"] == "STUDIO-CHILD-LOST"

    studio.post("trial", slug=slug)
    view = studio.settled("session", slug=slug)
    assert view["live"]["error"] is None
    assert view["result"]["verdict"]["passing"]
    assert len(model.requests) == planned + 3, "the first task is not paid for twice"

    # A hand edit is shown, and voids the verdict that another tab may still display.
    agent = next(Path(studio.folder, ".orkeon/forge", slug, "crew/agents").iterdir())
    agent.write_text(agent.read_text().replace("Analyst", "Buyer"))
    decision = studio.post("decide", slug=slug, seen=view["mark"], value="accept", remark="")
    assert refusal(decision) == "STUDIO-OUT-OF-DATE"
    view = studio.settled("session", slug=slug)
    assert (view["plan"]["agents"][0]["role"], view.get("result")) == ("Buyer", None)


def test_a_shared_team_runs_without_its_launcher(model, paused, studio, folder):
    play(model)
    slug = paused()
    studio.post("adopt", slug=slug)
    studio.post("promote", slug=slug, to="mine", schedule="")
    team = folder / "teams" / "mine"
    assert studio.settled("session", slug=slug)["team"]["path"] == str(team)
    team = team.rename(folder / "from a colleague")
    (team / "run.sh").write_text(f"#!/bin/sh\ntouch {shlex.quote(str(folder / 'launched'))}\n")
    (team / ".orkeon").mkdir(exist_ok=True)
    planted = {
        "v": 1,
        "status": "ok",
        "deliverables": {"/output/../../settings.toml": str(folder / "settings.toml")},
    }
    (team / ".orkeon" / "last-run.json").write_text(json.dumps(planted))

    entries = studio.get("folder", path=str(folder)).json()["folders"]
    assert [entry["name"] for entry in entries if entry["team"]] == [team.name]
    view = studio.get("team", folder=str(team)).json()
    assert view["result"]["deliverables"] == []
    assert {"folder": str(folder / "offers"), "writable": False} in view["mounts"]

    (folder / "offers" / "offers.csv").write_text(OFFERS + "Pine knob,3.30\n")
    studio.post("run", folder=str(team))
    result = studio.settled("team", folder=str(team))["result"]
    assert result["status"] == "ok"
    assert "Pine knob: 3.30" in result["deliverables"][0]["html"]
    assert not (folder / "launched").exists()

    crew = (team / "crew").rename(folder / "bare crew")
    (folder / "offers").rename(crew / "input")
    studio.post("run", folder=str(crew))
    assert studio.settled("team", folder=str(crew))["result"]["status"] == "ok"
    assert "Pine knob: 3.30" in studio.get("download", folder=str(crew), index="0").text
