"""Token and time budgets, enforced at each model call."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from attrs import define, evolve, field

from orkeon.grammar.errors import Exit, OrkeonError
from orkeon.grammar.frozen import frozen
from orkeon.grammar.texts import Wording
from orkeon.runtime.models.base import Model, ModelError, ModelInfo, Reply, Request


class BudgetExhausted(OrkeonError):
    def __init__(self, message: str) -> None:
        super().__init__("FORGE-BUDGET-EXHAUSTED", message, Exit.NOT_CONFORMING)


@define(eq=False, repr=False)
class Meter:
    """What was spent, against limits where 0 means none. Several models may share one."""

    max_tokens: int = 0
    max_seconds: float = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    estimated_tokens: int = 0
    earlier_seconds: float = 0
    on_spend: Callable[[], None] = lambda: None
    _started: float | None = field(factory=time.monotonic, init=False)
    _lock: threading.RLock = field(factory=threading.RLock, init=False)

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.completion_tokens

    @property
    def seconds(self) -> float:
        return self.earlier_seconds + (0 if self._started is None else time.monotonic() - self._started)

    @property
    def cost(self) -> dict[str, int | None]:
        """The fields of a `cost.updated` event."""
        return {
            "tokens": self.tokens,
            "promptTokens": self.prompt_tokens,
            "completionTokens": self.completion_tokens,
            "estimatedTokens": self.estimated_tokens,
            "budgetRemaining": max(0, self.max_tokens - self.tokens) if self.max_tokens else None,
        }

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Stop the clock while waiting for the user."""
        self.earlier_seconds, self._started = self.seconds, None
        try:
            yield
        finally:
            self._started = time.monotonic()

    def check(self) -> None:
        if self.max_tokens and self.tokens >= self.max_tokens:
            raise BudgetExhausted(Wording("models.tokens_spent", limit=self.max_tokens))
        if self.max_seconds and self.seconds >= self.max_seconds:
            raise BudgetExhausted(Wording("models.seconds_spent", limit=self.max_seconds))

    def spend(self, reply: Reply) -> None:
        with self._lock:
            self.prompt_tokens += reply.prompt_tokens
            self.completion_tokens += reply.completion_tokens
            if reply.estimated:
                self.estimated_tokens += reply.prompt_tokens + reply.completion_tokens
            self.on_spend()


@frozen
class Metered:
    model: Model
    meter: Meter

    @property
    def info(self) -> ModelInfo:
        return self.model.info

    def complete(self, request: Request) -> Reply:
        meter = self.meter
        meter.check()
        if meter.max_seconds:
            left = meter.max_seconds - meter.seconds
            request = evolve(request, seconds=min(left, request.seconds or left))
        if meter.max_tokens:
            request = evolve(request, tokens_left=meter.max_tokens - meter.tokens)
        try:
            reply = self.model.complete(request)
        except ModelError:
            meter.check()  # a call that the budget cut short is not an outage
            raise
        meter.spend(reply)
        if reply.cut:
            meter.check()
        return reply
