"""Peak memory of `orkeon run --each` as the rows grow, against an instant model on loopback.

python bench/many_rows.py [ROWS...]        (Linux or macOS; 1,000 and 10,000 by default)
"""

import csv
import os
import re
import subprocess
import sys
import time
from collections import deque
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.model_server import ModelServer, prompt_of

TEAM = """
brief "Label each order" { input order "The order"  must A1 "The output is valid JSON" }
crew labels "Label each order" {
  agent clerk { role "Clerk" goal "Be exact" }
  task label by clerk { description "Label {order}." expect "JSON" deliver "/output/label.json" }
}
"""


def measure(rows: int, url: str) -> str:
    orders = [f"order-{number}" for number in range(rows)]
    with TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "team.ork").write_text(TEAM)
        (folder / "rows.csv").write_text("order,town\n" + "".join(f"{order},Lyon\n" for order in orders))
        command = [sys.executable, "-m", "orkeon", "run", "team.ork", "--each", "rows.csv"]
        command += [
            "--mount",
            "out:/output:rw",
            "--provider",
            "custom",
            "--base-url",
            url,
            "--model",
            "instant",
        ]
        started = time.monotonic()
        process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.monotonic() - started
        with (folder / "out/results.csv").open(encoding="utf-8-sig", newline="") as results:
            gathered = [row["order"] for row in csv.DictReader(results)]
        if status or gathered != orders or len(list(folder.glob("out/*/label.json"))) != rows:
            sys.exit(f"{rows} rows: some failed, were lost or were doubled")
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return (
        f"{rows:>6} rows  {peak:5.1f} MiB  {seconds:5.1f} s  {usage.ru_utime + usage.ru_stime:5.1f} s of CPU"
    )


def main() -> None:
    server = ModelServer()
    # A child's peak starts from its parent's size, so the server must not keep the requests.
    server.requests = server.headers = deque(maxlen=1)
    server.answer = lambda request: {"order": re.findall(r"order-\d+", prompt_of(request))[0]}
    for rows in map(int, sys.argv[1:] or (1000, 10_000)):
        print(measure(rows, server.url), flush=True)


if __name__ == "__main__":
    main()
