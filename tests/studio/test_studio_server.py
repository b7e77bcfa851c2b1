"""Studio as its page sees it: requests to the real server."""

import json
import multiprocessing
import re
import shlex
import socket
import threading
import time
from pathlib import Path

import httpx

from orkeon import studio as studio_package
from orkeon.grammar.texts import LANGUAGES, texts
from orkeon.rules.catalogue import catalogue
from support.forge_model import GOOD, play

PAGE = """
crew page "Write a page" {
  agent writer { role "Writer" goal "Write" }
  task write by writer { description "Write a page." expect "A page." deliver "/output/page.html" }
}
"""


def refusal(response):
    assert response.status_code == 400, response.text
    return response.json()["code"]


def test_only_the_printed_address_gets_in(launch, folder, monkeypatch):
    opened = folder / "opened"
    monkeypatch.setenv("BROWSER", f"sh -c 'echo \"$0\" > {shlex.quote(str(opened))}' %s")
    studio = launch()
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

    (folder / "click.py").write_text("raise SystemExit('imported from the working folder')")
    assert refusal(studio.post("delete", slug="absent")) == "FORGE-SESSION-UNKNOWN"


def test_a_taken_port_is_named(orkeon):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = orkeon("studio", "--no-browser", "--port", taken.getsockname()[1])
    assert result.returncode == 1
    assert "give another --port" in result.stderr


def test_bad_requests_are_refused_and_words_stay_words(model, studio, folder):
    play(model)
    for action, fields in (
        ("_children", {}),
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

    mail = {"name": "office", "sender": "a@x.test", "server": "127.0.0.1:2525", "password": "p&ss"}
    assert refusal(studio.post("mail", to="--nobody", **mail)).startswith(("SEND-", "SETTINGS-"))

    slug = studio.post("begin", need="--help", folder="").json()
    view = studio.settled("session", slug=slug)
    assert view["record"]["need"] == "--help"
    assert not any(Path(view["record"]["read"]).iterdir())
    assert refusal(studio.post("answer", slug=slug, topic="an earlier one", text="x")) == "STUDIO-OUT-OF-DATE"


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
    (child,) = multiprocessing.active_children()
    child.kill()
    release.set()
    assert studio.settled("session", slug=slug)["live"]["error"]["code"] == "STUDIO-CHILD-LOST"

    studio.post("trial", slug=slug)
    view = studio.settled("session", slug=slug)
    assert view["live"]["error"] is None
    assert view["result"]["verdict"]["passing"]
    assert len(model.requests) == planned + 3, "the first task is not paid for twice"


def test_a_crew_from_someone_else_cannot_act_on_the_page(model, studio, folder, orkeon):
    play(model, "<script>alert(1)</script>")
    (folder / "page.ork").write_text(PAGE)
    assert orkeon("compile", "page.ork", "--out", "team").returncode == 0
    team, elsewhere = folder / "team", folder / "offers"
    (team / "output").rmdir()
    (team / "output").symlink_to(elsewhere)
    studio.post("run", folder="team", variables={}, removals=False)
    assert studio.settled("team", folder="team")["runs"][0]["error"]["code"] == "FOLDER-LINK"

    planted = {"v": 2, "time": "2099-01-01T00:00:00Z", "status": "ok", "exitCode": 0, "history": "../offers"}
    (team / ".orkeon" / "runs.log").write_text(json.dumps(planted))
    assert studio.get("run", folder="team", number="0").json()["deliverables"] == []

    crew = (team / "crew").rename(folder / "bare crew")
    studio.post("run", folder=str(crew), variables={}, removals=False)
    (page,) = studio.settled("team", folder=str(crew))["result"]["deliverables"]
    framed = studio.http.get(f"/frame/{page['key']}")
    assert "alert(1)" in framed.text
    assert framed.headers["content-security-policy"].startswith("sandbox; default-src 'none'")
    assert studio.http.get(f"/frame/{'0' * 64}").status_code == 400
    assert studio.http.get(f"/api/download/{page['key']}").status_code == 403


def test_the_page_has_every_word_that_it_uses_in_both_languages():
    english, french = (texts(language, "studio") for language in LANGUAGES)
    assert {key: set(re.findall(r"\{\w+\}", str(text))) for key, text in english.items()} == {
        key: set(re.findall(r"\{\w+\}", str(text))) for key, text in french.items()
    }
    code = "".join(file.read_text() for file in Path(studio_package.__file__).parent.glob("static/js/*.js"))
    tools = {f"tool.{name}" for name, tool in catalogue().items() if not tool.unsafe}
    assert {*re.findall(r'\bt\("([^"]+)"', code), *tools} - english.keys() == set()
