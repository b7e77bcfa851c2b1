import contextlib
import io
import os
import subprocess
import sys

import pytest
from hypothesis import settings

from orkeon.cli.main import run
from orkeon.runtime import waking
from support.model_server import ModelServer

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_user_folders(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("user")
    for name in ("CONFIG", "DATA", "STATE"):
        monkeypatch.setenv(f"XDG_{name}_HOME", str(home / name.lower()))
    # Errors are said in the language of the locale.
    monkeypatch.delenv("LC_ALL", raising=False)
    monkeypatch.delenv("LC_MESSAGES", raising=False)
    monkeypatch.setenv("LANG", "C.UTF-8")
    for name in list(os.environ):
        if name.startswith("ORKEON_") and name != "ORKEON_TEST_DATA":
            monkeypatch.delenv(name)


@pytest.fixture(autouse=True)
def quick_asserts(request, monkeypatch):
    """pytest-golden's hook has every passing assert described, and uses that only to update goldens."""
    if not request.config.getoption("--update-goldens") or request.node.get_closest_marker("hypothesis"):
        monkeypatch.setattr("_pytest.assertion.util._assertion_pass", None)


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    """No test cuts the power, and a loopback server that is down will not start by itself."""
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    monkeypatch.setattr(waking, "STARTING_SECONDS", 0)


@pytest.fixture
def model(monkeypatch):
    """A scripted model server, which `orkeon` is set up to use."""
    server = ModelServer()
    monkeypatch.setenv("ORKEON_PROVIDER", "custom")
    monkeypatch.setenv("ORKEON_BASE_URL", server.url)
    monkeypatch.setenv("ORKEON_MODEL", "scripted")
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def orkeon(tmp_path, monkeypatch):
    """Run the command line in `tmp_path`, in this process to keep the suite quick."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments, stdin=""):
        words = [str(word) for word in arguments]
        out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
        with monkeypatch.context() as patch, contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            patch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode()), "utf-8"))
            status = run(words)
        printed = (stream.buffer.getvalue().decode() for stream in (out, err))
        return subprocess.CompletedProcess(words, status, *printed)

    return call
