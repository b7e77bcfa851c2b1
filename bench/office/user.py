"""The commands that a user types, in a folder of their own that keeps all that was printed."""

import json
import os
import shutil
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path

from office.job import TODAY


class User:
    def __init__(self, folder: Path, flags: tuple[str, ...]) -> None:
        self.folder, self.flags = folder, flags
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)

    def type(self, *words: str, stdin: str = "") -> subprocess.CompletedProcess[str]:
        environment = os.environ | {"ORKEON_TODAY": TODAY.isoformat()}
        done = subprocess.run(
            words, cwd=self.folder, input=stdin, text=True, capture_output=True, env=environment
        )
        with (self.folder / "printed.txt").open("a", encoding="utf-8") as printed:
            printed.write(done.stdout + done.stderr)
        return done

    @property
    def session(self) -> Path:
        return next((self.folder / ".orkeon/forge").glob("[!.]*"), self.folder)

    def forge(self, need: str, changes: Sequence[str] = ()) -> tuple[bool, float]:
        """Whether it conformed, and the seconds that it took. One that did not is accepted on sight."""
        started = time.monotonic()
        # A team that is to be changed stops before its trial, or it would be accepted as it is.
        flags = (*self.flags, "--dry") if changes else self.flags
        conforms = self.type("orkeon", "forge", need, "--read", "in", "--auto", *flags).returncode == 0
        seconds, verdict = time.monotonic() - started, self.session / "verdict.json"
        if changes or (not conforms and verdict.exists()):
            decisions = [*({"value": "refine", "remark": change} for change in changes), {"value": "accept"}]
            lines = "".join(json.dumps({"kind": "decision.made", **one}) + "\n" for one in decisions)
            self.type(
                "orkeon", "forge", "resume", self.session.name, "--events", "jsonl", *self.flags, stdin=lines
            )
            conforms = verdict.exists() and json.loads(verdict.read_bytes())["passing"]
        return conforms, seconds

    def promote(self) -> bool:
        return self.type("orkeon", "forge", "promote", self.session.name, "--to", "team").returncode == 0

    def run(self, *flags: str) -> None:
        self.type("sh", "team/run.sh", *flags)
