"""Noticing that a server read only part of a prompt. Ollama does so in silence, save in its own protocol."""

from orkeon.grammar.texts import Wording
from orkeon.runtime.models.base import PromptTooLong, Reply, Request
from orkeon.runtime.models.token_estimate import estimate_tokens

OLLAMA_CONTEXT = 4096
_USUAL_CONTEXTS = (2048, 4096, 8192, 16_384, 32_768)
# No server has a smaller context, so a lower count is a made-up one.
_LEAST_READ = 1024
# Ollama keeps a few tokens of a full context free.
_MARGIN = 8


def require_read_whole(request: Request, reply: Reply, host: str, is_ollama: bool = False) -> None:
    read = reply.prompt_tokens
    if reply.estimated or read < _LEAST_READ:
        return
    text = "\n".join(message.text for message in request.messages)
    is_full = is_ollama and any(0 <= size - read <= _MARGIN for size in _USUAL_CONTEXTS)
    # A word takes one token at least, whatever the model.
    if read < len(text.split()) or (is_full and read < estimate_tokens(text)):
        raise PromptTooLong(Wording("run.prompt_cut", host=host, read=read))
