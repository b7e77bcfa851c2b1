"""Time and peak memory of whole processes, on Linux or macOS."""

import os
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

STOPWATCH = Path(__file__).with_name("stopwatch.py")


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    mebibytes: float

    def __str__(self) -> str:
        return f"{self.seconds * 1000:,.0f} ms, {self.mebibytes:.0f} MiB"


def measure(command: Sequence[str | Path], folder: Path, variables: Mapping[str, str] | None = None) -> Cost:
    """Runs with `folder` as its home, so none of the user's settings, keys or PYTHON* variables count."""
    done = subprocess.run(
        [sys.executable, "-I", "-S", STOPWATCH, *command],
        cwd=folder,
        env={"PATH": os.defpath, "HOME": str(folder), "LANG": "C.UTF-8", **(variables or {})},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    status, _, figures = done.stdout.partition(" ")
    if status != "0":
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr[-2000:]}")
    return Cost(*map(float, figures.split()))


def in_turn(runs: Sequence[Callable[[], Cost]], rounds: int) -> list[Cost]:
    """Each one's medians, after a round of warm-up. Taking turns spreads a change of load over all."""
    costs = [[run() for run in runs] for _ in range(rounds + 1)][1:]
    return [Cost(*map(median, zip(*own, strict=True))) for own in zip(*costs, strict=True)]
