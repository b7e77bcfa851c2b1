"""Studio in the test's own process, whose children are forked with their libraries already loaded.

They are real processes, with real pipes and signals. Only the second that each spends importing is saved.
"""

import multiprocessing
import os
import socket
import sys
import threading
from importlib import import_module
from multiprocessing import forkserver
from pathlib import Path
from unittest.mock import patch

from orkeon.cli.main import main

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(["support.preloaded"])


class Forked:
    """As much of Popen as Studio uses. `constants` are set in each child, by their dotted names."""

    def __init__(self, constants, command, **_):
        (its_input, stdin), (stdout, its_output) = _FORKS.Pipe(False), _FORKS.Pipe(False)
        given = (command[command.index("orkeon") + 1 :], dict(os.environ), constants, its_input, its_output)
        self._process = _FORKS.Process(target=_run, args=given)
        self._process.start()
        self.stdin = os.fdopen(os.dup(stdin.fileno()), "wb")
        self.stdout = os.fdopen(os.dup(stdout.fileno()), "rb")
        for end in (its_input, stdin, stdout, its_output):
            end.close()
        self.kill, self.wait = self._process.kill, self._process.join

    def send_signal(self, number):
        if self._process.is_alive():
            os.kill(self._process.pid, number)


def _run(arguments, environment, constants, stdin, stdout):
    os.environ.clear()
    os.environ.update(environment)
    for name, value in constants.items():
        module, _, attribute = name.rpartition(".")
        setattr(import_module(module), attribute, value)
    sys.stdin, sys.stdout = os.fdopen(stdin.fileno()), os.fdopen(stdout.fileno(), "w")
    sys.argv = ["orkeon", *arguments]
    main()


def serve():
    """Gives Studio's address, and the function that stops it."""
    # Each child imports this file, and has no use for these.
    import uvicorn

    from orkeon.studio.guard import Guard
    from orkeon.studio.routes import application

    paths = [str(Path(__file__).parents[1]), *filter(None, [os.environ.get("PYTHONPATH")])]
    with patch.dict(os.environ, PYTHONPATH=os.pathsep.join(paths)):
        forkserver.ensure_running()
    listening = socket.create_server(("127.0.0.1", 0))
    port = listening.getsockname()[1]
    config = uvicorn.Config(Guard(application(), port, "token", "ticket"), log_config=None, ws="none")
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listening],))
    thread.start()

    def stop():
        server.should_exit = True
        thread.join()

    return f"http://127.0.0.1:{port}/?token=token", stop
