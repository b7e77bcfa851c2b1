"""`orkeon history`: a team's past runs."""

import json
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from orkeon.runtime.service.run_history import PastRun

_COLUMNS = ("when", "outcome", "news", "tokens", "sent", "result")


@click.command("history")
@click.argument("team", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print a list, with an entry for each run.")
def command(team: Path, as_json: bool) -> None:
    """List a team's runs, and say if a scheduled one is overdue.

    \b
    Example:
      orkeon history my-team
    """
    from orkeon.cli.plain_output import columns
    from orkeon.grammar.texts import say
    from orkeon.runtime.service.run_history import missed_run, past_runs, team_record

    record, runs = team_record(team), past_runs(team)
    language = record.brief.language if record.brief else "en"
    if as_json:
        click.echo(json.dumps([run.to_json() for run in runs], indent=2))
    elif runs:
        heading = [say(language, f"history.{name}") for name in _COLUMNS]
        click.echo("\n".join(columns([heading, *(_row(run, language) for run in runs)])))
    else:
        click.echo(say(language, "history.none"))
    if due := missed_run(team, record, runs, datetime.now()):
        click.echo(say(language, "history.overdue", due=f"{due:%Y-%m-%d %H:%M}"), err=as_json)


def _row(run: "PastRun", language: str) -> list[str]:
    from orkeon.grammar.texts import say, texts

    known = run.status in texts("en", "history")
    outcome = "unverified" if run.unverified else run.status if known else "failed"
    counted = [kind for kind in ("new", "changed", "gone") if run.news.get(kind)]
    news = ", ".join(say(language, f"history.{kind}", count=run.news[kind]) for kind in counted)
    waiting = (say(language, "delivery.waiting", name=name) for name in run.waiting)
    files = ", ".join(map(str, run.result))
    return [
        f"{run.time.astimezone():%Y-%m-%d %H:%M}",
        say(language, f"history.{outcome}"),
        say(language, "history.nothing_new") if run.nothing_new else news or "-",
        str(run.tokens),
        ", ".join([*run.sent, *waiting]) or "-",
        " ".join(filter(None, [files, "" if run.nothing_new else run.message.partition("\n")[0]])) or "-",
    ]
