"""The user's settings: flags over the environment over one TOML file.

No crew, team or working folder is searched: a shared folder must not choose where a key goes or what starts.
"""

import os
import re
import tomllib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from attrs import evolve, field, frozen
from platformdirs import user_config_path

from orkeon.runtime.models.choice import KEY_VARIABLE, ModelSettings, SettingsError

VERSION = 1
MAX_BYTES = 1_000_000


@frozen
class McpServer:
    command: str = ""
    args: tuple[str, ...] = ()
    env: Mapping[str, str] = field(factory=dict, repr=False)
    url: str = field(default="", repr=False)
    trial_tools: tuple[str, ...] = ()


@frozen
class Settings:
    model: ModelSettings | None = None
    judge: ModelSettings | None = None
    mounts: tuple[str, ...] = ()
    allow_tools: tuple[str, ...] = ()
    allow_hosts: tuple[str, ...] = ()
    mcp: Mapping[str, McpServer] = field(factory=dict)
    teams: Path = field(factory=lambda: Path.home() / "Orkeon" / "teams")
    max_parallel: int = 4
    # The caps of one run; 0 lifts a cap.
    max_tokens: int = 1_000_000
    max_seconds: int = 3600
    path: Path | None = None
    private_files: tuple[Path, ...] = ()

    @property
    def key_only_in_environment(self) -> bool:
        """A scheduler, which has no shell profile, would not find the key."""
        return any(
            model and model.api_key_env and not model.api_key_file for model in (self.model, self.judge)
        )


@frozen
class _Kind:
    wanted: str
    accepts: Callable[[Any], object]


_TEXT = _Kind("text in quotes", lambda value: isinstance(value, str) and "\0" not in value)
_TEXTS = _Kind("a list of texts", lambda value: isinstance(value, list) and all(map(_TEXT.accepts, value)))
_CAP = _Kind("a whole number, 0 or more", lambda value: type(value) is int and value >= 0)
_COUNT = _Kind("a whole number, 1 or more", lambda value: type(value) is int and value >= 1)
_TABLE = _Kind("a table", lambda value: isinstance(value, dict))
_VARIABLES = _Kind(
    "a table of texts", lambda value: isinstance(value, dict) and all(map(_TEXT.accepts, value.values()))
)
_VARIABLE = _Kind(
    "the name of an environment variable, not the key itself",
    lambda value: isinstance(value, str) and re.fullmatch(r"[A-Z_][A-Z0-9_]*|[A-Za-z_]\w{0,23}", value),
)

_TOP = {"version": _COUNT, "teams": _TEXT, "model": _TABLE, "judge": _TABLE, "run": _TABLE, "mcp": _TABLE}
_MODEL = {
    "provider": _TEXT, "name": _TEXT, "base_url": _TEXT,
    "api_key_env": _VARIABLE, "api_key_file": _TEXT, "context_tokens": _COUNT,
}  # fmt: skip
_RUN = {
    "mounts": _TEXTS, "allow_tools": _TEXTS, "allow_hosts": _TEXTS,
    "max_parallel": _COUNT, "max_tokens": _CAP, "max_seconds": _CAP,
}  # fmt: skip
_MCP = {"command": _TEXT, "args": _TEXTS, "env": _VARIABLES, "url": _TEXT, "trial_tools": _TEXTS}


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
    keys = [choice.api_key_file for choice in (saved.model, saved.judge) if choice and choice.api_key_file]
    chosen = _choose(saved.model or ModelSettings(), provider, base_url, model)
    judge = saved.judge.with_defaults() if saved.judge else None
    if judge and chosen and judge.origin == chosen.origin and chosen.api_key_env == KEY_VARIABLE:
        judge = judge if os.environ.get(judge.api_key_env) else evolve(judge, api_key_env=KEY_VARIABLE)
    private = dict.fromkeys([file, _default_path(), *keys])
    return evolve(saved, model=chosen, judge=judge, private_files=tuple(private))


