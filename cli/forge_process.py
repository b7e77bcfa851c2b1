"""One forge process: its view, its user, and the `session.finished` that always ends it."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from orkeon.cli.forge_view import ForgeView
from orkeon.cli.plain_output import print_jsonl
from orkeon.grammar.errors import Exit, OrkeonError, system_fault
from orkeon.grammar.texts import Wording
from orkeon.runtime.events import EventStream

if TYPE_CHECKING:
    from orkeon.forge.stage_context import Models
    from orkeon.forge.user import User
    from orkeon.runtime.settings import Settings

_FINISHES = {"FORGE-BUDGET-EXHAUSTED": "abandoned", "FORGE-UNVERIFIED": "paused"}
_FATAL = ("FORGE-SESSION-CORRUPT", "FORGE-FORMAT-NEWER", "FORGE-ENGINE-CRASHED")


class Process:
    def __init__(self, *, events: bool) -> None:
        self._view = None if events else ForgeView()
        self.emit = EventStream(self._view.show if self._view else print_jsonl)

    def models(self, settings: Callable[[], "Settings"]) -> "Models":
        from orkeon.forge.stage_context import Models

        return Models(settings, self.emit)

    def user(self, *, plan_on_stdin: bool = False) -> "User":
        from orkeon.cli.forge_terminal import Terminal
        from orkeon.forge.user import EventChannel

        return Terminal(self._view, plan_on_stdin) if self._view else EventChannel(sys.stdin, self.emit)

    def run(self, verb: Callable[["Process"], str]) -> int:
        try:
            finish, status = verb(self), Exit.OK
        except click.exceptions.Exit:
            raise
        except (KeyboardInterrupt, EOFError, click.Abort):
            finish, status = "paused", Exit.INTERRUPTED
        except Exception as fault:
            if self._view and isinstance(fault, click.ClickException):
                raise
            error = _as_error(fault)
            self.emit("error", code=error.code, message=error.message, recoverable=error.code not in _FATAL)
            finish, status = _FINISHES.get(error.code, "failed"), error.status
        self.emit("session.finished", status=finish, exitCode=int(status))
        return status


def _as_error(fault: Exception) -> OrkeonError:
    if isinstance(fault, OrkeonError):
        return fault
    if isinstance(fault, click.ClickException):
        return OrkeonError("FORGE-USAGE", fault.format_message())
    if isinstance(fault, OSError):
        return OrkeonError(
            "FORGE-STAGE-FAILED", Wording("sessions.stage_failed", cause=system_fault(fault)), Exit.FAILED
        )
    return OrkeonError("FORGE-ENGINE-CRASHED", Wording("sessions.crashed", cause=repr(fault)), Exit.FAILED)
