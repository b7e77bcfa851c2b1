"""Forge, promote and run a team with the given `orkeon` program, against a loopback model."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from support.forge_model import GOOD, NEED, OFFERS, SLUG, play
from support.model_server import ModelServer

orkeon, server = sys.argv[1], ModelServer()
play(server)
with tempfile.TemporaryDirectory() as scratch:
    Path(scratch, "offers.csv").write_text(OFFERS)
    environment = {
        "PATH": os.defpath,
        "XDG_CONFIG_HOME": f"{scratch}/.config",
        "XDG_STATE_HOME": f"{scratch}/.state",
    }
    for command in (
        [
            orkeon,
            "init",
            "--provider",
            "custom",
            "--base-url",
            server.url,
            "--model",
            "scripted",
            "--no-probe",
        ],
        [orkeon, "forge", NEED, "--auto"],
        [orkeon, "forge", "promote", SLUG, "--to", "team"],
        [orkeon, "check", "team"],
        [orkeon, "schema", "events"],
        ["team/run.sh"],
    ):
        subprocess.run(command, cwd=scratch, env=environment, check=True, stdout=subprocess.DEVNULL)
    assert Path(scratch, "team/output/result.md").read_text().strip() == GOOD
print("the installed package forged, promoted and ran a team")
