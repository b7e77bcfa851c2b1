"""A team folder that came from someone else."""

import json
import os
import shutil
import subprocess
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from orkeon.driver.permissions import allowed_hosts
from orkeon.runtime.service.state import last_run
from support.crews import INVOICES, MOUNTS, PRICES, UNPAID, compile_team, events, task, write_crew
from support.needs import program
from support.teams import tree

OWN_OUTPUT = ("--mount", "in:/workspace:ro", "--mount", "team/output:/output:rw")
INTRANET = """
brief "Report the news" { network true hosts "HOST" must A1 "Under 50 words" }
crew news "Report the news" {
  agent writer { role "Reporter" goal "Be exact" tools web_scrape }
  task digest by writer { description "Report http://HOST/page.html" expect "Text" }
}
"""


@pytest.fixture
def team(orkeon):
    team = compile_team(orkeon, PRICES)
    Path("in/prices.csv").write_text("sku,price\nA,1.50\n")
    for name in ("journal/keep.txt", "result.md", "file"):
        Path("outside", name).parent.mkdir(parents=True, exist_ok=True)
        Path("outside", name).write_text("mine")
    return team


def put(team, path):
    shutil.rmtree(team / path, ignore_errors=True)
    (team / path).parent.mkdir(parents=True, exist_ok=True)
    return team / path


@pytest.mark.parametrize(
    "path",
    [
        ".orkeon",
        ".orkeon/journal",
        ".orkeon/answers/x",
        ".orkeon-update",
        "history",
        "history/rejected",
        "output",
    ],
)
def test_a_link_to_a_folder_is_refused(team, orkeon, path):
    put(team, path).symlink_to(Path("outside").resolve())
    before = tree("outside")
    done = orkeon("run", team, *OWN_OUTPUT)
    assert (done.returncode, tree("outside")) == (1, before) and "FOLDER-LINK" in done.stderr


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_nothing_is_written_through_a_link_to_a_file(team, orkeon, link):
    files = (".orkeon/runs.log", ".orkeon/last-run.json", ".orkeon/run.lock", ".orkeon-update/lock")
    for path in (*files, "output/result.md"):
        link(Path("outside/file").resolve(), put(team, path))
        done = orkeon("run", team, *OWN_OUTPUT)
        assert Path("outside/file").read_text() == "mine", path
        assert (done.returncode == 0) == (link is os.link), done.stderr
        for state in (".orkeon", ".orkeon-update", "output"):
            shutil.rmtree(team / state, ignore_errors=True)


def test_the_launcher_follows_no_link_either_but_the_user_may_name_the_real_folder(team):
    program("orkeon")
    shutil.copy("in/prices.csv", team / "input")
    put(team, "output").symlink_to(Path("outside").resolve())
    launch = partial(subprocess.run, capture_output=True, text=True)
    assert "FOLDER-LINK" in launch([team / "run.sh"]).stderr
    assert Path("outside/result.md").read_text() == "mine"
    assert launch([team / "run.sh", "--mount", f"{Path('outside').resolve()}:/output:rw"]).returncode == 0


def test_neither_a_batch_nor_a_backup_follows_a_link(team, orkeon, model):
    before = tree("outside")
    model.answer = lambda request: "Hello"
    Path("people.csv").write_text("name,town\nAna,Lyon\nLi,Nice\n")
    put(team, "output/ana").symlink_to(Path("outside").resolve())
    crew = write_crew({"a": task("Greet {name}.", "/output/result.md")})
    assert orkeon("run", crew, "--each", "people.csv", *OWN_OUTPUT).returncode == 2
    assert (team / "output/li/result.md").read_text() == "Hello"

    put(team, "backups").symlink_to(Path("outside").resolve())
    (team / "FORGE.md").write_text("edited")
    assert orkeon("compile", "team.ork", "--out", team).returncode == 1
    assert tree("outside") == before


