"""An OpenAI-compatible server that may turn out to be Ollama.

Ollama's compatible endpoint ignores the context size and cuts long prompts in silence. It signs its
replies, so the first one tells us to move to its own protocol.
"""

import time
from collections.abc import Mapping
from functools import cache

from attrs import evolve

from orkeon.runtime.events import Emit
from orkeon.runtime.models.base import ModelInfo, Reply, Request
from orkeon.runtime.models.model_settings import ModelSettings
from orkeon.runtime.models.ollama import Ollama
from orkeon.runtime.models.openai import OpenAIStyle
from orkeon.runtime.models.overflow import OLLAMA_CONTEXT, require_read_whole
from orkeon.runtime.models.remote import Remote, after, with_cost_of


class Compatible:
    def __init__(self, settings: ModelSettings, key: str, emit: Emit, unattended: bool = False) -> None:
        self._compatible = OpenAIStyle(settings, key, emit, unattended)
        self._current: Remote = self._compatible
        self._native = cache(lambda: Ollama(settings, key, emit, unattended))

    @property
    def info(self) -> ModelInfo:
        return self._current.info

    def probe(self) -> Mapping[str, int]:
        return self._current.probe()

    def complete(self, request: Request) -> Reply:
        started, used = time.monotonic(), self._current
        reply = used.complete(request)
        is_ollama = self._compatible.served_by_ollama
        if used is not self._compatible:
            return reply
        # Behind a gateway, the signature comes through and the native endpoint does not.
        if not is_ollama or not self._native().card:
            if is_ollama and not used.settings.context_tokens:
                used.settings = evolve(used.settings, context_tokens=OLLAMA_CONTEXT)
            require_read_whole(request, reply, used.wire.host, is_ollama)
            return reply
        self._current = self._native()
        if not (again := after(request, reply)):
            return evolve(reply, cut=True)
        if request.seconds is not None:
            again = evolve(again, seconds=request.seconds - (time.monotonic() - started))
        return with_cost_of(reply, self._current.complete(again))
