"""Plain output: the event stream as JSON lines, and rows in columns."""

import json
import sys
from collections.abc import Sequence

from orkeon.cli.safe_text import inert
from orkeon.runtime.events import Event


def print_jsonl(event: Event) -> None:
    # ASCII only: no text can then act on a terminal or split a line, whatever reads it.
    sys.stdout.write(json.dumps(event, separators=(",", ":")) + "\n")
    sys.stdout.flush()


def columns(rows: Sequence[Sequence[str]]) -> list[str]:
    cells = [[inert(" ".join(cell.split())) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]
