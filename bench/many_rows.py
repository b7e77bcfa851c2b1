"""Peak memory of `orkeon run --each` as the rows grow, against an instant model on loopback.

python bench/many_rows.py [ROWS...]        (Linux or macOS; 1,000 and 10,000 by default)
"""

import csv
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from instant_model import InstantModel
from processes import Cost, measure

TEAM = """
brief "Label each order" { input order "The order"  must A1 "The output is valid JSON" }
crew labels "Label each order" {
  agent clerk { role "Clerk" goal "Be exact" }
  task label by clerk { description "Label {order}." expect "JSON" deliver "/output/label.json" }
}
"""


def run_batch(rows: int, model: InstantModel) -> Cost:
    orders = [f"order-{number}" for number in range(rows)]
    with TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "team.ork").write_text(TEAM)
        (folder / "rows.csv").write_text("order,town\n" + "".join(f"{order},Lyon\n" for order in orders))
        command = [sys.executable, "-m", "orkeon", "run", "team.ork", "--each", "rows.csv"]
        cost = measure([*command, "--mount", "out:/output:rw", *model.flags], folder)
        with (folder / "out/results.csv").open(encoding="utf-8-sig", newline="") as results:
            gathered = [row["order"] for row in csv.DictReader(results)]
        if gathered != orders or len(list(folder.glob("out/*/label.json"))) != rows:
            sys.exit(f"{rows} rows: some were lost or doubled")
    return cost


def main() -> None:
    model = InstantModel(lambda prompt: {"order": re.findall(r"order-\d+", prompt)[0]})
    for rows in map(int, sys.argv[1:] or (1000, 10_000)):
        seconds, cpu_seconds, peak = run_batch(rows, model)
        print(f"{rows:>6} rows  {peak:5.1f} MiB  {seconds:5.1f} s  {cpu_seconds:5.1f} s of CPU", flush=True)


if __name__ == "__main__":
    main()
