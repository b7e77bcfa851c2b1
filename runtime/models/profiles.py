"""A model's limits and habits: what its name tells, for when its server does not say."""

import re

from attrs import astuple

from orkeon.grammar.frozen import frozen
from orkeon.runtime.models.base import ModelProfile

_SMALL_BELOW = 7 * 10**9


@frozen
class Limits:
    """0 stands for unknown."""

    context: int = 0
    reply: int = 0
    weights: int = 0

    def or_else(self, other: "Limits") -> "Limits":
        return Limits(*(mine or theirs for mine, theirs in zip(astuple(self), astuple(other), strict=True)))

    def within(self, other: "Limits") -> "Limits":
        pairs = zip(astuple(self), astuple(other), strict=True)
        return Limits(*(min(filter(None, pair), default=0) for pair in pairs))

    def profile(self) -> ModelProfile:
        # The prompt needs its share of the context.
        reply = min(self.reply or ModelProfile().max_reply_tokens, self.context // 2)
        return ModelProfile(small=0 < self.weights < _SMALL_BELOW, max_reply_tokens=reply)


@frozen
class Family:
    limits: Limits
    takes_temperature: bool = True
    reasons: bool = False


# The first match wins. Each has the least that any current member of its family offers.
_FAMILIES = {
    r"gpt-[5-9].*-chat": Family(Limits(128_000, 16_384), takes_temperature=False),
    r"gpt-[5-9]": Family(Limits(272_000, 128_000), takes_temperature=False, reasons=True),
    r"o[1-9]\b": Family(Limits(200_000, 100_000), takes_temperature=False, reasons=True),
    r"gpt-4\.1": Family(Limits(1_000_000, 32_768)),
    r"gpt-4o": Family(Limits(128_000, 16_384)),
    r"claude-": Family(Limits(200_000, 32_000), takes_temperature=False),
    r"gemini-(2\.5|[3-9])": Family(Limits(1_000_000, 65_536), reasons=True),
}


def family_of(name: str) -> Family:
    model = name.lower().rpartition("/")[2]
    for pattern, family in _FAMILIES.items():
        if re.match(pattern, model):
            return family
    # An open model carries its size in its name, as in `qwen3-30b-a3b`.
    sizes = [float(size) * 10**9 for size in re.findall(r"(?<![a-z\d.])(\d+(?:\.\d+)?)b\b", model)]
    return Family(Limits(weights=int(max(sizes, default=0))))


def limits_in_refusal(reason: str) -> Limits:
    """The limit that a server names when it refuses a request as too large."""
    # An account's tokens per minute bound every single request, with the reply that it asks for.
    if quota := re.search(r"[Rr]equest too large.*?Limit (\d+)", reason):
        return Limits(context=int(quota[1]), reply=int(quota[1]) // 4)
    if reply := re.search(r"max_\w*tokens.*?(?:at most|or equal to|<=|\d >) `?(\d+)", reason):
        return Limits(reply=int(reply[1]))
    return Limits()
