"""`orkeon schema`."""

import json

import click

from orkeon.grammar.schemas import SCHEMAS, schema


@click.command("schema")
@click.argument("name", type=click.Choice(list(SCHEMAS)))
def command(name: str) -> None:
    """Print the JSON Schema of a brief, a blueprint or a single-file YAML crew.

    These are the schemas that `orkeon check` validates against.

    \b
    Example:
      orkeon schema blueprint > blueprint.schema.json
    """
    click.echo(json.dumps(schema(name), indent=2))
