"""What every HTTP provider shares: finding out what a server accepts, and working around the rest."""

import json
import re
import time
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

from attrs import evolve

from orkeon.grammar.texts import Wording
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
from orkeon.runtime.models.model_settings import ModelSettings
from orkeon.runtime.models.profiles import Limits, family_of, limits_in_refusal
from orkeon.runtime.models.replies import is_json, without_reasoning
from orkeon.runtime.models.structured import with_schema_in_prompt
from orkeon.runtime.models.token_estimate import estimate_tokens
from orkeon.runtime.models.wire import Rejected, Wire

PROBE_SECONDS = 5
# Reasoning counts against a reply's limit, so a model seen to reason gets this much more.
REASONING_TOKENS = 8192

_TOO_LONG = re.compile(
    r"context.(length|size|window|limit)|(prompt|input) is too long|too many (input )?tokens"
    r"|request too large",
    re.IGNORECASE,
)
_NO_SUCH_MODEL = re.compile(
    r"model.{0,120}(not.found|not exist)|(unknown|invalid|no such|not a valid) model|^model: ", re.IGNORECASE
)
_SCHEMA = re.compile(r"schema|format|grammar", re.IGNORECASE)
_NO_TOOLS = re.compile(
    r"support (tool|function)|(tools?|function.call\w*)\b.{0,40}((not |un)supported|requires? --)"
    r"|(unknown|unrecognized|unsupported).{0,40}\btools\b",
    re.IGNORECASE,
)
# What servers object to, and the words in which they do so.
_OBJECTIONS = {
    "temperature": "temperature",
    "max_tokens": "[Uu]se .max_completion_tokens|[Uu]nsupported.*max_tokens",
    "reasoning with tools": "reasoning_effort",
    "user after tool": "role 'user' after role 'tool'",
    "unsigned calls": "thought_signature",
}
_MALFORMED = (KeyError, IndexError, TypeError, AttributeError, ValueError)


