"""Ollama's own protocol: the only one of its three that lets a client set the context size."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from attrs import evolve

from orkeon.grammar.texts import Wording
from orkeon.runtime.models.base import JsonSchema, Message, ModelError, ModelInfo, Reply, Request, ToolCall
from orkeon.runtime.models.openai import arguments_of, function_tool
from orkeon.runtime.models.profiles import Limits
from orkeon.runtime.models.remote import PROBE_SECONDS, Remote
from orkeon.runtime.models.wire import Rejected


class Ollama(Remote):
    chat_path = "/api/chat"
    models_path = "/api/tags"
    # Ollama reserves memory for the whole context, so a model's full size is used only on request.
    default_context = 16_384
    _absent = False

    @property
    def root(self) -> str:
        return super().root.removesuffix("/v1").removesuffix("/api")

    @cached_property
    def card(self) -> dict[str, Any]:
        """What the server knows of the model. Empty on a fault, which the first chat then reports."""
        try:
            card = self.wire.call(
                f"{self.root}/api/show", {"model": self.settings.name}, None, 0, PROBE_SECONDS
            )
        except ModelError as error:
            self._absent = isinstance(error, Rejected) and self.settings.name in error.reason
            return {}
        return card if isinstance(card, dict) else {}

    def stated_limits(self) -> Limits:
        facts = self.card.get("model_info") or {}
        context = self.settings.context_tokens or self.default_context
        trained = facts.get(f"{facts.get('general.architecture')}.context_length") or context
        weights = facts.get("general.parameter_count") or 0
        return Limits(min(context, trained), self.settings.max_reply_tokens, weights)

    @property
    def info(self) -> ModelInfo:
        info = super().info
        takes_tools = "tools" in (self.card.get("capabilities") or ["tools"])
        return evolve(info, native_tools=info.native_tools and takes_tools)

    def probe(self) -> Mapping[str, int]:
        models = super().probe()
        if self.card:
            return {self.settings.name: 0}
        if self._absent:
            raise self.no_such_model()
        return {name.removesuffix(":latest"): 0 for name in models}

    def no_such_model(self) -> ModelError:
        name = self.settings.name
        return ModelError(Wording("models.not_pulled", host=self.wire.host, name=name))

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

    def read(self, data: Any, request: Request) -> tuple[Reply, bool]:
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

    def read_models(self, data: Any) -> dict[str, Limits]:
        return {str(model["name"]): Limits() for model in data["models"]}


def _message(message: Message, tool_names: Mapping[str, str]) -> dict[str, Any]:
    fields: dict[str, Any] = {"role": message.role, "content": message.text}
    if message.role == "tool":
        fields["tool_name"] = tool_names.get(message.tool_call_id, "")
    if message.tool_calls:
        fields["tool_calls"] = [
            {"function": {"name": call.name, "arguments": call.as_object()}} for call in message.tool_calls
        ]
    return fields
