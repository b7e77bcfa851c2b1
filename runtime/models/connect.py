"""From settings to a model."""

from importlib import import_module

from orkeon.grammar.texts import Wording
from orkeon.runtime.events import Emit, silent
from orkeon.runtime.models.base import Model, ModelError, Provider, Unavailable
from orkeon.runtime.models.model_settings import ModelSettings

# Named and not imported, so that a run loads only the provider that it uses.
_PROVIDERS = {
    "ollama": ("ollama", "Ollama"),
    "openai": ("compatible", "Compatible"),
    "custom": ("compatible", "Compatible"),
    "anthropic": ("anthropic", "Anthropic"),
    "local": ("local", "Local"),
}


def connect(settings: ModelSettings | None, emit: Emit = silent, unattended: bool = False) -> Provider:
    """Nothing is sent or loaded yet. An unattended run waits for the network, as it may start at wake."""
    if settings is None:
        raise Unavailable(Wording("models.none"))
    if settings.provider != "local" and not settings.url:
        raise Unavailable(Wording("models.no_address"))
    if not settings.name:
        raise Unavailable(Wording("models.no_name"))
    key = settings.read_key()
    if not key and settings.key.file:
        raise Unavailable(Wording("models.key_file_empty", url=settings.url, file=settings.key.file))
    if not key and settings.key.env:
        raise Unavailable(Wording("models.key_unset", url=settings.url, variable=settings.key.env))
    module, name = _PROVIDERS[settings.provider]
    if settings.provider == "openai" and settings.origin == ModelSettings("openai").origin:
        module, name = "responses", "Responses"
    kind = getattr(import_module(f"{__package__}.{module}"), name)
    provider: Provider = kind(settings, key, emit, unattended)
    return provider


def ensure_reachable(model: Model) -> None:
    """Refuse before work starts when what `connect` gave cannot be used. Spends no tokens."""
    try:
        if isinstance(model, Provider):
            model.probe()
    except ModelError as error:
        raise Unavailable(error.message) from None
