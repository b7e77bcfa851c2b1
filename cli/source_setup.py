"""`orkeon init --mailbox` and `--database`: adding to the settings a server that teams may read."""

import re
import sys
from collections.abc import Callable, Collection
from pathlib import Path

import click

from orkeon.cli.safe_text import inert
from orkeon.cli.system_texts import said
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.texts import Wording
from orkeon.runtime.connections.access import Connections
from orkeon.runtime.connections.opening import probe
from orkeon.runtime.secret import MAX_BYTES, Secret, SettingsError
from orkeon.runtime.settings import Settings
from orkeon.runtime.settings_layers import load_settings
from orkeon.runtime.settings_writer import save_database, save_mailbox, save_secret

_STARTTLS_PORT = "143"


def add_mailbox(path: Path, name: str, server: str | None, user: str | None, force: bool) -> None:
    mailboxes = _settings(path).mailboxes
    require_free_name(path, name, () if force else mailboxes)
    if sys.stdin.isatty():
        user = user or click.prompt(said("dialogue.mailbox_user"), err=True)
        server = server or click.prompt(said("dialogue.incoming_server"), err=True)
    elif not (server and user):
        raise SettingsError(Wording("dialogue.nobody", options="--mail-server, --mail-user"))
    host, _, port = server.strip().partition(":")
    if port and not port.isdecimal():
        raise SettingsError(Wording("setup.bad_server", server=server))
    account = {
        "host": host,
        "port": int(port or 0),
        "user": user.strip(),
        "security": "starttls" if port == _STARTTLS_PORT else "",
        # A new password must not turn a team to another folder.
        "folder": mailboxes[name].folder if name in mailboxes else "",
    }
    password = save_secret(path, f"mailbox-{name}", typed_secret(said("dialogue.password")))
    _save(path, password, lambda: save_mailbox(path, name, account, password))


def add_database(path: Path, name: str, force: bool) -> None:
    require_free_name(path, name, () if force else _settings(path).databases)
    typed = typed_secret(said("dialogue.database_address"))
    address = save_secret(path, f"database-{name}", typed)
    _save(path, address, lambda: save_database(path, name, address))


def try_source(path: Path, source: str) -> None:
    click.echo(inert(probe(source, Connections.of(load_settings(path)))))


def require_free_name(path: Path, name: str, taken: Collection[str]) -> None:
    if name == "none" or not re.fullmatch(r"\w[\w-]{0,39}", name):
        raise SettingsError(Wording("setup.bad_name", name=name))
    if name in taken:
        raise OrkeonError("SETTINGS-EXIST", Wording("commands.source_exists", path=path, name=name))


def typed_secret(question: str) -> str:
    if not sys.stdin.isatty():
        return sys.stdin.read(MAX_BYTES + 1).strip()
    return str(click.prompt(question, "", hide_input=True, show_default=False, err=True)).strip()


def _settings(path: Path) -> Settings:
    return load_settings(path) if path.exists() else Settings()


def _save(path: Path, secret: Secret, write: Callable[[], None]) -> None:
    try:
        write()
    except SettingsError:
        if secret.file:
            secret.file.unlink()
        raise
    click.echo(said("dialogue.wrote", path=path))
