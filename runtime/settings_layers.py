"""The settings in force: flags over the environment over one TOML file.

No crew, team or working folder is searched: a shared folder must not choose where a key goes or what starts.
"""

import os
from pathlib import Path

from attrs import evolve
from platformdirs import user_config_path

from orkeon.runtime.models.model_settings import KEY_VARIABLE, ModelSettings
from orkeon.runtime.settings import Settings
from orkeon.runtime.settings_reader import located, parse_settings, read_settings_text


def settings_path(chosen: Path | str | None = None) -> Path:
    chosen = chosen or os.environ.get("ORKEON_SETTINGS")
    return located(str(chosen), Path.cwd()) if chosen else _default_path()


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
