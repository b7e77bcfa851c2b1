import json
import subprocess
import sys
from datetime import datetime
from pathlib import Path

import pytest

from orkeon.runtime.engine.saving import log_from_json
from orkeon.runtime.service.run_history import PastRun, missed_run, past_runs, team_record
from support.crews import MOUNTS, PRICES, compile_team
from support.teams import tree


def test_each_run_is_listed_with_its_news_and_its_result_even_after_a_move(orkeon):
    team = compile_team(orkeon, PRICES)
    assert orkeon("history", team).stdout == "This team has not run yet.\n"
    for rows in ("A,1.50\nB,2.50\n", "A,1.50\nB,2.50\n", "A,1.75\nB,2.50\nC,3.00\n"):
        Path("in/prices.csv").write_text(f"sku,price\n{rows}")
        orkeon("run", team, *MOUNTS)
    orkeon("run", team)
    with (team / ".orkeon/runs.log").open("a") as log:
        log.write('{"v": 2, "ti')
    before = tree(team.rename("moved"))

    _, quiet, busy, refused = json.loads(orkeon("history", "moved", "--json").stdout)
    assert (quiet["nothingNew"], quiet["result"], quiet["sent"]) == (True, [], [])
    assert (busy["news"]["new"], busy["news"]["changed"], busy["tokens"]) == (1, 1, 0)
    assert "1.75" in Path(busy["result"][0]).read_text()
    assert (refused["status"], refused["exitCode"]) == ("refused", 1)
    lines = orkeon("history", "moved").stdout.splitlines()
    assert "nothing new" in lines[2] and "1 new, 1 changed" in lines[3] and "--mount" in lines[4]
    assert tree("moved") == before
    assert orkeon("history", "in").returncode == 1


@pytest.mark.parametrize(
    ("schedule", "now", "due"),
    [
        ("daily@07:30", "03-07 07:45", None),
        ("daily@07:30", "03-07 09:00", "03-07 07:30"),
        ("weekdays@07:30", "03-08 23:00", None),
        ("weekdays@07:30", "03-09 09:00", "03-09 07:30"),
        ("weekly@thu@07:30", "03-11 09:00", None),
        ("hourly", "03-06 09:10", "03-06 08:00"),
    ],
)
def test_a_run_is_overdue_an_hour_after_its_time(orkeon, schedule, now, due):
    Path("team.ork").write_text(PRICES)
    orkeon("compile", "team.ork", "--out", "team", "--schedule", schedule)
    friday = [PastRun(datetime(2026, 3, 6, 7, 30, 2).astimezone(), "ok", 0)]
    missed = missed_run(
        Path("team"), team_record(Path("team")), friday, datetime.fromisoformat(f"2026-{now}")
    )
    assert (missed and f"{missed:%m-%d %H:%M}") == due


def test_a_run_that_was_killed_is_listed_as_interrupted(orkeon):
    team = compile_team(orkeon, PRICES)
    stalled = (
        "from orkeon.runtime.service import running; from orkeon.cli.main import main; "
        "running.load = lambda _: (print(flush=True), input()); main()"
    )
    command = [sys.executable, "-c", stalled, "run", team]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        assert past_runs(team) == []
        process.kill()
    assert [run.status for run in past_runs(team)] == ["interrupted"]
    orkeon("run", team)
    assert [run.status for run in past_runs(team)] == ["interrupted", "refused"]


def test_a_team_keeps_the_log_of_its_last_run(orkeon):
    team = compile_team(orkeon, PRICES)
    Path("in/prices.csv").write_text("sku,price\nA,1.50\n")
    done = orkeon("run", team, *MOUNTS)
    log = log_from_json(json.loads((team / ".orkeon/last-log.json").read_bytes()))
    assert log.output in done.stdout and log.steps[0].output.rows[0][:2] == ("new", "A")
