"""schedule/, read by systemd, cron, and parsers of XML and property lists."""

import os
import plistlib
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from orkeon.driver.scheduling import installed_jobs
from support.crews import PRICES
from support.needs import program
from support.schedulers import OWN_LINE, stand_in
from support.teams import HOSTILE, write_source

FOLDER = 'Mes équipes 100% %h $HOME `x` "a" l\'été & ^! \\\\% #'


def scheduled(orkeon, when, folder="team"):
    done = orkeon(
        "compile",
        write_source("team.json", " ".join(HOSTILE[2:]) + "\\"),
        "--out",
        folder,
        "--schedule",
        when,
    )
    assert done.returncode == 0, done.stderr
    return Path(folder).absolute() / "schedule"


@pytest.mark.parametrize(
    ("when", "cron", "next_runs"),
    [
        ("hourly", "0 * * * *", ["Fri 2026-03-06 13:00", "Fri 2026-03-06 14:00"]),
        ("daily@07:30", "30 7 * * *", ["Sat 2026-03-07 07:30", "Sun 2026-03-08 07:30"]),
        ("weekdays@18:05", "5 18 * * 1-5", ["Fri 2026-03-06 18:05", "Mon 2026-03-09 18:05"]),
        ("weekly@SUN@00:00", "0 0 * * 0", ["Sun 2026-03-08 00:00", "Sun 2026-03-15 00:00"]),
    ],
)
def test_the_schedulers_accept_each_schedule(orkeon, when, cron, next_runs):
    folder = scheduled(orkeon, when, FOLDER)
    timer, analyze = folder / "orkeon-offers.timer", program("systemd-analyze")

    # systemd-analyze reads a colon or a backslash in its argument as part of a unit's name.
    units = [Path(name) for name in ("orkeon-offers.service", "orkeon-offers.timer")]
    for unit in units:
        unit.write_bytes((folder / unit).read_bytes())
    verify = [analyze, "verify", "--man=no", "--recursive-errors=no", *(unit.absolute() for unit in units)]
    verified = subprocess.run(verify, capture_output=True, text=True)
    assert (verified.returncode, verified.stderr) == (0, "")

    calendar = re.search("OnCalendar=(.*)", timer.read_text("utf-8"))[1]
    command = [analyze, "calendar", "--iterations=2", "--base-time=2026-03-06 12:30:00", calendar]
    runs = subprocess.check_output(command, env=os.environ | {"TZ": "UTC"}, text=True)
    assert re.findall(r"\w{3} 2026-\S+ \d\d:\d\d", runs) == next_runs

    Path("cron.txt").write_bytes((folder / "cron.txt").read_bytes())
    subprocess.run([program("crontab"), "-n", "cron.txt"], check=True, capture_output=True)
    assert Path("cron.txt").read_text("utf-8").startswith(f"{cron} ")

    task = ElementTree.parse(folder / "windows-task.xml")
    assert task.findtext(".//{*}WorkingDirectory") == str(folder.parent)


@pytest.mark.parametrize(
    ("when", "times"),
    [
        ("hourly", [{"Minute": 0}]),
        ("daily@00:30", [{"Hour": 0, "Minute": 30}]),
        ("weekdays@18:05", [{"Hour": 18, "Minute": 5, "Weekday": day} for day in range(1, 6)]),
        ("weekly@sun@07:00", [{"Hour": 7, "Minute": 0, "Weekday": 0}]),
    ],
)
def test_the_launchd_agent_has_the_times(orkeon, when, times):
    agent = plistlib.loads((scheduled(orkeon, when) / "orkeon-offers.plist").read_bytes())
    assert (agent["Label"], agent["StartCalendarInterval"]) == ("orkeon-offers", times)


def cron_command(home):
    command = (home / "crontab").read_text("utf-8").splitlines()[1].split(" ", 5)[5]
    # crontab(5): a bare % ends the command, and \% stands for %.
    assert not re.search(r"(?<!\\)%|\\\\", command)
    return ["/bin/sh", "-c", command.replace("\\%", "%")]


def systemd_command(home):
    """As systemd itself parsed it. It turns $$ into $ only when it starts the command."""
    command = [program("systemd-analyze"), "verify", "--man=no", *home.glob(".config/systemd/user/*.service")]
    dump = subprocess.run(command, env={"SYSTEMD_LOG_LEVEL": "debug"}, capture_output=True, text=True).stdout
    line = re.search("Command Line: (.*)", dump)[1]
    words = subprocess.check_output([program("dash"), "-c", f"printf '%s\\n' {line}"], text=True)
    return words.replace("$$", "$").splitlines()


def launchd_command(home):
    return plistlib.loads(next(home.glob("Library/LaunchAgents/*")).read_bytes())["ProgramArguments"]


