"""`orkeon studio`."""

from importlib.util import find_spec

import click

from orkeon.cli.system_texts import said
from orkeon.driver.extras import install_command
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.texts import Wording


@click.command("studio")
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="[default: any free one]")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def command(port: int, no_browser: bool) -> None:
    """Forge, try and run teams in a page of your browser.

    It shows the sessions of this folder, and the teams in the folder of the `teams` setting.

    \b
    Example:
      orkeon studio --port 8765 --no-browser
    """
    if not all(map(find_spec, ("starlette", "uvicorn", "markdown_it"))):
        raise OrkeonError("STUDIO-MISSING", Wording("commands.no_studio", command=install_command("studio")))
    from orkeon.studio.server import Server

    server = Server(port)
    click.echo(f"Orkeon Studio is at {server.address}")
    click.echo(said("dialogue.studio_private"), err=True)
    server.serve(open_browser=not no_browser)
