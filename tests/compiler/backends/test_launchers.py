"""The launchers, run by dash and by Wine's cmd."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from orkeon.driver.publish import orkeon_path
from support.model_server import prompt_of
from support.needs import program
from support.teams import HOSTILE, write_source

# Stands for orkeon on PATH, and tells what it was given.
RECORDER = f"""#!{sys.executable} -S
import json, os, sys
with open(os.environ["SEEN"] + ".part", "w") as stream:
    json.dump([os.getcwd(), *sys.argv[1:]], stream)
os.rename(os.environ["SEEN"] + ".part", os.environ["SEEN"])
sys.exit(3)
"""


def recorder(folder, name):
    folder.mkdir()
    (folder / name).write_text(RECORDER)
    (folder / name).chmod(0o755)
    return folder


def compiled(orkeon, folder, values, **sample):
    variables = {f"v{number}": value for number, value in enumerate(values)}
    write_source("team.json", sample={"variables": variables, **sample})
    assert orkeon("compile", "team.json", "--out", folder).returncode == 0
    return [word for name, value in variables.items() for word in ("--var", f"{name}={value}")]


def test_run_sh_hands_over_every_value_unchanged_and_returns_the_status(orkeon, tmp_path):
    team = tmp_path / " ".join(HOSTILE[:5])
    variables = compiled(orkeon, team, [*HOSTILE, "two\nlines\r\n", "~/x", ""], initialContext="-x\n")
    (tmp_path / "link.sh").symlink_to(team / "run.sh")
    (team / "output").rmdir()
    env = {"PATH": f"{recorder(tmp_path / 'bin', 'orkeon')}:/usr/bin:/bin", "SEEN": tmp_path / "seen"}

    done = subprocess.run([program("dash"), tmp_path / "link.sh", "--var", "a b"], cwd="/", env=env)

    assert done.returncode == 3
    assert json.loads((tmp_path / "seen").read_text()) == [
        *(str(team), "run", str(team)),
        *("--mount", f"{team}/input:/workspace:ro", "--mount", f"{team}/output:/output:rw"),
        *(*variables, "--initial-context", "-x\n", "--var", "a b"),
    ]
    assert (team / "output").is_dir()
    checked = subprocess.run([program("shellcheck"), team / "run.sh"], capture_output=True, text=True)
    assert (checked.returncode, checked.stdout) == (0, "")


def test_run_sh_works_in_a_schedulers_environment(orkeon, model, tmp_path):
    team = tmp_path / "Mes équipes 100%" / "offers"
    compiled(orkeon, team, ["first", "an argument cannot hold \0, so this comes from forge.json"])
    (team / "input" / "offers.txt").write_text("Bolts at 3 euros")
    model.replies = ["Bolts cost 3 euros."]
    env = {name: value for name, value in os.environ.items() if name.startswith(("ORKEON_", "XDG_"))}

    command = [program("dash"), team / "run.sh", "--var", "v0=later"]
    done = subprocess.run(command, cwd="/", env=env | {"PATH": "/usr/bin:/bin"}, capture_output=True)

    assert done.returncode == 0, done.stderr
    assert (team / "output" / "digest.md").read_text().strip() == "Bolts cost 3 euros."
    prompt = prompt_of(model.requests[0])
    assert "later" in prompt
    assert "comes from forge.json" in prompt


def test_run_sh_says_when_orkeon_is_gone(orkeon, tmp_path):
    compiled(orkeon, "team", [])
    launcher = Path("team/run.sh")
    launcher.write_text(launcher.read_text().replace(orkeon_path(), "/nowhere/orkeon"))
    done = subprocess.run([launcher], env={"PATH": "/usr/bin:/bin"}, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr == "error: orkeon is neither on PATH nor at /nowhere/orkeon; install orkeon-forge\n"


@pytest.fixture
def wine(tmp_path):
    """Wine ignores chcp when it reads a batch file, so it gets a locale whose code page is UTF-8."""
    (tmp_path / "hi_IN.UTF-8").symlink_to("/usr/lib/locale/C.utf8")
    env = os.environ | {
        "WINEPREFIX": str(tmp_path / "wine"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml=",
        "LOCPATH": str(tmp_path),
        "LC_ALL": "hi_IN.UTF-8",
        "SEEN": str(tmp_path / "seen"),
    }
    wine, server = program("wine"), program("wineserver")

    def cmd(*words, path=""):
        command = [wine, "cmd", "/c", *words]
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        return subprocess.run(command, env=env | {"WINEPATH": f"Z:{path}"}, timeout=240, **quiet).returncode

    yield cmd
    subprocess.run([server, "--kill"], env=env)
    shutil.rmtree(tmp_path / "wine", ignore_errors=True)


def test_run_cmd_hands_over_every_value_unchanged_and_returns_the_status(orkeon, tmp_path, wine):
    team = tmp_path / "Mes équipes 100% & co!"
    variables = compiled(orkeon, team, HOSTILE, initialContext="two\nlines")
    Path("go.cmd").write_text('"Mes équipes 100%% & co!\\run.cmd" --var "x=a & b!"\r\n', "utf-8")

    wine("go.cmd", path=recorder(tmp_path / "bin", "orkeon.exe"))

    # Wine does not wait for a program that is not a Windows one.
    deadline = time.monotonic() + 20
    while not (tmp_path / "seen").exists() and time.monotonic() < deadline:
        time.sleep(0.02)
    assert json.loads((tmp_path / "seen").read_text()) == [
        *(str(team), "run", ".", "--mount", ".\\input:/workspace:ro", "--mount", ".\\output:/output:rw"),
        *("--sample", *variables, "--var", "x=a & b!"),
    ]
    (tmp_path / "bin" / "orkeon.exe").unlink()
    launcher = team / "run.cmd"
    launcher.write_bytes(launcher.read_bytes().replace(orkeon_path().replace("/", "\\").encode(), b"gone"))
    assert wine("go.cmd", path=tmp_path / "bin") == 1
    (tmp_path / "bin" / "orkeon.cmd").write_text("exit /b 3\r\n")
    assert wine("go.cmd", path=tmp_path / "bin") == 3
