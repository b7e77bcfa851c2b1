"""Ollama's own protocol: the only one of its three that lets a client set the context size."""

import time
from collections.abc import Mapping
from typing import Any

from attrs import evolve

from orkeon.runtime.events import Emit
from orkeon.runtime.models.base import JsonSchema, Message, ModelError, ModelInfo, Reply, Request, ToolCall
from orkeon.runtime.models.choice import ModelSettings
from orkeon.runtime.models.openai import arguments_of, function_tool
from orkeon.runtime.models.remote import PROBE_SECONDS, Remote
from orkeon.runtime.models.wire import Rejected


class Ollama(Remote):
    chat_path = "/api/chat"
    models_path = "/api/tags"
    # Ollama reserves memory for the whole context, so a model's full size is used only on request.
    default_context = 16_384

    def __init__(self, settings: ModelSettings, key: str, emit: Emit) -> None:
        super().__init__(settings, key, emit)
        self.root = settings.url.removesuffix("/v1").removesuffix("/api")
        self._card: dict[str, Any] | None = None
        self._absent = False

    @property
    def card(self) -> dict[str, Any]:
        """What the server knows of the model. Empty on a fault, which the first chat then reports."""
        if self._card is None:
            try:
                deadline = time.monotonic() + PROBE_SECONDS
                card = self.wire.call(f"{self.root}/api/show", {"model": self.settings.name}, deadline, 0)
            except ModelError as error:
                card = None
                self._absent = isinstance(error, Rejected) and self.settings.name in error.reason
            self._card = card if isinstance(card, dict) else {}
        return self._card

    @property
    def info(self) -> ModelInfo:
        info, facts = super().info, self.card.get("model_info") or {}
        trained = facts.get(f"{facts.get('general.architecture')}.context_length") or info.context_tokens
        return evolve(
            info,
            context_tokens=min(info.context_tokens, trained),
            native_tools=info.native_tools and "tools" in (self.card.get("capabilities") or ["tools"]),
        )

    def probe(self) -> Mapping[str, int]:
        models = super().probe()
        if self.card:
            return {self.settings.name: 0}
        if self._absent:
            raise self.no_such_model()
        return {name.removesuffix(":latest"): 0 for name in models}

    def no_such_model(self) -> ModelError:
        name = self.settings.name
        return ModelError(f"{self.wire.host} has no model `{name}`; run `ollama pull {name}` or pass --model")

    def body(self, request: Request, limit: int) -> dict[str, Any]:
        names = {call.id: call.name for message in request.messages for call in message.tool_calls}
        options = {
            "num_ctx": self.info.context_tokens,
            "num_predict": limit,
            "temperature": request.temperature,
        }
        body: dict[str, Any] = {
            "model": self.settings.name,
            "messages": [_message(message, names) for message in request.messages],
            "stream": False,
            "options": options,
            # By default Ollama drops whatever overflows the context, in silence.
            "truncate": False,
            "shift": False,
        }
        if request.tools:
            body["tools"] = [function_tool(tool) for tool in request.tools]
        return body

    def schema_fields(self, schema: JsonSchema) -> dict[str, Any]:
        return {"format": schema}

    def read(self, data: Any) -> tuple[Reply, bool]:
        message = data["message"]
        calls = tuple(
            ToolCall(
                str(call.get("id") or f"call_{n}"), call["function"]["name"], arguments_of(call["function"])
            )
            for n, call in enumerate(message.get("tool_calls") or ())
        )
        counts = int(data.get("prompt_eval_count") or 0), int(data.get("eval_count") or 0)
        cut = data.get("done_reason") == "length" or data.get("done") is False
        return Reply(message.get("content") or "", calls, *counts, cut=cut), bool(message.get("thinking"))

    def read_models(self, data: Any) -> dict[str, int]:
        return {str(model["name"]): 0 for model in data["models"]}


def _message(message: Message, tool_names: Mapping[str, str]) -> dict[str, Any]:
    fields: dict[str, Any] = {"role": message.role, "content": message.text}
    if message.role == "tool":
        fields["tool_name"] = tool_names.get(message.tool_call_id, "")
    if message.tool_calls:
        fields["tool_calls"] = [
            {"function": {"name": call.name, "arguments": call.as_object()}} for call in message.tool_calls
        ]
    return fields
