"""Replies kept while work is under way, so that a resume never pays for them again."""

import json
import threading
from collections import Counter
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from orkeon.driver.files import write_atomic
from orkeon.runtime.models.base import Model, ModelInfo, Reply, Request
from orkeon.runtime.models.recording import reply_from_json, reply_to_json, request_key


class Journalled:
    """A model that answers from the folder when it can. Remove the folder once the work is done."""

    def __init__(self, model: Model, folder: Path) -> None:
        self._model = model
        self._folder = folder
        # Asking the same thing twice is asking for another try.
        self._asked: Counter[str] = Counter()
        self._lock = threading.Lock()

    @property
    def info(self) -> ModelInfo:
        return self._model.info

    def complete(self, request: Request) -> Reply:
        key = sha256(f"{self.info.name} {request_key(request)}".encode()).hexdigest()[:32]
        with self._lock:
            self._asked[key] += 1
            entry = self._folder / f"{key}-{self._asked[key]}.json"
        with suppress(FileNotFoundError, ValueError):
            return reply_from_json(json.loads(entry.read_bytes()))
        reply = self._model.complete(request)
        write_atomic(entry, json.dumps(reply_to_json(reply)).encode())
        return reply