class Remote(ABC):
    """A subclass only translates requests and replies. What is learnt here holds for the process."""

    chat_path: str
    models_path: str
    default_context: int

    def __init__(self, settings: ModelSettings, key: str, emit: Emit, unattended: bool = False) -> None:
        self.settings = settings
        self.wire = Wire(settings, key, self.headers(key), emit, unattended)
        self._emit = emit
        self._family = family_of(settings.name)
        # What the server has objected to, and requests now do without.
        self.refused: set[str] = set() if self._family.takes_temperature else {"temperature"}
        self.reasons = self._family.reasons
        self._listed: dict[str, Limits] | None = None
        self._enforced = Limits()
        self._refused_schemas: set[str] = set()
        self._ignores_schemas = False
        self._warned: set[str] = set()

    @property
    def root(self) -> str:
        """The base URL, even when the user pasted the address of the endpoint itself."""
        return self.settings.url.partition("?")[0].rstrip("/").removesuffix(self.chat_path)

    def headers(self, key: str) -> dict[str, str]:
        return {"Authorization": f"Bearer {key}"} if key else {}

    @abstractmethod
    def body(self, request: Request, limit: int) -> dict[str, Any]:
        """The request in the server's terms, without its schema."""

    @abstractmethod
    def schema_fields(self, schema: JsonSchema) -> dict[str, Any]:
        """What to add to the body to enforce a schema; nothing when the protocol cannot express it."""

    @abstractmethod
    def read(self, data: Any, request: Request) -> tuple[Reply, bool]:
        """The reply, and whether the model reasoned apart from its text."""

    @abstractmethod
    def read_models(self, data: Any) -> dict[str, Limits]: ...

    def stated_limits(self) -> Limits:
        """From the settings, else from the server's list of models."""
        if self._listed is None:
            try:
                self._list_models(retries=0)
            except ModelError:  # the first chat will report it
                self._listed = {}
        listed = (self._listed or {}).get(self.settings.name, Limits())
        return Limits(self.settings.context_tokens, self.settings.max_reply_tokens).or_else(listed)

    @property
    def info(self) -> ModelInfo:
        settings = self.settings
        limits = self.stated_limits().or_else(self._family.limits).or_else(Limits(self.default_context))
        limits = limits.within(self._enforced)
        native_tools = "tools" not in self.refused
        return ModelInfo(
            settings.provider, settings.name, self.wire.host, limits.context, native_tools, limits.profile()
        )

    def probe(self) -> Mapping[str, int]:
        return {name: limits.context for name, limits in self._list_models(retries=1).items()}

    def _list_models(self, retries: int) -> dict[str, Limits]:
        # A server may well chat and yet keep no list of models.
        listed = {}
        try:
            data = self.wire.call(self.root + self.models_path, None, None, retries, PROBE_SECONDS)
            listed = self.read_models(data)
        except Rejected as error:
            if error.http_status in (400, 401):
                raise
        except _MALFORMED:
            pass
        self._listed = listed
        return listed

    def complete(self, request: Request) -> Reply:
        deadline = None if request.seconds is None else time.monotonic() + request.seconds
        limit = self._limit(request)
        reply = self._answer(request, deadline)
        if reply.cut and self._limit(request) > limit and (again := after(request, reply)):
            return with_cost_of(reply, self._answer(again, deadline))
        return reply

    def _answer(self, request: Request, deadline: float | None) -> Reply:
        schema_text = json.dumps(request.schema)
        enforce, refusal = schema_text not in self._refused_schemas, ""
        while True:
            fields = self.schema_fields(request.schema) if request.schema is not None and enforce else {}
            asked = request if fields and not self._ignores_schemas else with_schema_in_prompt(request)
            body = self.body(asked, self._limit(asked))
            try:
                data = self.wire.call(self.root + self.chat_path, body | fields, deadline)
                break
            except Rejected as error:
                if self._adapt(error, asked, body):
                    continue
                self._raise_if_final(error, request)
                if not fields or not (error.http_status in (400, 422, 501) or _SCHEMA.search(error.reason)):
                    raise self._explained(error) from None
                enforce, refusal = False, error.message
        reply = self._reply(data, asked, body)
        if refusal:  # the same request went through without its schema, so the schema was the cause
            self._refused_schemas.add(schema_text)
            self._warn("schema", Wording("models.schema_refused", fault=refusal))
        if fields and not self._ignores_schemas and _is_prose(reply):
            self._ignores_schemas = True
            self._warn("schema", Wording("models.schemas_ignored", host=self.wire.host))
        if fields and reply.cut and reply.text.rstrip().endswith(("}", "]")) and is_json(reply.text):
            # Ollama's grammar lets a model pad a finished value with blanks up to the limit.
            return evolve(reply, text=reply.text.strip(), cut=False)
        return reply

    def _warn(self, topic: str, message: str) -> None:
        if topic not in self._warned:
            self._warned.add(topic)
            self._emit("warning", code="MODEL-FEATURE-OFF", message=message)

    def _raise_if_final(self, error: Rejected, request: Request) -> None:
        if _TOO_LONG.search(error.reason) or error.http_status == 413:
            raise PromptTooLong(
                Wording("models.prompt_too_long", name=self.settings.name, fault=error.message)
            ) from None
        if _NO_SUCH_MODEL.search(error.reason):
            raise self.no_such_model() from None
        if request.tools and _NO_TOOLS.search(error.reason):
            self.refused.add("tools")
            self._warn("tools", Wording("models.tools_refused", fault=error.message))
            raise ToolsUnsupported(error.message) from None

    def no_such_model(self) -> ModelError:
        return ModelError(Wording("models.unknown", host=self.wire.host, name=self.settings.name))

    def _adapt(self, error: Rejected, request: Request, body: Mapping[str, Any]) -> bool:
        """Note what the server objects to. True when the request now comes out differently."""
        self.refused |= {habit for habit, sign in _OBJECTIONS.items() if re.search(sign, error.reason)}
        self.reasons |= "output limit was reached" in error.reason
        self._enforced = self._enforced.within(limits_in_refusal(error.reason))
        limit = self._limit(request)
        if _TOO_LONG.search(error.reason) and _prompt_tokens(request) + limit > self.info.context_tokens:
            return False
        if request.tools and "reasoning_effort" in error.reason:
            self._warn("reasoning", Wording("models.no_reasoning", fault=error.message))
        return self.body(request, limit) != body

    def _limit(self, request: Request) -> int:
        limit = request.limit()
        if self.reasons:
            # Some servers refuse a limit that the context could not hold.
            room = self.info.context_tokens - _prompt_tokens(request) - request.max_tokens
            limit = request.limit(max(0, min(REASONING_TOKENS, room)))
        longest = self.stated_limits().or_else(self._family.limits).within(self._enforced).reply
        return min(limit, longest or limit)

    def _explained(self, error: Rejected) -> ModelError:
        if error.http_status in (404, 405):
            return ModelError(Wording("models.not_found", fault=error.message, url=self.root))
        return error

    def _reply(self, data: Any, request: Request, body: Mapping[str, Any]) -> Reply:
        try:
            reply, reasoned = self.read(data, request)
            answer = without_reasoning(reply.text)
        except _MALFORMED:
            raise ModelError(
                Wording("models.malformed", host=self.wire.host, provider=self.settings.provider)
            ) from None
        if reasoned or answer != reply.text:
            self.reasons = True
        if reply.prompt_tokens <= 0 and reply.completion_tokens <= 0:
            written = reply.text + "".join(f"{call.name} {call.arguments}" for call in reply.tool_calls)
            sent = estimate_tokens(json.dumps(body, ensure_ascii=False))
            reply = evolve(
                reply, prompt_tokens=sent, completion_tokens=estimate_tokens(written), estimated=True
            )
        return evolve(reply, text=answer)


def _is_prose(reply: Reply) -> bool:
    text = reply.text.lstrip()
    return bool(text) and not reply.tool_calls and not text.startswith(("{", "[", '"')) and not is_json(text)


def _prompt_tokens(request: Request) -> int:
    return estimate_tokens(repr((request.messages, request.tools)))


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
