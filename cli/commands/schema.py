"""`orkeon schema`."""

import json
from importlib import resources

import click

from orkeon.grammar.schemas import SCHEMAS, schema


@click.command("schema")
@click.argument("name", type=click.Choice([*SCHEMAS, "events"]))
def command(name: str) -> None:
    """Print the JSON Schema of a brief, a blueprint, a single-file YAML crew or an event.

    The first three are the schemas that `orkeon check` validates against.

    \b
    Example:
      orkeon schema blueprint > blueprint.schema.json
    """
    if name == "events":
        click.echo(
            resources.files("orkeon.forge").joinpath("events.schema.json").read_text("utf-8"), nl=False
        )
    else:
        click.echo(json.dumps(schema(name), indent=2))
