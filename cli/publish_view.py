"""What `compile` and `forge promote` say about the user's own files."""

import sys

from orkeon.cli.system_texts import said
from orkeon.compiler.backends.placement import Placement
from orkeon.compiler.backends.schedule_files import switch_command
from orkeon.driver.publish import Published


def published_lines(published: Published) -> list[str]:
    kept = (said("dialogue.kept", name=name, beside=beside) for name, beside in published.kept.items())
    saved = (said("dialogue.saved", path=path, backup=backup) for path, backup in published.backups.items())
    return [*kept, *saved]


def schedule_lines(placement: Placement) -> list[str]:
    return [
        said("dialogue.to_install"),
        f"  {switch_command(placement, '--on', sys.platform)}",
        said("dialogue.to_remove"),
        f"  {switch_command(placement, '--off', sys.platform)}",
    ]
