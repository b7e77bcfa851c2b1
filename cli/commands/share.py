"""`orkeon share`: a team, packed for a colleague."""

from pathlib import Path

import click


@click.command("share")
@click.argument("team", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--to", type=click.Path(dir_okay=False, path_type=Path), help="The archive; TEAM.zip by default."
)
def command(team: Path, to: Path | None) -> None:
    """Pack a team for a colleague, without your files, results or history.

    \b
    Example:
      orkeon share my-team
    """
    from orkeon.driver.files import write_atomic
    from orkeon.driver.sharing import shared_copy
    from orkeon.driver.user_language import locale_language
    from orkeon.grammar.errors import OrkeonError
    from orkeon.grammar.texts import Wording, say

    archive = to or Path(f"{team.resolve().name}.zip")
    if archive.exists():
        raise OrkeonError("OUTPUT-UNWRITABLE", Wording("sharing.exists", file=archive))
    write_atomic(archive, shared_copy(team))
    click.echo(say(locale_language(), "sharing.written", file=archive))