@pytest.mark.parametrize(
    ("scheduler", "command_of"),
    [("systemd", systemd_command), ("cron", cron_command), ("launchd", launchd_command)],
)
def test_a_moved_team_is_turned_on_run_from_a_bare_environment_and_turned_off(
    orkeon, tmp_path, monkeypatch, scheduler, command_of
):
    home = stand_in(scheduler, tmp_path, monkeypatch)
    Path("team.ork").write_text(PRICES)
    assert orkeon("compile", "team.ork", "--out", "old", "--schedule", "hourly").returncode == 0
    assert "is off" in orkeon("schedule", "old").stdout
    assert "is on" in orkeon("schedule", "old", "--on").stdout
    team = Path("old").rename(tmp_path / FOLDER)
    (team / "input/prices.csv").write_text("sku,price\nA,1.75\n")
    assert "former folder" in orkeon("schedule", team).stdout
    assert "is on" in orkeon("schedule", team, "--on").stdout

    bare = {"HOME": str(home), "PATH": "/usr/bin:/bin", "PYTHONPATH": os.environ.get("PYTHONPATH", "")}
    done = subprocess.run(command_of(home), cwd="/", env=bare, stdin=subprocess.DEVNULL, capture_output=True)
    assert done.returncode == 0, done.stderr
    assert "1.75" in (team / "output/result.md").read_text("utf-8")
    shutil.rmtree(team)
    assert "is off" in orkeon("schedule", team, "--off").stdout
    assert not list(home.rglob("orkeon-*"))
    assert (home / "crontab").read_text() == OWN_LINE


@pytest.mark.parametrize("scheduler", ["systemd", "cron", "launchd", "windows"])
def test_a_schedule_follows_its_team_and_leaves_a_copy_alone(orkeon, tmp_path, monkeypatch, scheduler):
    stand_in(scheduler, tmp_path, monkeypatch)
    shutil.copytree(scheduled(orkeon, "hourly").parent, "copy")
    assert orkeon("forge", "place", "team", "--schedule", "daily@07:00").returncode == 0
    assert installed_jobs() == []

    for team in ("team", "copy"):
        assert "is on" in orkeon("schedule", team, "--on").stdout
    before = {job.folder: job.times for job in installed_jobs()}
    assert orkeon("forge", "place", "team", "--to", FOLDER, "--schedule", "weekdays@06:15").returncode == 0
    after = {job.folder: job.times for job in installed_jobs()}
    assert after.pop(str(tmp_path / "copy")) == before[str(tmp_path / "copy")]
    assert list(after) == [str(tmp_path / FOLDER)] and "15" in after[str(tmp_path / FOLDER)]

    assert orkeon("forge", "place", FOLDER, "--schedule", "none").returncode == 0
    assert [job.folder for job in installed_jobs()] == [str(tmp_path / "copy")]


def test_a_crontab_that_cannot_be_read_is_not_replaced(orkeon, tmp_path, monkeypatch):
    home = stand_in("cron", tmp_path, monkeypatch)
    scheduled(orkeon, "hourly")
    (home / "denied").touch()
    done = orkeon("schedule", "team", "--on")
    assert done.returncode == 2 and "not allowed" in done.stderr
    assert (home / "crontab").read_text() == OWN_LINE


def test_an_edited_schedule_stays_until_the_team_moves_and_is_then_kept(orkeon):
    unit = scheduled(orkeon, "hourly") / "orkeon-offers.service"
    edited = unit.read_text("utf-8") + "Nice=5\n"
    unit.write_text(edited, "utf-8")
    assert "To remove it" in orkeon("schedule", "team").stdout
    assert unit.read_text("utf-8") == edited
    moved = Path("team").rename("moved")
    assert "backups/1" in orkeon("schedule", moved).stderr
    assert [file.read_text("utf-8") for file in moved.glob("backups/1/schedule/*")] == [edited]
    task = ElementTree.parse(moved / "schedule/windows-task.xml")
    assert task.findtext(".//{*}WorkingDirectory") == str(moved.absolute())


@pytest.mark.parametrize("when", ["daily", "daily@24:00", "daily@07:60", "weekly@07:30", "weekly@xyz@07:30"])
def test_a_bad_schedule_is_refused_with_the_forms(orkeon, when):
    done = orkeon("compile", write_source("team.json"), "--out", "team", "--schedule", when)
    assert done.returncode == 1
    assert "weekly@DAY@HH:mm" in done.stderr
    assert not Path("team").exists()


@pytest.mark.parametrize(
    ("folder", "reason"), [("a\nb", "line break"), ("/".join(["x" * 200] * 5), "998 bytes")]
)
def test_a_folder_that_a_scheduler_cannot_name_is_refused(orkeon, folder, reason):
    done = orkeon("compile", write_source("team.json"), "--out", folder, "--schedule", "hourly")
    assert done.returncode == 1
    assert reason in done.stderr
    assert os.listdir() == ["team.json"]  # noqa: PTH208
