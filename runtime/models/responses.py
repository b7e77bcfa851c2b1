"""OpenAI's Responses protocol, the only one in which its models can reason and use tools at once."""

import json
from typing import Any

from orkeon.grammar.texts import Wording
from orkeon.runtime.models import strict
from orkeon.runtime.models.base import JsonSchema, Message, Refused, Reply, Request, ToolCall
from orkeon.runtime.models.openai import function_tool
from orkeon.runtime.models.profiles import Limits
from orkeon.runtime.models.remote import Remote

_SHORTEST_LIMIT = 16


class Responses(Remote):
    chat_path = "/responses"
    models_path = "/models"
    default_context = 128_000

    def stated_limits(self) -> Limits:
        """OpenAI's list of models gives no sizes, so it is not fetched."""
        return Limits(self.settings.context_tokens, self.settings.max_reply_tokens)

    def body(self, request: Request, limit: int) -> dict[str, Any]:
        body: dict[str, Any] = {
            "model": self.settings.name,
            "input": [item for message in request.messages for item in _items(message)],
            "max_output_tokens": max(limit, _SHORTEST_LIMIT),
            # By default the service keeps every prompt and reply for a month.
            "store": False,
        }
        if "temperature" not in self.refused:
            body["temperature"] = request.temperature
        if request.tools:
            # A strict tool could have no optional argument.
            functions = (function_tool(tool)["function"] for tool in request.tools)
            body["tools"] = [{"type": "function", **function, "strict": False} for function in functions]
            if self.reasons:
                body["include"] = ["reasoning.encrypted_content"]
        return body

    def schema_fields(self, schema: JsonSchema) -> dict[str, Any]:
        if schema.get("type") != "object":
            return {}
        fitted = strict.OPENAI.fit(schema)
        demand = {"name": "answer", "schema": fitted or schema, "strict": fitted is not None}
        return {"text": {"format": {"type": "json_schema", **demand}}}

    def read(self, data: Any, request: Request) -> tuple[Reply, bool]:
        items, usage = data["output"], data.get("usage") or {}
        parts = [part for item in items if item["type"] == "message" for part in item["content"]]
        unfinished = (data.get("incomplete_details") or {}).get("reason")
        refusals = [part["refusal"] for part in parts if part["type"] == "refusal"]
        if refusals or unfinished == "content_filter":
            reason = " ".join(" ".join(refusals).split())[:300] or Wording("models.filtered")
            raise Refused(Wording("models.declined_why", name=self.settings.name, cause=reason))
        reasoning = [item for item in items if item["type"] == "reasoning"]
        # With nothing stored, reasoning can go back only in its encrypted form.
        echo = items if reasoning and all(item.get("encrypted_content") for item in reasoning) else None
        reply = Reply(
            "".join(part["text"] for part in parts if part["type"] == "output_text"),
            tuple(
                ToolCall(item["call_id"], item["name"], item["arguments"], echo)
                for item in items
                if item["type"] == "function_call"
            ),
            int(usage.get("input_tokens") or 0),
            int(usage.get("output_tokens") or 0),
            cut=data.get("status") == "incomplete",
        )
        return reply, bool(reasoning)

    def read_models(self, data: Any) -> dict[str, Limits]:
        return {str(model["id"]): Limits() for model in data["data"]}


def _items(message: Message) -> list[dict[str, Any]]:
    if message.role == "tool":
        return [{"type": "function_call_output", "call_id": message.tool_call_id, "output": message.text}]
    if message.tool_calls and message.tool_calls[0].echo:
        return list(message.tool_calls[0].echo)
    items = [{"role": message.role, "content": message.text}] if message.text else []
    for call in message.tool_calls:
        arguments = json.dumps(call.as_object(), ensure_ascii=False)
        items.append({"type": "function_call", "call_id": call.id, "name": call.name, "arguments": arguments})
    return items
