"""`orkeon init`: choose a model and write the settings."""

import os
import sys
from pathlib import Path
from typing import Any

import click
from attrs import evolve

from orkeon.cli.fault_events import Warn, with_events
from orkeon.cli.progress import Progress
from orkeon.cli.system_texts import said
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.texts import Wording
from orkeon.runtime.events import EventStream
from orkeon.runtime.models.model_settings import KEY_VARIABLE, PROVIDERS, ModelSettings
from orkeon.runtime.secret import Secret, SettingsError
from orkeon.runtime.settings_layers import settings_path
from orkeon.runtime.settings_reader import parse_settings, read_settings_text


@click.command("init", short_help="Choose a model and write the settings.")
@click.option(
    "-p", "--provider", type=click.Choice(list(PROVIDERS), case_sensitive=False), help="Ask nothing."
)
@click.option("-u", "--base-url", metavar="URL", help="The model server's address.")
@click.option("-m", "--model", metavar="NAME", help="The model's name; for local, a hub name or a GGUF file.")
@click.option("-k", "--api-key-env", metavar="NAME", help="The environment variable that holds the key.")
@click.option("--api-key-file", type=click.Path(dir_okay=False), help="A private file that holds the key.")
@click.option("--api-key-stdin", is_flag=True, help="Read the key from standard input into a private file.")
@click.option(
    "--header", "headers", metavar="NAME=VALUE", multiple=True, help="Send this header, if no secret."
)
@click.option(
    "--destination", metavar="NAME", help="Add a place to send results to, and leave the model alone."
)
@click.option("--mailbox", metavar="NAME", help="Add a mailbox for teams to read, and leave the model alone.")
@click.option("--database", metavar="NAME", help="Add a PostgreSQL database; its address is read from stdin.")
@click.option(
    "--url-stdin", is_flag=True, help="Read its Apprise URL from standard input into a private file."
)
@click.option("--url-env", metavar="NAME", help="The environment variable that holds its URL.")
@click.option("--url-file", type=click.Path(dir_okay=False), help="A private file that holds its URL.")
@click.option(
    "--mail-to", metavar="ADDRESSES", help="Send by mail. The password is read from standard input."
)
@click.option("--mail-server", metavar="HOST[:PORT]", help="The SMTP server, or a mailbox's IMAP server.")
@click.option("--mail-from", metavar="ADDRESS", help="The sender. [default: the first recipient]")
@click.option("--mail-user", metavar="NAME", help="The user name. [default: the sender]")
@click.option("--settings", type=click.Path(dir_okay=False), help="Write this file instead of your own.")
@click.option("-f", "--force", is_flag=True, help="Replace what is being set up; the rest is kept.")
@click.option("--no-probe", is_flag=True, help="Contact no server, and download nothing.")
@with_events
def command(
    provider: str | None,
    base_url: str | None,
    model: str | None,
    api_key_env: str | None,
    api_key_file: str | None,
    api_key_stdin: bool,
    headers: tuple[str, ...],
    settings: str | None,
    force: bool,
    no_probe: bool,
    destination: str | None,
    mailbox: str | None,
    database: str | None,
    warn: Warn,
    **address: Any,
) -> None:
    """Choose a model, check that it answers, and write the settings. They never hold the key itself.

    \b
    Examples:
      orkeon init
      orkeon init --provider ollama --model llama3.2
      orkeon init --provider custom --base-url http://localhost:8000/v1 --model my-model
      orkeon init --provider openai --api-key-stdin < key.txt
      orkeon init --destination mail
      orkeon init --mailbox orders
    """
    from orkeon.runtime.settings_writer import save_model, save_secret

    path = settings_path(settings)
    names_model = provider or base_url or model or api_key_env or api_key_file or api_key_stdin or headers
    if sum(name is not None for name in (destination, mailbox, database)) + bool(names_model) > 1:
        raise click.UsageError("set up the model, each destination and each source with separate commands")
    if mailbox is not None or database is not None:
        _add_source(path, mailbox, database, address, force, None if no_probe else warn)
        return
    if destination is not None:
        from orkeon.cli.destination_setup import AddressOptions, add_destination

        add_destination(path, destination, AddressOptions(**address), force, not no_probe, warn)
        return
    if any(address.values()):
        raise click.UsageError("the --url and --mail options need --destination NAME")
    if path.exists() and not force and not _lacks_only_a_model(path):
        raise OrkeonError("SETTINGS-EXIST", Wording("commands.settings_exist", path=path))
    if api_key_stdin and (api_key_file or provider in (None, "local")):
        raise SettingsError("--api-key-stdin needs the --provider of a server, and no --api-key-file")
    key = Secret(api_key_env or "", Path(api_key_file).expanduser().absolute() if api_key_file else None)
    choice = evolve(ModelSettings().overridden(provider, base_url, model), key=key)
    choice = _completed(choice if provider else _interview(choice))
    choice = evolve(choice, headers=dict(header.partition("=")[::2] for header in headers))
    if api_key_stdin:
        typed = (
            click.prompt(said("dialogue.key"), hide_input=True, err=True)
            if sys.stdin.isatty()
            else sys.stdin.read(20_000)
        )
        choice = evolve(choice, key=evolve(save_secret(path, choice.provider, typed), env=key.env))
    try:
        backup = save_model(path, choice)
    except SettingsError:
        if api_key_stdin and choice.key.file:
            choice.key.file.unlink()
        raise
    if backup:
        click.echo(said("dialogue.backup", path=backup))
    click.echo(said("dialogue.wrote", path=path))
    if choice.provider == "local":
        click.echo(said("dialogue.small_model"))
    if not no_probe:
        _probe(choice)
    click.echo(said("dialogue.after_model"))


