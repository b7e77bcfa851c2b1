"""Keeping what the embedded model has read of Orkeon's own prompts, so that no later process reads it again.

Only the fixed opening of a prompt file is ever saved, never a user's text.
"""

import hashlib
import http.client
import json
import os
from contextlib import closing, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

# The state of a prompt takes about 70 kB for each token.
MAX_BYTES = 2**30


class Openings:
    def __init__(self, server: Any, key: str, folder: Path, model: str) -> None:
        """`model` names the weights and the library, since a state is of no use to any others."""
        self._server = server
        self._key = key
        self._folder = folder
        self._model = model
        self._loaded: set[str] = set()

    def load(self, opening: str) -> None:
        """Put the opening in the model's memory: from the disk, or else by reading it and saving that."""
        if opening in self._loaded:
            return
        self._loaded.add(opening)
        file = (
            self._folder / f"{hashlib.sha256(repr((self._model, opening)).encode()).hexdigest()[:32]}.state"
        )
        # Without the disk, the prompt is simply read as any other is.
        with suppress(OSError, RuntimeError):
            if file.exists():
                # A new prompt moves the last one to llama.cpp's own cache, where a restore would lose it.
                self._server.handle_completions({"prompt": ".", "n_predict": 1})
                if self._slot("restore", file):
                    file.touch()
                    return
            messages = [{"role": "system", "content": opening}, {"role": "user", "content": "."}]
            self._server.handle_chat_completions({"messages": messages, "max_tokens": 1})
            self._save(file)

    def _save(self, file: Path) -> None:
        partial = file.with_suffix(f".{os.getpid()}.partial")
        try:
            if self._slot("save", partial):
                partial.replace(file)
        finally:
            partial.unlink(missing_ok=True)
        kept = 0
        for state in sorted(self._folder.iterdir(), key=lambda state: -state.stat().st_mtime):
            kept += state.stat().st_size
            if kept > MAX_BYTES:
                state.unlink()

    def _slot(self, action: str, file: Path) -> bool:
        """The library offers this through its own loopback port alone."""
        with closing(http.client.HTTPConnection(urlsplit(self._server.listening_address).netloc)) as server:
            body = json.dumps({"filename": file.name})
            server.request(
                "POST", f"/slots/0?action={action}", body, {"Authorization": f"Bearer {self._key}"}
            )
            return server.getresponse().status == 200
