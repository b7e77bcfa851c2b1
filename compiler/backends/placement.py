"""Everything about a team folder that does not come from its program."""

import re
from typing import Any

from orkeon.compiler.team_record import TeamRecord
from orkeon.grammar.frozen import frozen
from orkeon.grammar.ir import CrewFormat
from orkeon.grammar.paths import WORKSPACE
from orkeon.grammar.words import folded

# The first line of a team's own .gitignore.
IGNORE_HEADER = b"# What running and updating this team leaves behind."


@frozen
class Placement:
    slug: str
    title: str
    format: CrewFormat
    # Absolute paths of the team folder and of the `orkeon` program.
    folder: str
    orkeon: str
    date: str = ""
    id: str = ""
    # The absolute folder mounted as /workspace; empty for the team's own input/.
    workspace: str = ""
    schedule: str = ""
    # The names of the destinations that the launchers send to.
    send: tuple[str, ...] = ()
    # The content of verdict.json.
    verdict: dict[str, Any] | None = None
    accepted_on_sight: bool = False
    # The absolute path of a settings file other than the default one.
    settings: str = ""
    # The record that this one replaces, whose unknown keys are kept.
    earlier: TeamRecord | None = None


def folder_of(root: str) -> str:
    """The folder of a team that stands for a virtual root."""
    return "input" if root == WORKSPACE else root.removeprefix("/")


def slugify(text: str) -> str:
    """At most 40 lower-case ASCII letters, digits and dashes; empty if the text has none."""
    return re.sub("[^a-z0-9]+", "-", folded(text)).strip("-")[:40].rstrip("-")
