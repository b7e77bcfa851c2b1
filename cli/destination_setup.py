"""`orkeon init --destination NAME`."""

import sys
from pathlib import Path

import click

from orkeon.cli.fault_events import Warn
from orkeon.cli.source_setup import require_free_name, typed_secret
from orkeon.cli.system_texts import said
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.frozen import frozen
from orkeon.grammar.texts import Wording
from orkeon.runtime.secret import Secret, SettingsError
from orkeon.runtime.service.delivery.destination import Destination, NotSent, require_apprise
from orkeon.runtime.service.delivery.mail_address import addresses, mail_url
from orkeon.runtime.settings_layers import load_settings
from orkeon.runtime.settings_writer import save_destination, save_secret


@frozen
class AddressOptions:
    url_stdin: bool
    url_env: str | None
    url_file: str | None
    mail_to: str | None
    mail_from: str | None
    mail_server: str | None
    mail_user: str | None


def add_destination(
    path: Path, name: str, given: AddressOptions, force: bool, probe: bool, warn: Warn
) -> None:
    if sum(map(bool, (given.url_stdin, given.url_env or given.url_file, given.mail_to))) > 1:
        raise SettingsError("give only one of --url-stdin, --url-env or --url-file, and --mail-to")
    require_apprise()
    require_free_name(path, name, load_settings(path).destinations if path.exists() and not force else ())
    place = Secret(
        given.url_env or "", Path(given.url_file).expanduser().absolute() if given.url_file else None
    )
    url = place.read() if place else _address(given)
    # A variable may be set later.
    destination = Destination(name, url) if url or not place else None
    save_destination(path, name, place or save_secret(path, name, url))
    click.echo(said("dialogue.wrote", path=path))
    try:
        if destination and probe and destination.probe():
            click.echo(said("dialogue.server_answers"))
    except NotSent as error:
        warn(OrkeonError("SEND-FAILED", Wording("setup.not_usable", name=name, reason=error.message)))
    click.echo(said("dialogue.after_destination", name=name))


def _address(given: AddressOptions) -> str:
    if given.url_stdin:
        return typed_secret(said("dialogue.address"))
    if given.mail_to:
        if not given.mail_server:
            raise SettingsError("--mail-to needs --mail-server, and the password on standard input")
        sender, password = given.mail_from or given.mail_to, typed_secret(said("dialogue.password"))
        return mail_url(given.mail_to, sender, given.mail_server, given.mail_user or "", password)
    try:
        return _ask()
    except click.Abort:
        if sys.stdin.isatty():
            raise
        click.echo(err=True)
        raise SettingsError(Wording("dialogue.nobody", options="--url-stdin / --mail-to")) from None


def _ask() -> str:
    if not click.confirm(said("dialogue.by_mail"), default=True, err=True):
        click.echo(said("dialogue.webhook"), err=True)
        return _hidden(said("dialogue.address"))
    recipients = _mail_addresses(said("dialogue.recipients"), None)
    sender = _mail_addresses(said("dialogue.sender"), recipients[0])[0]
    question = said("dialogue.outgoing_server")
    server = click.prompt(question, f"smtp.{sender.partition('@')[2]}:587", err=True)
    user = click.prompt(said("dialogue.user_name"), sender, err=True)
    click.echo(said("dialogue.app_password"), err=True)
    return mail_url(",".join(recipients), sender, server, user, _hidden(said("dialogue.optional_password")))


def _mail_addresses(question: str, default: str | None) -> list[str]:
    while True:
        try:
            return addresses(click.prompt(question, default, err=True))
        except OrkeonError as error:
            click.echo(error.message, err=True)


def _hidden(question: str) -> str:
    return str(
        click.prompt(question, "", hide_input=sys.stdin.isatty(), show_default=False, err=True)
    ).strip()
