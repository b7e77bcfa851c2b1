"""Reading one settings file.

Its tables are checked by a schema, then given to the classes as they are: cattrs would slow every run.
"""

import os
import re
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from attrs import evolve

from orkeon.grammar.errors import system_cause
from orkeon.grammar.json.migrations import SETTINGS, upgraded, version_of
from orkeon.grammar.texts import Wording, joined
from orkeon.runtime.models.model_settings import ModelSettings
from orkeon.runtime.secret import Headers, Secret, SettingsError
from orkeon.runtime.settings import Mailbox, McpServer, Settings
from orkeon.runtime.waking import LOOPBACK

VERSION = version_of(SETTINGS)
MAX_BYTES = 1_000_000


def read_settings_text(file: Path) -> str:
    try:
        with file.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise SettingsError(Wording("settings.too_large", file=file, limit=MAX_BYTES))
        return data.decode("utf-8-sig")
    except OSError as error:
        raise SettingsError(Wording("settings.unreadable", file=file, cause=system_cause(error))) from None
    except UnicodeDecodeError:
        raise SettingsError(Wording("settings.not_utf8", file=file)) from None


def parse_settings(text: str, file: Path) -> Settings:
    """What the file alone says, with no defaults filled into its models."""
    try:
        return _settings(tomllib.loads(text), file)
    except (ValueError, RecursionError) as error:
        raise SettingsError(Wording("settings.not_toml", file=file, cause=error)) from None
    except SettingsError as error:
        raise SettingsError(Wording("errors.about", name=file, message=error.message)) from None


def _settings(data: dict[str, Any], file: Path) -> Settings:
    version = data.get("version", 1)
    # Any other version is left for the schema to refuse.
    if isinstance(version, int) and version > 0:
        if version > VERSION:
            raise SettingsError(Wording("settings.newer", version=version))
        data = upgraded(SETTINGS, data, version)
    from orkeon.runtime.settings_faults import settings_faults

    if faults := settings_faults(data):
        raise SettingsError(joined(faults))
    folder = file.parent

    def tables(section: str) -> Iterable[tuple[str, dict[str, Any]]]:
        return dict(data.get(section, {})).items()

    run = _with_tuples(data.get("run", {}))
    run["mounts"] = tuple(_located_mount(spec, folder) for spec in run.get("mounts", ()))
    model = _model(data.get("model", {}), ModelSettings(), folder)
    settings = Settings(
        model=model,
        judge=_model(data.get("judge", {}), model or ModelSettings(), folder),
        mcp={name: _mcp_server(table, folder) for name, table in tables("mcp")},
        destinations={name: _take_secret(table, "url", folder) for name, table in tables("destinations")},
        databases={name: _take_secret(table, "url", folder) for name, table in tables("databases")},
        mailboxes={name: _mailbox(name, table, folder) for name, table in tables("mailboxes")},
        path=file,
        **run,
    )
    return evolve(settings, teams=located(data["teams"], folder)) if "teams" in data else settings


def _model(table: dict[str, Any], base: ModelSettings, folder: Path) -> ModelSettings | None:
    if not table:
        return None
    model = base.overridden(table.pop("provider", ""), table.pop("base_url", ""), table.pop("name", ""))
    key = _take_secret(table, "api_key", folder) or model.key
    headers = {**model.headers, **_take_headers(table, folder)}
    return evolve(model, key=key, headers=headers, **table).located(folder)


def _mcp_server(table: dict[str, Any], folder: Path) -> McpServer:
    headers = _take_headers(table, folder)
    return McpServer(headers=headers, **_with_tuples(table))


def _mailbox(name: str, table: dict[str, Any], folder: Path) -> Mailbox:
    password = _take_secret(table, "password", folder)
    table.setdefault("port", 993 if table.get("security", "tls") == "tls" else 143)
    mailbox = Mailbox(password=password, **table)
    if mailbox.security == "none" and mailbox.host not in LOOPBACK:
        raise SettingsError(Wording("settings.password_in_clear", name=name))
    return mailbox


def _take_secret(table: dict[str, Any], stem: str, folder: Path) -> Secret:
    file = table.pop(f"{stem}_file", "")
    return Secret(table.pop(f"{stem}_env", ""), located(file, folder) if file else None)


def _take_headers(table: dict[str, Any], folder: Path) -> Headers:
    variables = table.pop("headers_env", {})
    files = {name: located(file, folder) for name, file in table.pop("headers_file", {}).items()}
    secrets = {name: Secret(variables.get(name, ""), files.get(name)) for name in variables | files}
    return {**table.pop("headers", {}), **secrets}


def _with_tuples(table: dict[str, Any]) -> dict[str, Any]:
    return {key: tuple(value) if isinstance(value, list) else value for key, value in table.items()}


def located(path: str, folder: Path) -> Path:
    return folder / os.path.expanduser(path)  # noqa: PTH111 - unlike Path's, it accepts an unknown ~user


def _located_mount(spec: str, folder: Path) -> str:
    parts = re.fullmatch(r'"?(.+?)"?(:/[^:]+:\w+)', spec)
    if not parts:
        raise SettingsError(Wording("settings.bad_mount", spec=spec))
    return f"{located(parts[1], folder)}{parts[2]}"
