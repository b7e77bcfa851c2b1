"""The user's settings: flags over the environment over one TOML file.

No crew, team or working folder is searched: a shared folder must not choose where a key goes or what starts.
"""

import os
import re
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal

from attrs import evolve, field
from platformdirs import user_config_path

from orkeon.grammar.errors import system_cause
from orkeon.grammar.frozen import frozen
from orkeon.grammar.texts import Wording, joined
from orkeon.runtime.models.model_settings import KEY_VARIABLE, LOOPBACK, ModelSettings
from orkeon.runtime.secret import Headers, Secret, SettingsError

VERSION = 1
MAX_BYTES = 1_000_000


@frozen
class McpServer:
    command: str = ""
    args: tuple[str, ...] = ()
    env: Mapping[str, str] = field(factory=dict, repr=False)
    url: str = field(default="", repr=False)
    trial_tools: tuple[str, ...] = ()
    headers: Headers = field(factory=dict)


@frozen
class Mailbox:
    """An IMAP account."""

    host: str
    port: int
    user: str
    password: Secret
    folder: str = "INBOX"
    security: Literal["tls", "starttls", "none"] = "tls"


@frozen
class Settings:
    model: ModelSettings | None = None
    judge: ModelSettings | None = None
    mounts: tuple[str, ...] = ()
    allow_tools: tuple[str, ...] = ()
    allow_hosts: tuple[str, ...] = ()
    mcp: Mapping[str, McpServer] = field(factory=dict)
    # Where each one's address is kept.
    destinations: Mapping[str, Secret] = field(factory=dict)
    databases: Mapping[str, Secret] = field(factory=dict)
    mailboxes: Mapping[str, Mailbox] = field(factory=dict)
    teams: Path = field(factory=lambda: Path.home() / "Orkeon" / "teams")
    max_parallel: int = 4
    # The caps of one run; 0 lifts a cap.
    max_tokens: int = 1_000_000
    max_seconds: int = 3600
    path: Path | None = None
    private_files: tuple[Path, ...] = ()

    @property
    def secrets(self) -> list[Secret]:
        models = [model for model in (self.model, self.judge) if model]
        owners: list[ModelSettings | McpServer] = [*models, *self.mcp.values()]
        headers = [value for owner in owners for value in owner.headers.values() if isinstance(value, Secret)]
        passwords = [mailbox.password for mailbox in self.mailboxes.values()]
        addresses = [*self.destinations.values(), *self.databases.values()]
        return [*(model.key for model in models), *headers, *passwords, *addresses]

    @property
    def key_only_in_environment(self) -> bool:
        return any(model and model.key.only_in_environment for model in (self.model, self.judge))


def settings_path(chosen: Path | str | None = None) -> Path:
    chosen = chosen or os.environ.get("ORKEON_SETTINGS")
    return _located(str(chosen), Path.cwd()) if chosen else _default_path()


def load_settings(
    path: Path | str | None = None,
    provider: str | None = None,
    base_url: str | None = None,
    model: str | None = None,
) -> Settings:
    file = settings_path(path)
    saved = Settings()
    if file.exists() or file != _default_path():
        saved = parse_settings(read_settings_text(file), file)
    secret_files = [secret.file for secret in saved.secrets if secret.file]
    chosen = _choose(saved.model or ModelSettings(), provider, base_url, model)
    judge = saved.judge.with_defaults() if saved.judge else None
    if judge and chosen and judge.origin == chosen.origin and chosen.key.env == KEY_VARIABLE:
        judge = judge if os.environ.get(judge.key.env) else judge.with_key_in(KEY_VARIABLE)
    private = dict.fromkeys([file, _default_path(), *secret_files, *_saved_secrets(file)])
    return evolve(saved, model=chosen, judge=judge, private_files=tuple(private))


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


def secrets_folder(settings: Path) -> Path:
    """Where Orkeon keeps the secrets that it is handed."""
    return settings.absolute().parent / "secrets"


def _saved_secrets(file: Path) -> list[Path]:
    """With those that the settings no longer name."""
    return [key for each in (file, _default_path()) for key in secrets_folder(each).glob("*.key")]


def _default_path() -> Path:
    return user_config_path("orkeon", appauthor=False, roaming=True) / "settings.toml"


def _choose(
    saved: ModelSettings, provider: str | None, base_url: str | None, name: str | None
) -> ModelSettings | None:
    ambient_url = os.environ.get("ORKEON_BASE_URL")
    ambient = saved.overridden(os.environ.get("ORKEON_PROVIDER"), ambient_url, os.environ.get("ORKEON_MODEL"))
    chosen = ambient.overridden(provider, base_url, name)
    if not chosen.provider and not chosen.base_url:
        return None
    if chosen.name != saved.name:
        chosen = chosen.located(Path.cwd())
    # The general key goes to any host, unless the environment or the file has paired it with one.
    if ambient_url or os.environ.get("ORKEON_PROVIDER"):
        owner = ambient
    else:
        owner = saved if saved.key.env == KEY_VARIABLE else chosen
    if os.environ.get(KEY_VARIABLE) and chosen.url and (not owner.url or owner.origin == chosen.origin):
        chosen = chosen.with_key_in(KEY_VARIABLE)
    return chosen.with_defaults()


def _settings(data: dict[str, Any], file: Path) -> Settings:
    version = data.get("version", VERSION)
    if isinstance(version, int) and version > VERSION:
        raise SettingsError(Wording("settings.newer", version=version))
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
    return evolve(settings, teams=_located(data["teams"], folder)) if "teams" in data else settings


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
    return Secret(table.pop(f"{stem}_env", ""), _located(file, folder) if file else None)


def _take_headers(table: dict[str, Any], folder: Path) -> Headers:
    variables = table.pop("headers_env", {})
    files = {name: _located(file, folder) for name, file in table.pop("headers_file", {}).items()}
    secrets = {name: Secret(variables.get(name, ""), files.get(name)) for name in variables | files}
    return {**table.pop("headers", {}), **secrets}


def _with_tuples(table: dict[str, Any]) -> dict[str, Any]:
    return {key: tuple(value) if isinstance(value, list) else value for key, value in table.items()}


def _located(path: str, folder: Path) -> Path:
    return folder / os.path.expanduser(path)  # noqa: PTH111 - unlike Path's, it accepts an unknown ~user


def _located_mount(spec: str, folder: Path) -> str:
    parts = re.fullmatch(r'"?(.+?)"?(:/[^:]+:\w+)', spec)
    if not parts:
        raise SettingsError(Wording("settings.bad_mount", spec=spec))
    return f"{_located(parts[1], folder)}{parts[2]}"
