"""What `compile` and `forge promote` say about the user's own files."""

from orkeon.cli.text import inert
from orkeon.driver.publish import Published


def published_lines(published: Published) -> list[str]:
    lines = [f"kept your {name}; the new launcher is {beside}" for name, beside in published.kept.items()]
    lines += [f"saved your {path} as {backup}" for path, backup in published.backups.items()]
    return [inert(line) for line in lines]
