"""Anthropic's Messages protocol."""

import hashlib
from typing import Any

from orkeon.grammar.texts import Wording
from orkeon.runtime.models import strict
from orkeon.runtime.models.base import JsonSchema, Message, Refused, Reply, Request, ToolCall
from orkeon.runtime.models.overflow import require_read_whole
from orkeon.runtime.models.profiles import Limits
from orkeon.runtime.models.remote import Remote

_INPUT_COUNTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
_CACHED = {"cache_control": {"type": "ephemeral"}}


class Anthropic(Remote):
    chat_path = "/v1/messages"
    models_path = "/v1/models?limit=1000"
    default_context = 200_000

    @property
    def root(self) -> str:
        return super().root.removesuffix("/v1")

    def headers(self, key: str) -> dict[str, str]:
        return {"anthropic-version": "2023-06-01"} | ({"x-api-key": key} if key else {})

    def complete(self, request: Request) -> Reply:
        reply = super().complete(request)
        require_read_whole(request, reply, self.wire.host)
        return reply

    def body(self, request: Request, limit: int) -> dict[str, Any]:
        body: dict[str, Any] = {"model": self.settings.name, "max_tokens": limit, "messages": _turns(request)}
        if system := "\n\n".join(message.text for message in request.messages if message.role == "system"):
            body["system"] = [{"type": "text", "text": system, **_CACHED}]
        if "temperature" not in self.refused:
            body["temperature"] = min(request.temperature, 1.0)
        if request.tools:
            body["tools"] = [
                {"name": tool.name, "description": tool.description, "input_schema": tool.parameters}
                for tool in request.tools
            ]
            # Writing to the cache costs extra, so only a conversation that will go on is kept.
            if body["messages"]:
                last = body["messages"][-1]["content"]
                last[-1] = last[-1] | _CACHED
        return body

    def schema_fields(self, schema: JsonSchema) -> dict[str, Any]:
        fitted = strict.ANTHROPIC.fit(schema)
        return {"output_config": {"format": {"type": "json_schema", "schema": fitted}}} if fitted else {}

    def read(self, data: Any, request: Request) -> tuple[Reply, bool]:
        blocks, stop, usage = data["content"] or (), data.get("stop_reason"), data.get("usage") or {}
        if stop == "refusal":
            raise Refused(Wording("models.declined", name=self.settings.name))
        thinking = [block for block in blocks if block["type"] in ("thinking", "redacted_thinking")]
        echo = (_prefix(request, len(request.messages)), blocks) if thinking else None
        reply = Reply(
            "".join(block["text"] for block in blocks if block["type"] == "text"),
            tuple(
                ToolCall(block["id"], block["name"], block["input"], echo=echo)
                for block in blocks
                if block["type"] == "tool_use"
            ),
            prompt_tokens=sum(int(usage.get(name) or 0) for name in _INPUT_COUNTS),
            completion_tokens=int(usage.get("output_tokens") or 0),
            cut=stop in ("max_tokens", "model_context_window_exceeded"),
        )
        return reply, bool(thinking)

    def read_models(self, data: Any) -> dict[str, Limits]:
        return {
            str(model["id"]): Limits(
                int(model.get("max_input_tokens") or 0), int(model.get("max_tokens") or 0)
            )
            for model in data["data"]
        }


def _prefix(request: Request, end: int) -> bytes:
    return hashlib.sha256(repr((request.tools, request.messages[:end])).encode()).digest()


def _turns(request: Request) -> list[dict[str, Any]]:
    """Roles alternate, so the results of parallel tool calls share one user turn."""
    turns: list[dict[str, Any]] = []
    for index, message in enumerate(request.messages):
        if message.role == "system" or not (blocks := _signed(request, index) or _blocks(message)):
            continue
        role = "assistant" if message.role == "assistant" else "user"
        if not turns or turns[-1]["role"] != role:
            turns.append({"role": role, "content": []})
        turns[-1]["content"] += blocks
    return turns


def _signed(request: Request, index: int) -> list[dict[str, Any]]:
    """A turn with thinking goes back as it came. Its signature covers all that stood before it, so once any
    of that has changed, as when a tool's result is forgotten, the turn goes back without its thinking."""
    calls = request.messages[index].tool_calls
    if not calls or not calls[0].echo:
        return []
    prefix, blocks = calls[0].echo
    return list(blocks) if prefix == _prefix(request, index) else []


def _blocks(message: Message) -> list[dict[str, Any]]:
    if message.role == "tool":
        return [{"type": "tool_result", "tool_use_id": message.tool_call_id, "content": message.text}]
    blocks: list[dict[str, Any]] = [{"type": "text", "text": message.text}] if message.text.strip() else []
    return blocks + [
        {"type": "tool_use", "id": call.id, "name": call.name, "input": call.as_object()}
        for call in message.tool_calls
    ]
