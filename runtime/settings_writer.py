"""Changing one table of the settings file, and keeping everything else that the user put there."""

import os
import re
from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from orkeon.driver.files import write_atomic
from orkeon.grammar.texts import Wording
from orkeon.runtime.models.model_settings import ModelSettings
from orkeon.runtime.secret import MAX_BYTES, Secret, SettingsError
from orkeon.runtime.settings_layers import secrets_folder
from orkeon.runtime.settings_reader import VERSION, parse_settings, read_settings_text

_NEW_FILE = f"""\
# Orkeon's settings. They say where a key is kept, and never hold one.
version = {VERSION}
"""


def save_model(path: Path, model: ModelSettings) -> Path | None:
    """A file that is not TOML is set aside: gives its new place."""
    values = {
        "provider": model.provider,
        "name": model.name,
        "base_url": model.base_url,
        **_places("api_key", model.key),
        "context_tokens": model.context_tokens,
        "max_reply_tokens": model.max_reply_tokens,
        "headers": {name: value for name, value in model.headers.items() if isinstance(value, str)},
    }
    try:
        _save(path, _document(path), ["model"], values)
    except TOMLKitError:
        target = path.resolve()
        names = (target.with_name(f"{target.name}.{number}.bak") for number in count(1))
        backup = next(name for name in names if not name.exists())
        _save(path, tomlkit.parse(_NEW_FILE), ["model"], values, backup)
        return backup
    return None


def save_destination(path: Path, name: str, url: Secret) -> None:
    """Adds `[destinations.NAME]`, or replaces it."""
    _save_table(path, ["destinations", name], _places("url", url))


def save_database(path: Path, name: str, url: Secret) -> None:
    _save_table(path, ["databases", name], _places("url", url))


def save_mailbox(path: Path, name: str, account: Mapping[str, Any], password: Secret) -> None:
    _save_table(path, ["mailboxes", name], {**account, **_places("password", password)})


def _save_table(path: Path, keys: list[str], values: Mapping[str, Any]) -> None:
    try:
        _save(path, _document(path), keys, values)
    except TOMLKitError as error:
        raise SettingsError(Wording("settings.not_toml", file=path, cause=error)) from None


def save_secret(settings: Path, name: str, value: str) -> Secret:
    """Keeps a value in a new private file beside the settings. No earlier secret is overwritten."""
    value = value.strip()
    if not value or not value.isprintable() or len(value.encode()) > MAX_BYTES:
        raise SettingsError(Wording("settings.bad_secret"))
    folder = secrets_folder(settings)
    folder.mkdir(0o700, parents=True, exist_ok=True)
    stem = re.sub(r"[^\w-]", "-", name)[:60]
    file = next(file for number in count(1) if not (file := folder / f"{stem}-{number}.key").exists())
    with os.fdopen(os.open(file, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as stream:
        stream.write(value.encode())
    return Secret(file=file)


def _places(stem: str, secret: Secret) -> dict[str, str]:
    return {f"{stem}_env": secret.env, f"{stem}_file": str(secret.file or "")}


def _document(path: Path) -> tomlkit.TOMLDocument:
    return tomlkit.parse(read_settings_text(path) if path.exists() else _NEW_FILE)


def _save(
    path: Path,
    document: tomlkit.TOMLDocument,
    keys: list[str],
    values: Mapping[str, Any],
    backup: Path | None = None,
) -> None:
    """Nothing is written unless it would load."""
    document.setdefault("version", VERSION)
    table: Any = document
    for key in keys:
        if not isinstance(table.get(key), dict):
            table[key] = {}
        table = table[key]
    for key in [key for key in table if not values.get(key)]:
        del table[key]
    table.update({key: value for key, value in values.items() if value})
    text = tomlkit.dumps(document)
    parse_settings(text, path)
    target = path.resolve()
    if backup:
        target.rename(backup)
    if not target.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        target.touch(0o600)  # an MCP server's variables may hold secrets
    write_atomic(target, text.encode())
