"""Studio on a loopback port."""

import secrets
import socket
import threading
import webbrowser
from contextlib import suppress

import uvicorn

from orkeon.grammar.errors import OrkeonError
from orkeon.studio.guard import Guard
from orkeon.studio.routes import application

HOST = "127.0.0.1"


class Server:
    """It listens from the start, so its address may be used before `serve` is called."""

    def __init__(self, port: int) -> None:
        try:
            self._socket = socket.create_server((HOST, port))
        except OSError as error:
            message = f"cannot listen on port {port}: {error.strerror}; give another --port, or none"
            raise OrkeonError("STUDIO-PORT", message) from None
        port, token, ticket = self._socket.getsockname()[1], secrets.token_urlsafe(), secrets.token_urlsafe()
        self.address = f"http://{HOST}:{port}/?token={token}"
        # Other users can read a browser's command line, so it gets an address that works only once.
        self._invitation = f"http://{HOST}:{port}/?ticket={ticket}"
        self._guard = Guard(application(), port, token, ticket)

    def serve(self, *, open_browser: bool) -> None:
        config = uvicorn.Config(
            self._guard, log_level="error", ws="none", proxy_headers=False, timeout_graceful_shutdown=2
        )
        if open_browser:
            threading.Thread(target=webbrowser.open, args=(self._invitation,), daemon=True).start()
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([self._socket])
