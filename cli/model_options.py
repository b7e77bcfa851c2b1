"""The options shared by every command that uses a model."""

from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from orkeon.runtime.settings import Settings

_OPTIONS = (
    click.option("--provider", metavar="NAME", help="ollama, openai, anthropic, custom or local."),
    click.option("--base-url", metavar="URL", help="The model server's address."),
    click.option("--model", metavar="NAME", help="The model's name; for local, a hub name or a GGUF file."),
    click.option(
        "--settings",
        type=click.Path(dir_okay=False, path_type=Path),
        help="A settings file to use in place of the one in your config folder.",
    ),
)


def model_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the four options. The command gets one `settings` argument, which loads them when called."""

    @wraps(command)
    def with_settings(
        *arguments: Any,
        provider: str | None,
        base_url: str | None,
        model: str | None,
        settings: Path | None,
        **others: Any,
    ) -> Any:
        @cache
        def load() -> "Settings":
            from orkeon.runtime.settings_layers import load_settings

            return load_settings(settings, provider, base_url, model)

        return command(*arguments, settings=load, **others)

    for option in reversed(_OPTIONS):
        option(with_settings)
    return with_settings
