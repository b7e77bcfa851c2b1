"""The tests' model server on loopback, answering at once and counting what it is sent."""

import sys
from collections import deque
from collections.abc import Callable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.model_server import ModelServer, prompt_of

NAME = "instant"


class InstantModel:
    def __init__(self, reply: Callable[[str], object]) -> None:
        """`reply` turns a prompt into a text or a JSON value."""
        self.prompt_sizes: list[int] = []

        def answer(request: dict[str, object]) -> object:
            prompt = prompt_of(request)
            self.prompt_sizes.append(len(prompt))
            return reply(prompt)

        server = ModelServer()
        server.requests = server.headers = deque(maxlen=0)
        server.answer = answer
        self.url: str = server.url
        self.flags = ["--provider", "custom", "--base-url", self.url, "--model", NAME]