def read_settings_text(file: Path) -> str:
    try:
        with file.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise SettingsError(f"{file} is over {MAX_BYTES:,} bytes, which is too large for settings")
        return data.decode("utf-8-sig")
    except OSError as error:
        raise SettingsError(f"cannot read {file}: {error.strerror}; `orkeon init` writes settings") from None
    except UnicodeDecodeError:
        raise SettingsError(f"{file} is not UTF-8; save it again in that encoding") from None


def parse_settings(text: str, file: Path) -> Settings:
    """What the file alone says, with no defaults filled into its models."""
    try:
        return _settings(tomllib.loads(text), file)
    except (ValueError, RecursionError) as error:
        raise SettingsError(f"{file} is not valid TOML: {error}") from None
    except SettingsError as error:
        raise SettingsError(f"{file}: {error.message}") from None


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
        owner = saved if saved.api_key_env == KEY_VARIABLE else chosen
    if os.environ.get(KEY_VARIABLE) and chosen.url and (not owner.url or owner.origin == chosen.origin):
        chosen = evolve(chosen, api_key_env=KEY_VARIABLE)
    return chosen.with_defaults()


def _settings(data: dict[str, Any], file: Path) -> Settings:
    version = data.get("version", VERSION)
    if isinstance(version, int) and version > VERSION:
        raise SettingsError(
            f"its format, version {version}, is newer than this program; upgrade orkeon-forge"
        )
    _checked(data, _TOP, "at the top of the file")
    folder = file.parent
    run = _checked(data.get("run", {}), _RUN, "in [run]")
    run["mounts"] = tuple(_located_mount(spec, folder) for spec in run.get("mounts", ()))
    model = _model(data, "model", ModelSettings(), folder)
    settings = Settings(
        model=model,
        judge=_model(data, "judge", model or ModelSettings(), folder),
        mcp={name: _mcp_server(name, table) for name, table in data.get("mcp", {}).items()},
        path=file,
        **run,
    )
    return evolve(settings, teams=_located(data["teams"], folder)) if "teams" in data else settings


def _checked(table: Any, kinds: Mapping[str, _Kind], where: str) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise SettingsError(f"expected a table {where}")
    faults = []
    for key, value in table.items():
        if key == "api_key":
            faults.append(f"settings hold no key; use `api_key_env` or `api_key_file` {where}")
        elif key not in kinds:
            faults.append(f"unknown key `{key}` {where}, which takes {', '.join(kinds)}")
        elif not kinds[key].accepts(value):
            faults.append(f"`{key}` {where} must be {kinds[key].wanted}")
    if faults:
        raise SettingsError("; ".join(faults))
    return {key: tuple(value) if isinstance(value, list) else value for key, value in table.items()}


def _model(data: dict[str, Any], section: str, base: ModelSettings, folder: Path) -> ModelSettings | None:
    table = _checked(data.get(section, {}), _MODEL, f"in [{section}]")
    if not table:
        return None
    model = base.overridden(table.pop("provider", ""), table.pop("base_url", ""), table.pop("name", ""))
    if "api_key_env" in table or "api_key_file" in table:
        model = evolve(model, api_key_env="", api_key_file=None)
    if "api_key_file" in table:
        table["api_key_file"] = _located(table["api_key_file"], folder)
    return evolve(model, **table).located(folder)


def _mcp_server(name: str, table: Any) -> McpServer:
    server = McpServer(**_checked(table, _MCP, f"in [mcp.{name}]"))
    if bool(server.command) == bool(server.url):
        raise SettingsError(f"[mcp.{name}] needs either `command` or `url`")
    return server


def _located(path: str, folder: Path) -> Path:
    return folder / os.path.expanduser(path)  # noqa: PTH111 - unlike Path's, it accepts an unknown ~user


def _located_mount(spec: str, folder: Path) -> str:
    parts = re.fullmatch(r'"?(.+?)"?(:/[^:]+:\w+)', spec)
    if not parts:
        raise SettingsError(f"the mount `{spec}` must look like FOLDER:/root:ro or FOLDER:/root:rw")
    return f"{_located(parts[1], folder)}{parts[2]}"
