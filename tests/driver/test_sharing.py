import zipfile
from pathlib import Path

from support.crews import MOUNTS, PRICES, compile_team

BRIEF = 'brief "Watch prices" { left_out "/workspace/Secret.xlsx" must A1 "Under 900 words" }'


def test_a_shared_team_runs_and_holds_nothing_of_its_owners(orkeon, tmp_path):
    compile_team(orkeon, BRIEF + PRICES)
    for name in ("in/prices.csv", "team/input/prices.csv", "team/cases/a/input/prices.csv", "team/notes.txt"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text("sku,price\nSecret,1.50\n")
    assert orkeon("run", "team", *MOUNTS).returncode == 0
    assert orkeon("share", "team").returncode == 0
    assert "already exists" in orkeon("share", "team").stderr

    with zipfile.ZipFile("team.zip") as archive:
        content = b"".join(map(archive.read, archive.namelist()))
        assert archive.getinfo("team/run.sh").external_attr >> 16 & 0o100
        archive.extractall("theirs")
    assert b"Secret" not in content and bytes(tmp_path) not in content
    assert "starting point" in orkeon("run", "theirs/team", *MOUNTS).stdout
