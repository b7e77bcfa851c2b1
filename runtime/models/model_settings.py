"""Which model is used, where it is, and which key may go there."""

import os
import re
from pathlib import Path
from urllib.parse import urlsplit

from attrs import evolve, field

from orkeon.grammar.frozen import frozen
from orkeon.grammar.texts import Wording
from orkeon.runtime.secret import Headers, Secret, SettingsError
from orkeon.runtime.waking import LOOPBACK

KEY_VARIABLE = "ORKEON_API_KEY"


@frozen
class Preset:
    base_url: str = ""
    name: str = ""
    api_key_env: str = ""


PROVIDERS = {
    "ollama": Preset("http://localhost:11434", "llama3.2"),
    "openai": Preset("https://api.openai.com/v1", "gpt-5.6-sol", "OPENAI_API_KEY"),
    "anthropic": Preset("https://api.anthropic.com", "claude-sonnet-5-5", "ANTHROPIC_API_KEY"),
    "custom": Preset(),
    "local": Preset(name="HuggingFaceTB/SmolLM3-3B"),
}


@frozen
class ModelSettings:
    """Says where the key is kept, and never holds it."""

    provider: str = ""
    name: str = ""
    base_url: str = ""
    key: Secret = field(factory=Secret)
    # 0 leaves them to the provider.
    context_tokens: int = 0
    max_reply_tokens: int = 0
    headers: Headers = field(factory=dict, hash=False)

    @property
    def url(self) -> str:
        preset = PROVIDERS.get(self.provider)
        return (self.base_url or (preset.base_url if preset else "")).rstrip("/")

    @property
    def origin(self) -> tuple[str, str, int]:
        parts = urlsplit(self.url)
        return parts.scheme, parts.hostname or "", parts.port or (443 if parts.scheme == "https" else 80)

    @property
    def on_this_machine(self) -> bool:
        return self.provider == "local" or self.origin[1] in LOOPBACK

    def overridden(self, provider: str | None, base_url: str | None, name: str | None) -> "ModelSettings":
        """Apply one layer of choices. A key or a header stays with the host that it was set up for."""
        new = self
        if provider:
            provider = _known_provider(provider)
            changed = self.provider not in ("", provider)
            new = ModelSettings(provider) if changed else evolve(new, provider=provider)
        if base_url:
            if new.provider == "local":
                if provider:
                    raise SettingsError(Wording("settings.local_has_no_url"))
                new = ModelSettings()
            new = evolve(new, base_url=_checked_url(base_url))
        if name:
            new = evolve(new, name=name)
        if new.origin != self.origin:
            return ModelSettings(new.provider, new.name, new.base_url)
        sized = self if new.name == self.name else ModelSettings()
        new = evolve(new, context_tokens=sized.context_tokens, max_reply_tokens=sized.max_reply_tokens)
        return evolve(new, key=self.key, headers=self.headers)

    def with_key_in(self, variable: str) -> "ModelSettings":
        return evolve(self, key=evolve(self.key, env=variable))

    def with_defaults(self) -> "ModelSettings":
        provider = self.provider or "custom"
        preset = PROVIDERS[provider]
        new = evolve(self, provider=provider, name=self.name or preset.name, base_url=self.url)
        if not new.key and new.origin == ModelSettings(provider).origin:
            return new.with_key_in(preset.api_key_env)
        return new

    def located(self, folder: Path) -> "ModelSettings":
        """An embedded model's name may be a path, from `folder`."""
        path = folder / os.path.expanduser(self.name)  # noqa: PTH111 - Path's raises on an unknown ~user
        if self.provider == "local" and self.name and (self.name[0] in ".~" or path.exists()):
            return evolve(self, name=str(path))
        return self

    def read_key(self) -> str:
        key = self.key.read()
        if not key.isascii() or " " in key:
            raise SettingsError(Wording("settings.key_not_alone", place=self.key.place))
        return key


def _known_provider(provider: str) -> str:
    if provider.strip().lower() not in PROVIDERS:
        raise SettingsError(
            Wording("settings.unknown_provider", provider=provider, known=", ".join(PROVIDERS))
        )
    return provider.strip().lower()


def _checked_url(url: str) -> str:
    # The messages leave the URL out, since it may hold a key.
    url = url.strip()
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        valid = False
    if not valid or not url.isprintable() or " " in url:
        raise SettingsError(Wording("settings.bad_url"))
    if "@" in parts.netloc or parts.fragment or not re.fullmatch(r"(api-version=[\w.-]+)?", parts.query):
        raise SettingsError(Wording("settings.secret_in_url", variable=KEY_VARIABLE))
    return url
