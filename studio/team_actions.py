"""What the page may ask of a team, and the command that each request becomes."""

from pathlib import Path
from typing import Any

from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.frozen import frozen
from orkeon.grammar.steps import connections_named
from orkeon.grammar.texts import Wording
from orkeon.runtime.settings_layers import load_settings
from orkeon.studio.children import EVENTS, Children
from orkeon.studio.folders import located
from orkeon.studio.known_teams import remember
from orkeon.studio.teams import open_team


@frozen
class TeamActions:
    """Each public method is one request; its parameters are the fields of the request's body."""

    _children: Children

    def open(self, folder: str) -> None:
        remember(open_team(located(folder)).folder)

    def reopen(self, folder: str) -> str:
        arguments = ["forge", "reopen", EVENTS, str(located(folder))]
        slug, child = self._children.start_session("reopen", arguments)
        child.wait()
        return slug

    def run(
        self, folder: str, variables: dict[str, Any], removals: bool = False, allow: bool = False
    ) -> None:
        """Never the team's launcher, which is a program that anyone may have written."""
        team, known = open_team(located(folder)), load_settings().destinations
        options = [f"--var={name}={value}" for name, value in variables.items()]
        options += [f"--send={name}" for name in team.record.send if name in known]
        if removals:
            options.append("--accept-removals")
        if allow:
            options += [f"--allow-source={name}" for name in connections_named(team.crew)]
        for mount in team.mounts():
            if mount.folder.is_relative_to(team.folder):
                mount.folder.mkdir(parents=True, exist_ok=True)
            options.append(f"--mount={mount.folder}:{mount.root}:{'rw' if mount.writable else 'ro'}")
        arguments = ["run", EVENTS, "--sample", *options, str(team.folder)]
        self._children.start(team.folder, "run", arguments).say_no_more()

    def halt(self, folder: str) -> None:
        self._children.stop(open_team(located(folder)).folder)

    def place(self, folder: str, to: str, read: str, schedule: str, send: list[Any], on: bool) -> str:
        """Change where a team lives, what it reads, when it runs and who is told. Gives its folder."""
        team, home = open_team(located(folder)).folder, located(to, load_settings().teams)
        options = [f"--to={home}", *timing_options(schedule, send)]
        if read:
            options.append(f"--read={located(read)}")
        self._children.finish(home, "place", ["forge", "place", EVENTS, *options, str(team)])
        remember(home)
        if on:
            switch_schedule(self._children, home, on=True)
        return str(home)

    def schedule(self, folder: str, on: bool, trusted: bool = False) -> None:
        team = open_team(located(folder)).folder
        if on:
            # Its launchers and its schedule's files may have been written on another computer.
            self._children.finish(team, "place", ["forge", "place", EVENTS, str(team)])
        switch_schedule(self._children, team, on=on, trusted=trusted)


def switch_schedule(children: Children, team: Path, *, on: bool, trusted: bool = False) -> None:
    if on and not trusted and open_team(team).has_foreign_launcher():
        raise OrkeonError("STUDIO-LAUNCHER-EDITED", Wording("setup.launcher_edited"))
    arguments = ["schedule", EVENTS, "--quiet", "--on" if on else "--off", str(team)]
    children.finish(("schedule", team), "schedule", arguments)


def timing_options(schedule: str, send: list[Any]) -> list[str]:
    """The page shows both, so what is empty there is removed."""
    return [f"--schedule={schedule or 'none'}", *(f"--send={name}" for name in send or ["none"])]
