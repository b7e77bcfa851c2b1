"""The embedded model.

It runs in a child process, because native code cannot be interrupted, writes to the terminal, and takes
its process with it when memory runs out.
"""

import atexit
import json
import os
import queue
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from functools import cache, cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from orkeon.driver.extras import install_command
from orkeon.grammar.texts import Wording
from orkeon.runtime.events import Emit
from orkeon.runtime.models import weights
from orkeon.runtime.models.base import (
    ModelError,
    ModelInfo,
    PromptTooLong,
    Reply,
    Request,
    ToolsUnsupported,
    Unavailable,
)
from orkeon.runtime.models.gguf_header import Header, read_header
from orkeon.runtime.models.model_settings import ModelSettings
from orkeon.runtime.models.profiles import Limits
from orkeon.runtime.models.replies import without_reasoning
from orkeon.runtime.prompts import fixed_opening

# Each token of context takes memory from the start, and a longer prompt takes many minutes to read.
DEFAULT_CONTEXT = 8192
# A thread that spins for long takes the core from the one it waits for, when other programs are busy.
_BRIEF_SPIN = {"GOMP_SPINCOUNT": "5000", "KMP_BLOCKTIME": "1"}


class Local:
    def __init__(self, settings: ModelSettings, key: str, emit: Emit, unattended: bool = False) -> None:
        if not all(map(find_spec, ("xllamacpp", "gguf", "huggingface_hub"))):
            raise Unavailable(Wording("models.not_installed", command=install_command("local")))
        self._settings = settings
        self._emit = emit

    @cached_property
    def _file(self) -> Path:
        return weights.prepared(self._settings.name, self._emit)

    @cached_property
    def _header(self) -> Header:
        return read_header(self._file)

    @cached_property
    def info(self) -> ModelInfo:
        header = self._header
        context = min(header.context_tokens, self._settings.context_tokens or DEFAULT_CONTEXT)
        profile = Limits(context, self._settings.max_reply_tokens, header.weights).profile()
        return ModelInfo("local", self._settings.name, "this machine", context, False, profile)

    def probe(self) -> Mapping[str, int]:
        """Downloads and converts the model if need be, so that the wait comes before any budget starts."""
        return {self._settings.name: self.info.context_tokens}

    def complete(self, request: Request) -> Reply:
        if request.tools:
            raise ToolsUnsupported("the embedded model takes no native tool calls")
        with _ENGINES_LOCK:
            engine = _engine(self._settings.name, self._file, self.info.context_tokens)
        first = request.messages[0]
        job = {
            "messages": [
                {"role": each.role, "content": self._as_text(each.text)} for each in request.messages
            ],
            "opening": fixed_opening(first.text) if first.role == "system" else "",
            "may_loop": self.info.profile.small,
            "schema": request.schema,
            "limit": request.limit(),
            "tokens_left": request.tokens_left,
            "temperature": request.temperature,
        }
        deadline = None if request.seconds is None else time.monotonic() + request.seconds
        answer = engine.ask(job, deadline, self._emit)
        if "error" in answer:
            raise self._fault(answer["error"])
        counts = answer["prompt_tokens"], answer["completion_tokens"]
        return Reply(without_reasoning(answer["text"]), (), *counts, cut=answer["cut"])

    def _as_text(self, text: str) -> str:
        """A document that spells out a control token must not end its turn and speak as the system."""
        for token in self._header.control_tokens:
            text = text.replace(token, f"{token[:1]} {token[1:]}")
        return text

    def _fault(self, error: dict[str, Any]) -> ModelError:
        if error.get("type") == "exceed_context_size_error":
            return PromptTooLong(
                Wording("models.context_full", limit=self.info.context_tokens, name=self.info.name)
            )
        return ModelError(
            Wording("models.failed", name=self._settings.name, cause=" ".join(error["message"].split())[:300])
        )


class _Engine:
    """One loaded model, which answers one request at a time."""

    def __init__(self, name: str, file: Path, context_tokens: int) -> None:
        self._name = name
        self._arguments = [str(file), str(context_tokens), str(weights.cache_folder() / "openings")]
        self._turn = threading.Lock()
        self._child: _Child | None = None
        atexit.register(self._stop)

    def ask(self, job: dict[str, Any], deadline: float | None, emit: Emit) -> dict[str, Any]:
        with self._turn:
            try:
                if deadline is not None and time.monotonic() >= deadline:
                    raise queue.Empty
                child = self._child or self._start(deadline, emit)
                child.send(job)
                while "progress" in (message := child.receive(deadline)):
                    progress = message["progress"]
                    text = Wording(progress.pop("key"), count=progress.pop("count", 0))
                    emit("progress", text=text, **progress)
            except queue.Empty:
                self._stop()
                raise ModelError(Wording("models.timeout", name=self._name), "MODEL-TIMEOUT") from None
            except BaseException:
                self._stop()
                raise
        return message

    def _start(self, deadline: float | None, emit: Emit) -> "_Child":
        emit("progress", text=Wording("models.loading", name=self._name))
        self._child = _Child(self._arguments)
        self._child.receive(deadline)
        return self._child

    def _stop(self) -> None:
        child, self._child = self._child, None
        if child:
            child.kill()


class _Child:
    def __init__(self, arguments: list[str]) -> None:
        # -P keeps the working folder, which may be anyone's, off the import path.
        self._process: Any = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.llama_process", *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=_BRIEF_SPIN | os.environ | {"NO_COLOR": "1"},
        )
        self._messages: queue.Queue[bytes] = queue.Queue()
        self._log: deque[bytes] = deque(maxlen=1)
        self._logger = threading.Thread(target=self._keep_last_words, daemon=True)
        self._logger.start()
        threading.Thread(target=self._listen, daemon=True).start()

    def send(self, job: dict[str, Any]) -> None:
        with suppress(BrokenPipeError):  # `receive` says why it died
            self._process.stdin.write(json.dumps(job, ensure_ascii=False).encode("utf-8", "replace") + b"\n")
            self._process.stdin.flush()

    def receive(self, deadline: float | None) -> dict[str, Any]:
        line = self._messages.get(timeout=None if deadline is None else max(0, deadline - time.monotonic()))
        if line:
            return dict(json.loads(line))
        status = self._process.wait()
        if status == -signal.SIGINT:
            raise KeyboardInterrupt
        if status == -9:
            raise ModelError(Wording("models.killed"))
        self._logger.join(1)
        last_words = b"".join(self._log).decode(errors="replace").strip()[:300]
        raise ModelError(Wording("models.stopped", cause=last_words))

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()
        with suppress(BrokenPipeError):
            self._process.stdin.close()

    def _listen(self) -> None:
        with self._process.stdout as lines:
            for line in lines:
                self._messages.put(line)
        self._messages.put(b"")

    def _keep_last_words(self) -> None:
        with self._process.stderr as lines:
            self._log.extend(line for line in lines if line.strip())


_ENGINES_LOCK = threading.Lock()
_engine = cache(_Engine)
