"""The embedded model.

It runs in a child process, because native code cannot be interrupted, writes to the terminal, and takes
its process with it when memory runs out.
"""

import atexit
import json
import os
import queue
import re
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
from orkeon.runtime.events import Emit
from orkeon.runtime.models import hub
from orkeon.runtime.models.base import (
    ModelError,
    ModelInfo,
    PromptTooLong,
    Reply,
    Request,
    ToolsUnsupported,
    Unavailable,
)
from orkeon.runtime.models.choice import ModelSettings
from orkeon.runtime.models.replies import without_reasoning
from orkeon.runtime.models.structured import with_schema_in_prompt


class Local:
    def __init__(self, settings: ModelSettings, key: str, emit: Emit) -> None:
        if not find_spec("mistralrs") or not find_spec("huggingface_hub"):
            raise Unavailable(
                f"the embedded model is not installed; run `{install_command('local')}`, "
                "or choose a server with `orkeon init`"
            )
        self._settings = settings
        self._emit = emit

    @cached_property
    def info(self) -> ModelInfo:
        size = hub.context_size(self._settings.name)
        size = min(size, self._settings.context_tokens or size)
        return ModelInfo("local", self._settings.name, "this machine", size, native_tools=False)

    def probe(self) -> Mapping[str, int]:
        """Downloads the model if need be, so that the wait comes before any budget starts."""
        name = self._settings.name
        if not hub.on_disk(name):
            hub.download(name, self._emit)
        return {name: 0}

    def complete(self, request: Request) -> Reply:
        if request.tools:
            raise ToolsUnsupported("the embedded model takes no native tool calls")
        deadline = None if request.seconds is None else time.monotonic() + request.seconds
        answer = self._ask(request, deadline)
        if request.schema is not None and re.search("grammar|schema", answer.get("error", ""), re.IGNORECASE):
            answer = self._ask(with_schema_in_prompt(request), deadline, enforce=False)
        if "error" in answer:
            raise self._fault(" ".join(answer["error"].split())[:300])
        counts = answer["prompt_tokens"], answer["completion_tokens"]
        return Reply(without_reasoning(answer["text"]), (), *counts, cut=answer["cut"])

    def _ask(self, request: Request, deadline: float | None, enforce: bool = True) -> dict[str, Any]:
        job = {
            "messages": [{"role": message.role, "content": message.text} for message in request.messages],
            "schema": request.schema if enforce else None,
            "limit": request.limit(),
            "tokens_left": request.tokens_left,
            "temperature": request.temperature,
        }
        with _ENGINES_LOCK:
            engine = _engine(self._settings.name)
        return engine.ask(job, deadline, self._emit)

    def _fault(self, reason: str) -> ModelError:
        if "sequence length" in reason:
            return PromptTooLong(
                f"the prompt does not fit the {self.info.context_tokens} tokens of {self.info.name}; "
                "give it less to read, or choose a larger model"
            )
        return ModelError(f"{self._settings.name} failed: {reason}")


class _Engine:
    """One loaded model, which answers one request at a time."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._turn = threading.Lock()
        self._child: _Child | None = None
        atexit.register(self._stop)

    def ask(self, job: dict[str, Any], deadline: float | None, emit: Emit) -> dict[str, Any]:
        with self._turn:
            try:
                if deadline is not None and time.monotonic() >= deadline:
                    raise queue.Empty
                child = self._child or self._start(deadline, emit)
                emit("progress", text="generating: 0 tokens")
                child.send(job)
                while "written" in (message := child.receive(deadline)):
                    emit("progress", text=f"generating: {message['written']} tokens")
            except queue.Empty:
                self._stop()
                raise ModelError(f"{self._name} did not answer in time") from None
            except BaseException:
                self._stop()
                raise
        return message

    def _start(self, deadline: float | None, emit: Emit) -> "_Child":
        folder = hub.on_disk(self._name) or hub.download(self._name, emit)
        emit("progress", text=f"loading {self._name}")
        self._child = _Child(folder)
        self._child.receive(deadline)
        return self._child

    def _stop(self) -> None:
        child, self._child = self._child, None
        if child:
            child.kill()


class _Child:
    def __init__(self, folder: Path) -> None:
        # -P keeps the working folder, which may be anyone's, off the import path.
        self._process: Any = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.engine", str(folder)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=os.environ | {"HF_HUB_OFFLINE": "1", "RUST_BACKTRACE": "0", "NO_COLOR": "1"},
        )
        self._messages: queue.Queue[bytes] = queue.Queue()
        self._log: deque[bytes] = deque(maxlen=1)
        self._logger = threading.Thread(target=self._keep_last_words, daemon=True)
        self._logger.start()
        threading.Thread(target=self._listen, daemon=True).start()

    def send(self, job: dict[str, Any]) -> None:
        with suppress(BrokenPipeError):  # `receive` says why it died
            self._process.stdin.write(json.dumps(job, ensure_ascii=False).encode(errors="replace") + b"\n")
            self._process.stdin.flush()

    def receive(self, deadline: float | None) -> dict[str, Any]:
        line = self._messages.get(timeout=None if deadline is None else max(0, deadline - time.monotonic()))
        if line:
            return dict(json.loads(line))
        status = self._process.wait()
        if status == -signal.SIGINT:
            raise KeyboardInterrupt
        if status == -9:
            raise ModelError(
                "the embedded model was killed, most likely for lack of memory; try a smaller one"
            )
        self._logger.join(1)
        last_words = b"".join(self._log).decode(errors="replace").strip()[:300]
        raise ModelError(f"the embedded model stopped: {last_words}; try another with --model")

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
