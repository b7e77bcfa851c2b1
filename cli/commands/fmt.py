"""`orkeon fmt`."""

from collections.abc import Iterator
from pathlib import Path

import click

from orkeon.cli.safe_text import inert
from orkeon.grammar.errors import Exit, OrkeonError


@click.command("fmt")
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path), metavar="[PATH]...")
@click.option("--check", is_flag=True, help="Write nothing; exit with 1 if a file would change.")
def command(paths: tuple[Path, ...], check: bool) -> int:
    """Format .ork files in place, keeping their comments.

    A folder, by default the current one, stands for the .ork files under it. A file with a syntax error is
    left as it is.

    \b
    Example:
      orkeon fmt team.ork
      orkeon fmt --check teams/
    """
    from orkeon.compiler.diagnostic_output import as_text
    from orkeon.driver.files import write_atomic
    from orkeon.driver.sources import read_text
    from orkeon.grammar.ork.formatter import format_ork

    status = Exit.OK
    for path in [file for given in paths or (Path(),) for file in _sources(given)]:
        text = read_text(path)
        formatted = format_ork(text, str(path))
        if formatted.diagnostics:
            click.echo(as_text(formatted.diagnostics, {str(path): text}), err=True)
            status = Exit.REFUSED
        elif formatted.text != text and check:
            click.echo(f"would reformat {inert(str(path))}")
            status = Exit.REFUSED
        elif formatted.text != text:
            write_atomic(path.resolve(), formatted.text.encode())
            click.echo(f"reformatted {inert(str(path))}")
    return status


def _sources(path: Path) -> Iterator[Path]:
    if path.is_dir():
        for file in sorted(path.rglob("*.ork")):
            if file.is_file() and not any(part.startswith(".") for part in file.relative_to(path).parts):
                yield file
    elif path.suffix.lower() == ".ork":
        yield path
    else:
        raise OrkeonError("FORGE-USAGE", f"{path} is not a .ork file, and `orkeon fmt` formats no other kind")