def _add_source(
    path: Path,
    mailbox: str | None,
    database: str | None,
    given: dict[str, Any],
    force: bool,
    warn: Warn | None,
) -> None:
    """With `warn`, the source is also tried."""
    from orkeon.cli.source_setup import add_database, add_mailbox, try_source

    account = [given.pop(name) for name in ("mail_server", "mail_user")] if mailbox is not None else []
    if any(given.values()):
        raise click.UsageError("--mailbox takes only --mail-server and --mail-user, and --database no option")
    if database is not None:
        add_database(path, database, force)
    else:
        add_mailbox(path, mailbox or "", account[0], account[1], force)
    if warn:
        try:
            try_source(path, f"mailbox:{mailbox}" if database is None else f"database:{database}")
        except OrkeonError as error:
            warn(error)
    click.echo(said("dialogue.after_source"))


def _lacks_only_a_model(path: Path) -> bool:
    try:
        saved = parse_settings(read_settings_text(path), path)
    except SettingsError:
        return False
    return bool(saved.destinations or saved.mailboxes or saved.databases) and saved.model is None


def _interview(given: ModelSettings) -> ModelSettings:
    try:
        return _ask(given)
    except click.Abort:
        if sys.stdin.isatty():
            raise
        click.echo(err=True)
        raise SettingsError(Wording("dialogue.nobody", options="--provider")) from None


def _ask(given: ModelSettings) -> ModelSettings:
    names = {str(number): name for number, name in enumerate(PROVIDERS, 1)}
    for number, name in names.items():
        click.echo(f"  {number}. {name:<10} {said(f'dialogue.provider_{name}')}", err=True)
    answers = click.Choice([*names, *PROVIDERS], case_sensitive=False)
    answer = click.prompt(said("dialogue.provider"), type=answers, show_choices=False, err=True)
    provider = names.get(answer, answer)
    preset = PROVIDERS[provider]
    choice = ModelSettings().overridden(provider, given.base_url, given.name)
    while provider in ("ollama", "custom") and not choice.base_url:
        try:
            choice = choice.overridden(
                None, click.prompt(said("dialogue.base_url"), preset.base_url or None, err=True), None
            )
        except SettingsError as error:
            click.echo(error.message, err=True)
    name = choice.name or click.prompt(said("dialogue.model"), preset.name or None, err=True).strip()
    variable = given.key.env
    if provider not in ("ollama", "local") and not given.key:
        usual = choice.with_defaults().key.env
        question = said("dialogue.key_variable" if usual else "dialogue.optional_key_variable")
        variable = click.prompt(question, usual, show_default=bool(usual), err=True).strip()
    return evolve(choice, name=name, key=Secret(variable, given.key.file))


def _completed(choice: ModelSettings) -> ModelSettings:
    choice = choice.located(Path.cwd()).with_defaults()
    if choice.provider == "custom" and not (choice.base_url and choice.name):
        raise SettingsError("the `custom` provider needs --base-url, which ends in /v1, and --model")
    return choice


def _probe(choice: ModelSettings) -> None:
    """A failure only warns, since the server may be started later."""
    from orkeon.runtime.models.connect import connect

    if os.environ.get(KEY_VARIABLE) and not choice.key.file and not os.environ.get(choice.key.env):
        choice = choice.with_key_in(KEY_VARIABLE)
    progress = Progress()
    try:
        offered = connect(choice, EventStream(progress.show)).probe()
    except OrkeonError as error:
        progress.clear()
        click.echo(said("dialogue.warning", message=error.message), err=True)
        return
    finally:
        progress.clear()
    if choice.name in offered:
        click.echo(said("dialogue.available", name=choice.name))
    elif offered:
        unlisted = Wording("dialogue.not_listed", name=choice.name, others=", ".join(sorted(offered)[:8]))
        click.echo(said("dialogue.warning", message=unlisted), err=True)
    else:
        click.echo(said("dialogue.warning", message=Wording("dialogue.none_listed")), err=True)
