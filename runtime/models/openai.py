"""The Chat Completions protocol, as OpenAI and compatible servers speak it."""

import json
from typing import Any, NamedTuple

from orkeon.grammar.texts import Wording
from orkeon.runtime.models import strict
from orkeon.runtime.models.base import JsonSchema, Message, Refused, Reply, Request, ToolCall, ToolSpec
from orkeon.runtime.models.profiles import Limits
from orkeon.runtime.models.remote import Remote

# Each server has its own name for a model's context size: vLLM, Together and OpenRouter, Mistral, Groq.
_CONTEXT_FIELDS = ("max_model_len", "context_length", "max_context_length", "context_window")
# What Gemini takes for a call whose signature is lost, as after a resume.
_UNSIGNED = {"google": {"thought_signature": "skip_thought_signature_validator"}}


class _Echo(NamedTuple):
    reasoning: Any = None
    # Gemini's thought signature.
    extra_content: Any = None


class OpenAIStyle(Remote):
    chat_path = "/chat/completions"
    models_path = "/models"
    default_context = 8192
    served_by_ollama = False

    def headers(self, key: str) -> dict[str, str]:
        if key and "?api-version=" in self.settings.url:  # Azure
            return {"api-key": key}
        return super().headers(key)

    def body(self, request: Request, limit: int) -> dict[str, Any]:
        # OpenAI has renamed the limit, and some other servers ignore the new name in silence.
        newer = "max_tokens" in self.refused
        body: dict[str, Any] = {
            "model": self.settings.name,
            "messages": self._messages(request),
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
        official = self.settings.provider == "openai"
        fitted = (strict.OPENAI if official else strict.COMPATIBLE).fit(schema)
        if official and schema.get("type") != "object":
            return {}
        demand = {"name": "answer", "schema": fitted or schema, "strict": fitted is not None}
        return {"response_format": {"type": "json_schema", "json_schema": demand}}

    def read(self, data: Any, request: Request) -> tuple[Reply, bool]:
        self.served_by_ollama = data.get("system_fingerprint") == "fp_ollama"
        choice, usage = data["choices"][0], data.get("usage") or {}
        message, finish = choice["message"], choice.get("finish_reason")
        if message.get("refusal") or finish == "content_filter":
            reason = " ".join(str(message.get("refusal") or "").split())[:300] or Wording("models.filtered")
            raise Refused(Wording("models.declined_why", name=self.settings.name, cause=reason))
        content = message.get("content") or ""
        if isinstance(content, list):
            content = "".join(part["text"] for part in content if part.get("type") == "text")
        calls = tuple(
            ToolCall(
                str(call.get("id") or f"call_{number}"),
                str(call["function"]["name"]),
                arguments_of(call["function"]),
                echo=_Echo(message.get("reasoning_content"), call.get("extra_content")),
            )
            for number, call in enumerate(message.get("tool_calls") or ())
        )
        read, written = int(usage.get("prompt_tokens") or 0), int(usage.get("completion_tokens") or 0)
        # Gemini counts its thinking in the total alone.
        uncounted = max(0, int(usage.get("total_tokens") or 0) - read - written) if read else 0
        hidden = uncounted or (usage.get("completion_tokens_details") or {}).get("reasoning_tokens")
        reasoned = bool(hidden or message.get("reasoning_content") or message.get("reasoning"))
        return Reply(content, calls, read, written + uncounted, cut=finish == "length"), reasoned

    def read_models(self, data: Any) -> dict[str, Limits]:
        models = data if isinstance(data, list) else data["data"]
        listed = {str(model["id"]): _limits(model) for model in models}
        # Gemini lists `models/NAME`, and answers to either.
        if prefixed := listed.pop(f"models/{self.settings.name}", None):
            listed[self.settings.name] = prefixed
        return listed

    def _messages(self, request: Request) -> list[dict[str, Any]]:
        messages: list[dict[str, Any]] = []
        for message in request.messages:
            after_tool = bool(messages) and messages[-1]["role"] == "tool"
            if message.role == "user" and after_tool and "user after tool" in self.refused:
                messages.append({"role": "assistant", "content": "OK."})
            messages.append(_message(message, _UNSIGNED if "unsigned calls" in self.refused else None))
        return messages


def _limits(model: Any) -> Limits:
    context = next((model[name] for name in _CONTEXT_FIELDS if model.get(name)), 0)
    reply = (model.get("top_provider") or model).get("max_completion_tokens")
    weights = (model.get("meta") or {}).get("n_params")  # llama.cpp
    return Limits(int(context), int(reply or 0), int(weights or 0))


def function_tool(tool: ToolSpec) -> dict[str, Any]:
    function = {"name": tool.name, "description": tool.description, "parameters": tool.parameters}
    return {"type": "function", "function": function}


def arguments_of(function: Any) -> dict[str, Any] | str:
    arguments = function.get("arguments") or {}
    return arguments if isinstance(arguments, dict | str) else json.dumps(arguments)


def _message(message: Message, stand_in_signature: Any) -> dict[str, Any]:
    fields: dict[str, Any] = {"role": message.role, "content": message.text}
    if message.role == "tool":
        fields["tool_call_id"] = message.tool_call_id
    for call in message.tool_calls:
        function = {"name": call.name, "arguments": json.dumps(call.as_object(), ensure_ascii=False)}
        sent = {"id": call.id, "type": "function", "function": function}
        echo = call.echo or _Echo(extra_content=stand_in_signature)
        if echo.extra_content:
            sent["extra_content"] = echo.extra_content
        if echo.reasoning:
            fields["reasoning_content"] = echo.reasoning
        fields.setdefault("tool_calls", []).append(sent)
    return fields
