"""The event stream as JSON lines."""

import json
import sys

from orkeon.runtime.events import Event


def print_jsonl(event: Event) -> None:
    # ASCII only: no text can then act on a terminal or split a line, whatever reads it.
    sys.stdout.write(json.dumps(event, separators=(",", ":")) + "\n")
    sys.stdout.flush()
