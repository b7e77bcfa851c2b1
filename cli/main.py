"""The `orkeon` command. Each subcommand is imported only when it is used."""

import gc
import io
import signal
import sys
from importlib import import_module

import click

from orkeon import __version__
from orkeon.cli.safe_text import inert
from orkeon.driver.user_language import locale_language
from orkeon.grammar.errors import Exit, OrkeonError, system_fault
from orkeon.grammar.texts import say

COMMANDS = (
    "init", "doctor", "forge", "run", "history", "test", "show", "check", "compile", "judge", "fmt",
    "explain", "schedule", "schema", "share", "studio",
)  # fmt: skip


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"orkeon.cli.commands.{cmd_name}").command
        return command


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, message="orkeon %(version)s")
def orkeon() -> None:
    """Forge a team of AI agents from a need, try it, and keep it as a plain folder.

    \b
    Example:
      orkeon init
      orkeon forge "summarise my supplier's offers every morning"
    """


def run(arguments: list[str]) -> int:
    try:
        return int(orkeon.main(arguments, "orkeon", standalone_mode=False) or Exit.OK)
    except click.ClickException as error:
        error.show()
        return Exit.REFUSED
    except click.Abort:
        return Exit.INTERRUPTED
    except OrkeonError as error:
        _complain(error.coded, error.language)
        return error.status
    except OSError as error:
        _complain(system_fault(error))
        return Exit.FAILED


def _complain(message: str, language: str = "") -> None:
    click.echo(inert(say(language or locale_language(), "run.failed", message=message)), err=True)


def main() -> None:
    # Large crews make many objects and few cycles, and the default pace would rescan them over and over.
    gc.set_threshold(300_000)
    # A scheduler stops a run with SIGTERM: it then ends as on Ctrl-C, and is logged.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    status = run(sys.argv[1:])
    # Python's last collections would take a quarter of a short run, to free what the system frees anyway.
    gc.freeze()
    sys.exit(status)
