"""The user's answers, typed at a terminal or piped in."""

import sys
from collections.abc import Iterable
from contextlib import suppress

import click

from orkeon.cli.forge_view import ForgeView
from orkeon.forge.known_words import means
from orkeon.forge.stages.interview.commands import parse_change
from orkeon.forge.user import DECISIONS, Decision, Edit, Reply


class Terminal:
    def __init__(self, view: ForgeView, plan_on_stdin: bool) -> None:
        self._view = view
        self._plan_on_stdin = plan_on_stdin
        self._typing = sys.stdin.isatty()
        if self._typing:
            with suppress(ImportError):
                import readline  # noqa: F401 (gives `input` its line editing)

    def reply(self, topic: str) -> Reply:
        return Reply(self._line())

    def _line(self) -> str:
        return input("> " if self._typing else "")

    def decide(self, options: Iterable[str], revision: str) -> Decision:
        offered = list(options)
        while (decision := self._decision(self._line().strip(), offered)) is None:
            self._view.ask("ask_decision")
        if decision.value == "refine" and not decision.remark and self._typing:
            self._view.ask("ask_remark")
            return Decision("refine", self._line().strip())
        return decision

    def _decision(self, typed: str, offered: list[str]) -> Decision | None:
        word, _, rest = typed.partition(" ")
        if "confirm" in offered and means(typed, "yes"):
            return Decision("confirm")
        if "confirm" in offered and means(word, "no"):
            return Decision("refine", rest.strip())
        if "restore" in offered and means(word, "restore") and rest.strip().isdecimal():
            return Decision("restore", run=int(rest[:9]))
        if change := parse_change(typed, self._view.criteria):
            return Decision("change", changes=(change,))
        return next((Decision(value, rest.strip()) for value in DECISIONS if means(word, value)), None)

    def edit(self, draft: str) -> Edit:
        self._view.pause()
        if self._plan_on_stdin and not self._typing and (piped := sys.stdin.read()).strip():
            return Edit(piped)
        return Edit(click.edit(draft, extension=".ork", require_save=False) or "")

    def edits_again(self) -> bool:
        if not self._typing:
            return False
        self._view.ask("ask_edit_again")
        return means(self._line(), "yes")
