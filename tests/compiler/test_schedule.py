"""schedule/, read by systemd, cron and an XML parser."""

import os
import re
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from support.needs import program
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


def test_the_cron_line_reaches_the_launcher(orkeon):
    folder = scheduled(orkeon, "hourly", FOLDER)
    (folder.parent / "run.sh").write_text("echo reached")
    command = (folder / "cron.txt").read_text("utf-8").split(" ", 5)[5]
    # crontab(5): a bare % ends the command, and \% stands for %.
    assert not re.search(r"(?<!\\)%|\\\\", command)
    assert subprocess.check_output([program("dash"), "-c", command.replace("\\%", "%")]) == b"reached\n"


def test_systemd_reads_the_launchers_path_unchanged(orkeon):
    folder = scheduled(orkeon, "hourly", FOLDER.replace("$HOME ", ""))
    unit = Path("orkeon-offers.service").absolute()
    unit.write_bytes((folder / unit.name).read_bytes())
    command = [program("systemd-analyze"), "verify", "--man=no", unit]
    dump = subprocess.run(command, env={"SYSTEMD_LOG_LEVEL": "debug"}, capture_output=True, text=True).stdout
    line = re.search("Command Line: /bin/sh (.*)", dump)[1]
    assert subprocess.check_output([program("dash"), "-c", f"printf %s {line}"], text=True) == str(
        folder.parent / "run.sh"
    )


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