def test_an_update_that_came_with_the_folder_is_never_carried_out(team, orkeon):
    put(team, ".orkeon-update/added.json").write_text('["FORGE.md"]')
    put(team, ".orkeon-update/old/run.sh").write_text("other")
    before = tree(team)
    assert orkeon("check", team).returncode == orkeon("history", team).returncode == 0
    orkeon("compile", "team.ork", "--out", team, "--check")
    assert tree(team) == before
    assert orkeon("run", team, *MOUNTS).returncode == 0
    assert orkeon("compile", "team.ork", "--out", team).returncode == 0
    assert [tree(team)[name] for name in ("run.sh", "FORGE.md")] == [before["run.sh"], before["FORGE.md"]]
    assert (team / "backups/1/.orkeon-update/old/run.sh").read_text() == "other"


def test_a_briefs_hosts_are_exempt_only_for_the_user_who_made_the_team(orkeon, model, monkeypatch, tmp_path):
    def reaches(team, *more):
        model.requests.clear()
        orkeon("run", team, *more)
        return "Canteen closed" in json.dumps(model.requests)

    Path("page.html").write_text("<p>Canteen closed</p>")
    model.answer = lambda request: "News."
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as site:
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        host = f"127.0.0.1:{site.server_port}"
        team = compile_team(orkeon, INTRANET.replace("HOST", host)).rename("moved")
        assert reaches(team)
        config = team / "crew/config.yaml"
        config.write_text(config.read_text() + "# edited\n")
        assert reaches(team)

        monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "colleague"))
        assert not reaches(team)
        orkeon("compile", team, "--out", team)
        assert not reaches(team)
        assert reaches(team, "--allow-host", host)
        site.shutdown()


def test_a_team_that_version_1_ran_here_keeps_its_hosts_and_a_copy_does_not(team):
    result = team.resolve() / "history" / time.strftime("%Y-%m-%dT%H-%M-%SZ", time.gmtime())
    result.mkdir(parents=True)
    put(team, ".orkeon/runs.log").write_text(json.dumps({"v": 1, "history": str(result)}))
    assert allowed_hosts(team, ["intranet"]) == ("intranet",)
    assert allowed_hosts(Path(shutil.copytree(team, "copy")), ["intranet"]) == ()


def test_a_recipe_counts_as_confirmed_only_for_the_user_who_promoted_it(orkeon, monkeypatch, tmp_path):
    def recipe(team):
        assert orkeon("run", team, *MOUNTS).returncode == 0
        return last_run(Path(team))["verdict"]["criteria"][-1]["result"]

    def forge(*arguments, decides=()):
        stdin = "".join(json.dumps({"kind": "decision.made", "value": value}) + "\n" for value in decides)
        return orkeon("forge", *arguments, "--events", "jsonl", stdin=stdin)

    Path("in").mkdir()
    Path("in/invoices.csv").write_text(INVOICES)
    Path("team.ork").write_text(UNPAID)
    tried = forge("--blueprint", "team.ork", "--read", "in", decides=("confirm", "accept"))
    forge("promote", events(tried, "session.started")[0]["slug"], "--to", "team")
    Path("team").rename("moved")
    assert recipe("moved") == "met"

    (tmp_path / "colleague").mkdir()
    for name in ("in", "moved"):
        shutil.copytree(name, tmp_path / "colleague" / name)
    monkeypatch.chdir(tmp_path / "colleague")
    for name in ("XDG_STATE_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "colleague" / name))
    assert recipe("moved") == "unverified"
    orkeon("compile", "moved", "--out", "moved")
    (reopened,) = events(forge("reopen", "moved"), "team.reopened")
    assert reopened["rebuilt"]
    forge("promote", reopened["slug"], "--to", "moved")
    assert recipe("moved") == "unverified"
    forge("resume", reopened["slug"], "--read", "in", decides=("confirm", "accept"))
    forge("promote", reopened["slug"], "--to", "moved")
    assert recipe("moved") == "met"
