"""What a model is to the rest of the program."""

from collections.abc import Mapping
from typing import Any, Literal, Protocol

from attrs import frozen

from orkeon.grammar.errors import Exit, OrkeonError

JsonSchema = Mapping[str, Any]


@frozen
class ToolCall:
    id: str
    name: str
    # As the model sent them: an object, or text that may or may not be JSON.
    arguments: Mapping[str, Any] | str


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
    # What is left of the time budget, retries included. It is no part of the request's identity.
    seconds: float | None = None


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
class ModelInfo:
    provider: str
    name: str
    # Where prompts go, as shown to the user.
    host: str
    context_tokens: int
    native_tools: bool


class Model(Protocol):
    """Safe to call from several threads."""

    @property
    def info(self) -> ModelInfo: ...

    def complete(self, request: Request) -> Reply: ...


class ModelError(OrkeonError):
    """The model could not be reached, or refused the request."""

    def __init__(self, message: str, code: str = "MODEL-FAILED") -> None:
        super().__init__(code, message, Exit.FAILED)


class BadReply(ModelError):
    """The model answered, but not in the form that was asked for."""

    def __init__(self, message: str) -> None:
        super().__init__(message, "MODEL-BAD-REPLY")
