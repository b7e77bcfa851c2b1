"""The Chat Completions protocol, as OpenAI and compatible servers speak it."""

import json
from typing import Any

from orkeon.runtime.events import Emit
from orkeon.runtime.models import strict
from orkeon.runtime.models.base import JsonSchema, Message, Refused, Reply, Request, ToolCall, ToolSpec
from orkeon.runtime.models.choice import ModelSettings
from orkeon.runtime.models.remote import Remote


class OpenAIStyle(Remote):
    chat_path = "/chat/completions"
    models_path = "/models"

    def __init__(self, settings: ModelSettings, key: str, emit: Emit) -> None:
        super().__init__(settings, key, emit)
        self._official = settings.provider == "openai"
        self.default_context = 128_000 if self._official else 8192
        self.served_by_ollama = False

    def body(self, request: Request, limit: int) -> dict[str, Any]:
        # OpenAI has renamed the limit, and some other servers ignore the new name in silence.
        newer = self.settings.origin == ModelSettings("openai").origin or "max_tokens" in self.refused
        body: dict[str, Any] = {
            "model": self.settings.name,
            "messages": [_message(message) for message in request.messages],
            "max_completion_tokens" if newer else "max_tokens": limit,
        }
        if "temperature" not in self.refused:
            body["temperature"] = request.temperature
        if request.tools:
            body["tools"] = [function_tool(tool) for tool in request.tools]
            if "reasoning with tools" in self.refused:
                body["reasoning_effort"] = "none"
        return body

    def schema_fields(self, schema: JsonSchema) -> dict[str, Any]:
        fitted = (strict.OPENAI if self._official else strict.COMPATIBLE).fit(schema)
        if self._official and schema.get("type") != "object":
            return {}
        demand = {"name": "answer", "schema": fitted or schema, "strict": fitted is not None}
        return {"response_format": {"type": "json_schema", "json_schema": demand}}

    def read(self, data: Any) -> tuple[Reply, bool]:
        self.served_by_ollama = data.get("system_fingerprint") == "fp_ollama"
        choice, usage = data["choices"][0], data.get("usage") or {}
        message, finish = choice["message"], choice.get("finish_reason")
        if message.get("refusal") or finish == "content_filter":
            reason = " ".join(str(message.get("refusal") or "stopped by its content filter").split())
            raise Refused(f"{self.settings.name} refused to answer: {reason[:300]}")
        content = message.get("content") or ""
        if isinstance(content, list):
            content = "".join(part["text"] for part in content if part.get("type") == "text")
        calls = tuple(
            ToolCall(
                str(call.get("id") or f"call_{number}"),
                str(call["function"]["name"]),
                arguments_of(call["function"]),
                echo=message.get("reasoning_content"),
            )
            for number, call in enumerate(message.get("tool_calls") or ())
        )
        counts = int(usage.get("prompt_tokens") or 0), int(usage.get("completion_tokens") or 0)
        hidden = (usage.get("completion_tokens_details") or {}).get("reasoning_tokens")
        reasoned = bool(hidden or message.get("reasoning_content") or message.get("reasoning"))
        return Reply(content, calls, *counts, cut=finish == "length"), reasoned

    def read_models(self, data: Any) -> dict[str, int]:
        return {
            str(model["id"]): int(model.get("max_model_len") or model.get("context_length") or 0)
            for model in data["data"]
        }


def function_tool(tool: ToolSpec) -> dict[str, Any]:
    function = {"name": tool.name, "description": tool.description, "parameters": tool.parameters}
    return {"type": "function", "function": function}


def arguments_of(function: Any) -> dict[str, Any] | str:
    arguments = function.get("arguments") or {}
    return arguments if isinstance(arguments, dict | str) else json.dumps(arguments)


def _message(message: Message) -> dict[str, Any]:
    fields: dict[str, Any] = {"role": message.role, "content": message.text}
    if message.role == "tool":
        fields["tool_call_id"] = message.tool_call_id
    if message.tool_calls:
        fields["tool_calls"] = [
            {
                "id": call.id,
                "type": "function",
                "function": {
                    "name": call.name,
                    "arguments": json.dumps(call.as_object(), ensure_ascii=False),
                },
            }
            for call in message.tool_calls
        ]
        if reasoning := message.tool_calls[0].echo:
            fields["reasoning_content"] = reasoning
    return fields
