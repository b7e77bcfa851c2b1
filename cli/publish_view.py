"""What `compile` and `forge promote` say about the user's own files."""

import sys

from orkeon.cli.safe_text import inert
from orkeon.compiler.backends.placement import Placement
from orkeon.compiler.backends.schedule_files import switch_command
from orkeon.driver.publish import Published


def published_lines(published: Published) -> list[str]:
    lines = [f"kept your {name}; the new launcher is {beside}" for name, beside in published.kept.items()]
    lines += [f"saved your {path} as {backup}" for path, backup in published.backups.items()]
    return [inert(line) for line in lines]


def schedule_lines(placement: Placement) -> list[str]:
    return [
        "To install the schedule, run:",
        f"  {switch_command(placement, '--on', sys.platform)}",
        "To remove it, run:",
        f"  {switch_command(placement, '--off', sys.platform)}",
    ]
