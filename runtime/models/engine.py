"""The embedded model's own process: `python -m orkeon.runtime.models.engine FOLDER`.

It reads one JSON request a line and answers with `{"written": n}` lines, then a reply or an error.
"""

import json
import os
import platform
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from orkeon.runtime.models.repetition import is_looping

# Without this, the grammar lets a model spend its tokens on indentation.
_COMPACT = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}
_ESCAPE_TEMPERATURE = 0.6

Say = Callable[[dict[str, Any]], None]


def main(folder: str) -> None:
    channel = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # whatever the library prints stays out of the channel
    signal.signal(signal.SIGINT, signal.SIG_DFL)

    def say(message: dict[str, Any]) -> None:
        print(json.dumps(message), file=channel, flush=True)

    from mistralrs import Runner, Which

    model: Any = Which.Plain(model_id=folder)
    runner = Runner(model, in_situ_quant=_eight_bit_format(folder), token_source="none")
    say({"ready": True})
    for line in sys.stdin:
        try:
            say(_answer(runner, json.loads(line), say))
        except ValueError as error:
            say({"error": str(error)})


def _eight_bit_format(folder: str) -> str:
    """Q8K reads prompts four times faster than Q8_0 with AVX2, but needs rows of whole 256-weight blocks."""
    width = json.loads(Path(folder, "config.json").read_bytes()).get("hidden_size", 1)
    return "Q8K" if platform.machine() in ("x86_64", "AMD64") and width % 256 == 0 else "Q8_0"


def _answer(runner: Any, request: dict[str, Any], say: Say) -> dict[str, Any]:
    first = _generate(runner, request, say)
    limit = request["limit"]
    if request["tokens_left"] is not None:
        limit = min(limit, request["tokens_left"] - first["completion_tokens"])
    if not first["looped"] or limit < 1:
        return first
    # Greedy decoding never leaves a loop; a little chance usually avoids it.
    temperature = max(request["temperature"], _ESCAPE_TEMPERATURE)
    second = _generate(runner, request | {"temperature": temperature, "limit": limit}, say)
    return second | {"completion_tokens": first["completion_tokens"] + second["completion_tokens"]}


def _generate(runner: Any, request: dict[str, Any], say: Say) -> dict[str, Any]:
    from mistralrs import ChatCompletionRequest

    options: dict[str, Any] = {"temperature": request["temperature"]}
    if request["schema"] is not None:
        grammar = json.dumps(request["schema"] | {"x-guidance": _COMPACT})
        options |= {"grammar_type": "json_schema", "grammar": grammar}
    stream = runner.send_chat_completion_request(
        ChatCompletionRequest(
            model="default",
            messages=request["messages"],
            max_tokens=request["limit"],
            stream=True,
            enable_thinking=False,
            **options,
        )
    )
    prompt = "\n".join(message["content"] for message in request["messages"])
    text, written, finish, usage, looped = "", 0, None, None, False
    for chunk in stream:
        text += chunk.choices[0].delta.content or ""
        written, finish, usage = written + 1, chunk.choices[0].finish_reason, chunk.usage
        if finish is None and written % 8 == 0:
            say({"written": written})
            if looped := is_looping(text, prompt):
                break
    return {
        "text": text,
        "prompt_tokens": usage.prompt_tokens if usage else len(runner.tokenize_text(prompt, True, None)),
        "completion_tokens": usage.completion_tokens if usage else written,
        "cut": finish != "stop",
        "looped": looped,
    }


if __name__ == "__main__":
    main(sys.argv[1])
