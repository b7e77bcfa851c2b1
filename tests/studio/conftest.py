import signal
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from functools import partial
from types import SimpleNamespace

import httpx
import pytest

from support.forge_model import NEED, OFFERS, SLUG
from support.needs import program
from support.quick_studio import Forked, serve
from support.schedulers import stand_in

PATIENCE_MS = 60_000


class Studio:
    """The requests that Studio's page makes."""

    def __init__(self, address, stop):
        self.address, self._stop = address, stop
        url = httpx.URL(self.address)
        self.origin, self.token = f"http://127.0.0.1:{url.port}", url.params["token"]
        self.http = httpx.Client(base_url=self.origin, trust_env=False, timeout=60)

    def get(self, view, /, **fields):
        return self.http.get(f"/api/{view}", params={"token": self.token, **fields})

    def post(self, action, /, **fields):
        return self.http.post(f"/api/{action}", params={"token": self.token}, json=fields)

    def settled(self, view, **fields):
        for _ in range(1200):
            if not (shown := self.get(view, **fields).json())["live"]["busy"]:
                return shown
            time.sleep(0.05)
        raise AssertionError("the child never came to rest")

    def close(self):
        if not self.http.is_closed:
            self.http.close()
            self._stop()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "offers").mkdir()
    (tmp_path / "offers" / "offers.csv").write_text(OFFERS)
    (tmp_path / "settings.toml").write_text('teams = "teams"\n')
    monkeypatch.setenv("ORKEON_SETTINGS", str(tmp_path / "settings.toml"))
    return tmp_path


@pytest.fixture
def home(folder, monkeypatch):
    return stand_in("cron", folder, monkeypatch)


@pytest.fixture
def constants():
    """What a test puts here is set in Studio's children, such as a limit that would take minutes to reach."""
    return {}


@pytest.fixture
def start(folder, home, constants, monkeypatch):
    monkeypatch.chdir(folder)
    forking = SimpleNamespace(Popen=partial(Forked, constants), PIPE=None)
    monkeypatch.setattr("orkeon.studio.child.subprocess", forking)
    with ExitStack() as started:
        yield lambda: started.enter_context(closing(Studio(*serve())))


@pytest.fixture
def launch(folder, home):
    """The real `orkeon studio`, whose children start from nothing."""

    def launch(*options):
        command = [sys.executable, "-P", "-m", "orkeon", "studio", *options]
        process = started.enter_context(
            subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=folder)
        )
        studio = Studio(process.stdout.readline().split()[-1], lambda: process.send_signal(signal.SIGINT))
        return started.enter_context(closing(studio))

    with ExitStack() as started:
        yield launch


@pytest.fixture
def studio(model, start):
    return start()


@pytest.fixture
def paused(model, folder, orkeon):
    """Forges a session, with whatever the model was told to play, as far as the pause before its trial."""

    def forge():
        assert orkeon("forge", NEED, "--read", folder / "offers", "--auto", "--dry").returncode == 0
        return SLUG

    return forge


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = program("chromium")
    with sync_playwright() as playwright:
        offline = ["--disable-background-networking", "--disable-component-update", "--no-proxy-server"]
        yield playwright.chromium.launch(executable_path=chromium, args=[*offline, "--disable-gpu"])


@pytest.fixture
def visit(browser):
    """Opens a tab. The test fails if any tab threw, broke its policy or asked anything of another server."""
    from playwright.sync_api import expect

    expect.set_options(timeout=PATIENCE_MS)
    contexts, faults = [], []

    def visit(studio, place="", **options):
        contexts.append(browser.new_context(**{"locale": "en-GB", "reduced_motion": "reduce"} | options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("dialog", lambda dialog: faults.append(dialog.message))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on(
            "request", lambda request: request.url.startswith(studio.origin) or faults.append(request.url)
        )
        page.goto(studio.address + place)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []
