"""What every HTTP provider shares: finding out what a server accepts, and working around the rest."""

import json
import re
import time
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

from attrs import evolve

from orkeon.runtime.events import Emit
from orkeon.runtime.models.base import (
    JsonSchema,
    ModelError,
    ModelInfo,
    PromptTooLong,
    Reply,
    Request,
    ToolsUnsupported,
)
from orkeon.runtime.models.choice import ModelSettings
from orkeon.runtime.models.replies import estimate_tokens, is_json, without_reasoning
from orkeon.runtime.models.structured import with_schema_in_prompt
from orkeon.runtime.models.wire import Rejected, Wire

PROBE_SECONDS = 5
# Reasoning counts against a reply's limit, so a model seen to reason gets this much more.
REASONING_TOKENS = 8192

_TOO_LONG = re.compile(
    r"context.(length|size|window|limit)|(prompt|input) is too long|too many (input )?tokens", re.IGNORECASE
)
_NO_SUCH_MODEL = re.compile(
    r"model.{0,120}(not.found|not exist)|(unknown|invalid|no such|not a valid) model|^model: ", re.IGNORECASE
)
_SCHEMA = re.compile(r"schema|format|grammar", re.IGNORECASE)
_TOOLS = re.compile(r"tool|function", re.IGNORECASE)
# What reasoning models object to, and the words in which they do so.
_OBJECTIONS = {
    "temperature": "temperature",
    "max_tokens": "max_completion_tokens|[Uu]nsupported.*max_tokens",
    "reasoning with tools": "reasoning_effort",
}
_MALFORMED = (KeyError, IndexError, TypeError, AttributeError, ValueError)


