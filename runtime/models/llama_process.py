"""The embedded model's own process: `python -m orkeon.runtime.models.llama_process FILE CONTEXT STATES`.

It reads one JSON request a line and answers with `{"progress": …}` lines, then a reply or an error.
"""

import json
import os
import secrets
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from orkeon.runtime.models.prompt_cache import Openings
from orkeon.runtime.models.repetition import is_looping

# Without this, the grammar lets a model spend its tokens on indentation. A keyword that cannot be enforced,
# such as `uniqueItems`, is left to the caller's check, and the rest still holds.
_COMPACT = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": ", "lenient": True}
_ESCAPE_TEMPERATURE = 0.6
# In characters. A shorter opening is read in a second or two.
_WORTH_SAVING = 120

Say = Callable[[dict[str, Any]], None]


def main(file: str, context_tokens: int, states: Path) -> None:
    channel = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)  # whatever the library prints stays out of the channel
    signal.signal(signal.SIGINT, signal.SIG_DFL)

    def say(message: dict[str, Any]) -> None:
        try:
            print(json.dumps(message), file=channel, flush=True)
        except OSError:  # nobody is left to read the reply
            os._exit(1)

    import xllamacpp

    key = secrets.token_urlsafe(32)
    with suppress(OSError):
        states.mkdir(0o700, parents=True, exist_ok=True)
    server = start_server(file, context_tokens, key, states)
    openings = Openings(
        server, key, states, f"{file} {Path(file).stat().st_mtime_ns} {xllamacpp.__version__}"
    )
    say({"ready": True})
    for line in sys.stdin.buffer:
        request = json.loads(line)
        if len(request["opening"]) >= _WORTH_SAVING:
            say({"progress": {"key": "models.reading_prompt"}})
            openings.load(request["opening"])
        say(_answer(server, request, say))
    os._exit(0)  # the server's threads would keep the process alive


def start_server(file: str, context_tokens: int, key: str, states: Path) -> Any:
    import xllamacpp

    params = xllamacpp.CommonParams()
    params.model.path = file
    params.n_ctx = context_tokens
    params.n_batch = params.n_ubatch = 128  # progress is reported once a batch
    params.cache_ram_mib = 1024  # earlier prompts, for when several prefixes take turns
    params.fit_params = params.warmup = False
    params.verbosity = 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else 0
    for cpu in (params.cpuparams, params.cpuparams_batch):
        cpu.n_threads = cores or -1
        cpu.poll = 0
    # The library always listens on loopback. Nobody but this process knows the key.
    params.ui = params.endpoint_slots = False
    params.api_keys = [key]
    params.slot_save_path = f"{states}{os.sep}"
    return xllamacpp.Server(params)


def _answer(server: Any, request: dict[str, Any], say: Say) -> dict[str, Any]:
    first = _generate(server, request, say)
    limit = request["limit"]
    if request["tokens_left"] is not None:
        limit = min(limit, request["tokens_left"] - first["completion_tokens"])
    if not first["looped"] or limit < 1:
        return first
    # Greedy decoding never leaves a loop; a little chance usually avoids it.
    temperature = max(request["temperature"], _ESCAPE_TEMPERATURE)
    second = _generate(server, request | {"temperature": temperature, "limit": limit}, say)
    return second | {"completion_tokens": first["completion_tokens"] + second["completion_tokens"]}


def _generate(server: Any, request: dict[str, Any], say: Say) -> dict[str, Any]:
    prompt = "\n".join(message["content"] for message in request["messages"])
    reply: dict[str, Any] = {"text": "", "prompt_tokens": 0, "completion_tokens": 0}
    reply |= {"cut": True, "looped": False}

    def take(chunk: dict[str, Any]) -> bool:
        """True stops the model."""
        if "error" in chunk:
            reply["error"] = chunk["error"]
        if read := chunk.get("prompt_progress"):
            reply["prompt_tokens"] = read["total"]
            say(
                {
                    "progress": {
                        "key": "models.reading_prompt",
                        "done": read["processed"],
                        "total": read["total"],
                    }
                }
            )
        for choice in chunk.get("choices", ()):
            reply["cut"] = choice["finish_reason"] != "stop"
            if piece := choice["delta"].get("content"):
                reply["text"] += piece
                reply["completion_tokens"] += 1
                if reply["completion_tokens"] % 8 == 0:
                    say({"progress": {"key": "models.generating", "count": reply["completion_tokens"]}})
                    reply["looped"] = request["may_loop"] and is_looping(reply["text"], prompt)
        if usage := chunk.get("usage"):
            reply["completion_tokens"] = usage["completion_tokens"]
        return bool(reply["looped"])

    try:
        server.handle_chat_completions(_body(request), take)
    except RuntimeError as error:
        reply["error"] = {"message": str(error)}
    return reply


def _body(request: dict[str, Any]) -> dict[str, Any]:
    body = {
        "messages": request["messages"],
        "max_tokens": request["limit"],
        "temperature": request["temperature"],
        "chat_template_kwargs": {"enable_thinking": False},
        "stream": True,
        "stream_options": {"include_usage": True},
        "return_progress": True,
    }
    if request["schema"] is not None:
        schema = json.dumps(request["schema"] | {"x-guidance": _COMPACT}, ensure_ascii=False)
        body["grammar"] = f"%llguidance {{}}\nstart: %json {schema}"
    return body


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), Path(sys.argv[3]))
