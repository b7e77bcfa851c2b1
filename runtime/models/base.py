"""What a model is to the rest of the program."""

import json
from collections.abc import Mapping
from typing import Any, Literal, Protocol, runtime_checkable

from attrs import field

from orkeon.grammar.errors import Exit, OrkeonError
from orkeon.grammar.frozen import frozen

JsonSchema = Mapping[str, Any]


@frozen
class ToolCall:
    id: str
    name: str
    # As the model sent them: an object, or text that may or may not be JSON.
    arguments: Mapping[str, Any] | str
    # The reasoning that led to the call, which some servers want back with it. Never shown or stored.
    echo: Any = field(default=None, eq=False, repr=False)

    def as_object(self) -> dict[str, Any]:
        """The arguments to send back in the history, where servers refuse anything but an object."""
        try:
            value = json.loads(self.arguments) if isinstance(self.arguments, str) else self.arguments
        except (ValueError, RecursionError):
            return {}
        return dict(value) if isinstance(value, Mapping) else {}


@frozen
class ToolSpec:
    name: str
    description: str
    parameters: JsonSchema


@frozen
class Message:
    role: Literal["system", "user", "assistant", "tool"]
    text: str
    tool_calls: tuple[ToolCall, ...] = ()
    tool_call_id: str = ""


@frozen
class Request:
    messages: tuple[Message, ...]
    schema: JsonSchema | None = None
    tools: tuple[ToolSpec, ...] = ()
    max_tokens: int = 1024
    temperature: float = 0.0
    # What is left of the budgets, retries included. They are no part of the request's identity.
    seconds: float | None = None
    tokens_left: int | None = None

    def limit(self, extra: int = 0) -> int:
        """How many tokens the model may write."""
        wanted = self.max_tokens + extra
        return wanted if self.tokens_left is None else max(1, min(wanted, self.tokens_left))


@frozen
class Reply:
    # Without any reasoning block.
    text: str
    tool_calls: tuple[ToolCall, ...] = ()
    prompt_tokens: int = 0
    completion_tokens: int = 0
    # The server gave no counts, so they were worked out from the text.
    estimated: bool = False
    # The reply hit its token limit.
    cut: bool = False


@frozen
class ModelProfile:
    """What is odd about a model, so that no caller needs to know its name."""

    # It has a few billion weights at most: it needs short prompts and choices, and is no judge.
    small: bool = False
    # The longest reply that it can give.
    max_reply_tokens: int = 8192


@frozen
class ModelInfo:
    provider: str
    name: str
    # Where prompts go, as shown to the user.
    host: str
    context_tokens: int
    native_tools: bool
    profile: ModelProfile = ModelProfile()


class Model(Protocol):
    """Safe to call from several threads."""

    @property
    def info(self) -> ModelInfo: ...

    def complete(self, request: Request) -> Reply: ...


@runtime_checkable
class Provider(Model, Protocol):
    """A model that lives somewhere, as opposed to a wrapper or a recording."""

    def probe(self) -> Mapping[str, int]:
        """Check the connection without spending tokens. Gives the models on offer and their context sizes,
        0 where the server does not say."""


class ModelError(OrkeonError):
    """The model could not be reached, or refused the request."""

    def __init__(self, message: str, code: str = "MODEL-FAILED") -> None:
        super().__init__(code, message, Exit.FAILED)


class BadReply(ModelError):
    """The model answered, but not in the form that was asked for."""

    def __init__(self, message: str) -> None:
        super().__init__(message, "MODEL-BAD-REPLY")


class Refused(BadReply):
    """The model declined to answer, so asking again is no use."""


class ToolsUnsupported(ModelError):
    """The server takes no native tool calls. `info.native_tools` is false from then on."""


class PromptTooLong(ModelError):
    def __init__(self, message: str) -> None:
        super().__init__(message, "MODEL-CONTEXT-EXCEEDED")


class Unavailable(OrkeonError):
    """There is no model to work with."""

    def __init__(self, message: str) -> None:
        super().__init__("FORGE-LLM-UNAVAILABLE", message)