class Remote(ABC):
    """A subclass only translates requests and replies. What is learnt here holds for the process."""

    chat_path: str
    models_path: str
    default_context: int

    def __init__(self, settings: ModelSettings, key: str, emit: Emit) -> None:
        self.settings = settings
        self.root = settings.url
        self.wire = Wire(settings, key, self.headers(key), emit)
        # What the server has objected to, and requests now do without.
        self.refused: set[str] = set()
        self._takes_schemas: bool | None = None
        self._ignores_schemas = False
        self._reasons = False

    def headers(self, key: str) -> dict[str, str]:
        return {"Authorization": f"Bearer {key}"} if key else {}

    @abstractmethod
    def body(self, request: Request, limit: int) -> dict[str, Any]:
        """The request in the server's terms, without its schema."""

    @abstractmethod
    def schema_fields(self, schema: JsonSchema) -> dict[str, Any]:
        """What to add to the body to enforce a schema; nothing when the protocol cannot express it."""

    @abstractmethod
    def read(self, data: Any) -> tuple[Reply, bool]:
        """The reply, and whether the model reasoned apart from its text."""

    @abstractmethod
    def read_models(self, data: Any) -> dict[str, int]: ...

    @property
    def info(self) -> ModelInfo:
        settings = self.settings
        context = settings.context_tokens or self.default_context
        return ModelInfo(
            settings.provider, settings.name, self.wire.host, context, "tools" not in self.refused
        )

    def probe(self) -> Mapping[str, int]:
        try:
            deadline = time.monotonic() + PROBE_SECONDS
            return self.read_models(self.wire.call(self.root + self.models_path, None, deadline, retries=1))
        except Rejected as error:
            if error.http_status == 401:
                raise
        except _MALFORMED:
            pass
        # A server may well chat and yet keep no list of models.
        return {}

    def complete(self, request: Request) -> Reply:
        deadline = None if request.seconds is None else time.monotonic() + request.seconds
        limit = self._limit(request)
        reply = self._answer(request, deadline)
        if reply.cut and self._limit(request) > limit and (again := after(request, reply)):
            return with_cost_of(reply, self._answer(again, deadline))
        return reply

    def _answer(self, request: Request, deadline: float | None) -> Reply:
        enforce = self._takes_schemas is not False
        while True:
            fields = self.schema_fields(request.schema) if request.schema is not None and enforce else {}
            asked = request if fields and not self._ignores_schemas else with_schema_in_prompt(request)
            body = self.body(asked, self._limit(asked))
            try:
                data = self.wire.call(self.root + self.chat_path, body | fields, deadline)
                break
            except Rejected as error:
                self._raise_if_final(error)
                if self._adapt(error, asked, body):
                    continue
                unexplained = error.http_status in (400, 422, 501)
                if request.tools and (_TOOLS.search(error.reason) or (unexplained and not fields)):
                    self.refused.add("tools")
                    raise ToolsUnsupported(error.message) from None
                if not fields or not (unexplained or _SCHEMA.search(error.reason)):
                    raise self._explained(error) from None
                enforce = False
        reply = self._reply(data, body)
        # One odd schema does not count against a server that has taken others.
        if self._takes_schemas is None and (fields or not enforce):
            self._takes_schemas = enforce
        if fields and reply.text and not reply.text.lstrip().startswith(("{", "[", '"')):
            self._ignores_schemas = True
        if fields and reply.cut and reply.text.rstrip().endswith(("}", "]")) and is_json(reply.text):
            # Ollama's grammar lets a model pad a finished value with blanks up to the limit.
            return evolve(reply, text=reply.text.strip(), cut=False)
        return reply

    def _raise_if_final(self, error: Rejected) -> None:
        if _TOO_LONG.search(error.reason) or error.http_status == 413:
            raise PromptTooLong(
                f"the prompt does not fit {self.settings.name} ({error.message}); "
                "set `context_tokens` in the settings to the size that the server gives it"
            ) from None
        if _NO_SUCH_MODEL.search(error.reason):
            raise self.no_such_model() from None

    def no_such_model(self) -> ModelError:
        return ModelError(
            f"{self.wire.host} has no model `{self.settings.name}`; pass --model or run `orkeon init`"
        )

    def _adapt(self, error: Rejected, request: Request, body: Mapping[str, Any]) -> bool:
        """Note what the server objects to. True when the request now comes out differently."""
        self.refused |= {habit for habit, sign in _OBJECTIONS.items() if re.search(sign, error.reason)}
        self._reasons |= "output limit was reached" in error.reason
        return self.body(request, self._limit(request)) != body

    def _limit(self, request: Request) -> int:
        if not self._reasons:
            return request.limit()
        # Some servers refuse a limit that the context could not hold.
        used = estimate_tokens(repr((request.messages, request.tools))) + request.max_tokens
        return request.limit(max(0, min(REASONING_TOKENS, self.info.context_tokens - used)))

    def _explained(self, error: Rejected) -> ModelError:
        if error.http_status in (404, 405):
            return ModelError(f"{error.message}; check the model and the base URL, {self.root}")
        return error

    def _reply(self, data: Any, body: Mapping[str, Any]) -> Reply:
        try:
            reply, reasoned = self.read(data)
            answer = without_reasoning(reply.text)
        except _MALFORMED:
            raise ModelError(
                f"{self.wire.host} sent a reply that the `{self.settings.provider}` provider cannot read; "
                "check the provider and the base URL"
            ) from None
        if reasoned or answer != reply.text:
            self._reasons = True
        if reply.prompt_tokens <= 0 and reply.completion_tokens <= 0:
            written = reply.text + "".join(f"{call.name} {call.arguments}" for call in reply.tool_calls)
            sent = estimate_tokens(json.dumps(body, ensure_ascii=False))
            reply = evolve(
                reply, prompt_tokens=sent, completion_tokens=estimate_tokens(written), estimated=True
            )
        return evolve(reply, text=answer)


def after(request: Request, discarded: Reply) -> Request | None:
    """The same request once a reply has been paid for and thrown away, if the budget allows another."""
    if request.tokens_left is None:
        return request
    left = request.tokens_left - discarded.prompt_tokens - discarded.completion_tokens
    return evolve(request, tokens_left=left) if left > 0 else None


def with_cost_of(discarded: Reply, reply: Reply) -> Reply:
    return evolve(
        reply,
        prompt_tokens=reply.prompt_tokens + discarded.prompt_tokens,
        completion_tokens=reply.completion_tokens + discarded.completion_tokens,
    )
