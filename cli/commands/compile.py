"""`orkeon compile`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from orkeon.cli.safe_text import inert
from orkeon.grammar.errors import Exit, OrkeonError
from orkeon.grammar.texts import Wording

if TYPE_CHECKING:
    from orkeon.compiler.backends.placement import Placement
    from orkeon.driver.publish import Published
    from orkeon.grammar.ir import Program

_PATH = click.Path(path_type=Path)


@click.command("compile")
@click.argument("sources", metavar="FILE...", nargs=-1, required=True, type=_PATH)
@click.option("--out", type=_PATH, help="The team folder; with --format ork or json, a new file.")
@click.option(
    "--format",
    type=click.Choice(["yaml", "script", "ork", "json"]),
    help="How crew/ is written (default: yaml). ork and json give one source file instead of a folder.",
)
@click.option(
    "--schedule", metavar="WHEN", default="", help="hourly, daily@HH:mm, weekdays@HH:mm or weekly@DAY@HH:mm."
)
@click.option("--check", is_flag=True, help="Write nothing; exit with 1 if the folder is out of date.")
@click.option("--depfile", type=_PATH, help="Also write the sources of OUT/forge.json, for Make or Ninja.")
def command(
    sources: tuple[Path, ...],
    out: Path | None,
    format: Literal["yaml", "script", "ork", "json"] | None,
    schedule: str,
    check: bool,
    depfile: Path | None,
) -> int:
    """Turn a brief and a blueprint into a team folder, with no model.

    A source is a .ork, JSON, YAML or crew.ork.ts file, a crew folder or a team folder.

    \b
    Example:
      orkeon compile team.ork --out build/team --schedule daily@07:30
      orkeon compile build/team --format ork > again.ork
    """
    from orkeon.compiler.diagnostic_output import as_text
    from orkeon.driver.build import build
    from orkeon.driver.loading import load
    from orkeon.grammar.diagnostics import has_errors

    if format in ("ork", "json") and (schedule or check or depfile):
        raise click.UsageError(
            f"--schedule, --check and --depfile are for a team folder, not --format {format}."
        )
    loaded = load(*sources)
    if loaded.diagnostics:
        click.echo(inert(as_text(loaded.diagnostics, loaded.sources)), err=True)
    if has_errors(loaded.diagnostics):
        return Exit.REFUSED
    if format == "ork" or format == "json":
        _export(loaded.program, format, out)
        return Exit.OK
    if out is None:
        raise click.UsageError("Missing option '--out': name the team folder to write.")
    published, placement = build(loaded, out, format, schedule, check, depfile)
    for line in _drift(published, out) if check else _report(published, out, placement):
        click.echo(inert(line))
    return Exit.REFUSED if check and published.changed else Exit.OK


def _export(program: "Program", format: str, out: Path | None) -> None:
    from orkeon.compiler.backends.source_file import render_source
    from orkeon.driver.files import write_atomic

    source = render_source(program, format)
    if out is None:
        click.echo(inert(source) if sys.stdout.isatty() else source, nl=False, color=True)
    elif not out.exists():
        write_atomic(out, source.encode())
    elif not (out.is_file() and out.read_bytes() == source.encode()):
        raise OrkeonError("FORGE-PROMOTE-FAILED", Wording("folders.exists", path=out))


def _drift(published: "Published", out: Path) -> list[str]:
    return [
        *(f"would write {path}" for path in published.written),
        *(f"would remove {path}" for path in published.removed),
        f"{out} is out of date; compile it again without --check"
        if published.changed
        else f"{out} is up to date",
    ]


def _report(published: "Published", out: Path, placement: "Placement") -> list[str]:
    from orkeon.cli.publish_view import published_lines, schedule_lines

    counts = {"written": published.written, "unchanged": published.unchanged, "removed": published.removed}
    summary = ", ".join(f"{len(paths)} {name}" for name, paths in counts.items() if paths)
    lines = [f"{out}: {summary}", *published_lines(published)]
    if placement.schedule:
        lines += schedule_lines(placement)
    return lines
