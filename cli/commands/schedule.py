"""`orkeon schedule`: a team's schedule, wherever the team now is."""

from pathlib import Path

import click

from orkeon.cli.fault_events import with_events


@click.command("schedule", short_help="Turn a team's schedule on or off.")
@click.argument("team", type=click.Path(file_okay=False, path_type=Path))
@click.option("--on", is_flag=True, help="Give the schedule to this computer's scheduler.")
@click.option("--off", is_flag=True, help="Take it back, even if the team's folder is gone.")
@click.option("--quiet", is_flag=True, help="Print nothing.")
@with_events
def command(team: Path, on: bool, off: bool, quiet: bool, **_: object) -> None:
    """Turn a team's schedule on or off, or say which it is.

    \b
    Example:
      orkeon schedule my-team --on
    """
    from orkeon.cli.publish_view import schedule_lines
    from orkeon.cli.safe_text import inert
    from orkeon.cli.system_texts import said
    from orkeon.driver.relocation import placement_of, relocate_schedule
    from orkeon.driver.scheduling import installed_jobs, standing, turn_off, turn_on

    if on and off:
        raise click.UsageError("give --on or --off, not both")
    placement = placement_of(team)
    if off:
        turn_off(placement)
    else:
        for path, backup in relocate_schedule(team).items():
            click.echo(said("dialogue.rewritten", path=path, backup=backup), err=True)
    if on:
        turn_on(placement)
    if not quiet:
        now = standing(placement, installed_jobs())
        commands = [] if off or now == "on" else schedule_lines(placement)
        click.echo(inert("\n".join([said(f"dialogue.schedule_{now}"), *commands])))
