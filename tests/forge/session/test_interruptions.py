import errno
import json
import os
import shutil
import signal
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

from orkeon.driver.transaction import WORK, recover
from support.forge_model import GOOD, INCOMPLETE, NEED, SLUG, plainest, reading_of
from support.model_server import Raw, prompt_of, schema_of


def refined_once(request):
    """Stateless, so that a resume meets the same model: only a refined plan gets the full list."""
    if schema := schema_of(request):
        return reading_of(request) or plainest(schema)
    return GOOD if "Above all" in prompt_of(request) else INCOMPLETE


START = ("forge", NEED, "--read", "in", "--auto")


@pytest.fixture
def calls(orkeon, forge, model):
    """How many a session makes when nothing goes wrong."""
    model.answer = refined_once
    assert orkeon(*START).returncode == 0
    return len(model.requests)


def finishes(forge, orkeon, model, calls):
    done = orkeon(*(("forge", "resume", SLUG, "--auto") if forge.session.exists() else START))
    assert done.returncode == 0, done.stderr
    assert (forge.stored()["iteration"], forge.stored("verdict.json")["passing"]) == (2, True)
    assert forge.history().count("Diagnosed") == 2
    # Only a reply that was being stored can be paid for twice.
    assert len(model.requests) <= calls + 1


def on_disk(*folders):
    paths = (path for folder in folders for path in sorted(folder.rglob("*")))
    return tuple((path, path.read_bytes() if path.is_file() else None) for path in paths)


def put_back(disk, folders):
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)
    for path, data in disk:
        (path if data is None else path.parent).mkdir(parents=True, exist_ok=True)
        if data is not None:
            path.write_bytes(data)
    # A change is undone only in the very folder where it began, and this one is a copy.
    for work in folders[0].rglob(f"{WORK}/*/"):
        for journal in list(folders[1].rglob(f"{work.name}-*.json")):
            journal.rename(journal.with_stem(f"{work.name}-{work.stat().st_ino}"))


def test_a_session_resumes_after_a_kill_at_every_write(forge, orkeon, model, tmp_path, monkeypatch):
    """Every file lands through os.replace, and a kill leaves the disk as it was just before."""
    model.answer, replace = refined_once, os.replace
    folders, kills = (tmp_path / ".orkeon", Path(os.environ["XDG_STATE_HOME"])), []

    def noting(source, target):
        if ".orkeon" in str(target):
            kills.append((on_disk(*folders), list(model.requests)))
        replace(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", noting)
        assert orkeon(*START).returncode == 0
    assert len(kills) > 50
    calls, resumed = len(model.requests), set()
    for disk, model.requests[:] in kills:
        put_back(disk, folders)
        recover(forge.session)
        # The kills within one change are all undone to the same session, which need be resumed only once.
        if (session := on_disk(forge.session)) not in resumed:
            resumed.add(session)
            put_back(disk, folders)
            finishes(forge, orkeon, model, calls)


@pytest.mark.parametrize(
    ("fault", "status", "first"),
    [(KeyboardInterrupt, 130, 0), (OSError(errno.ENOSPC, "No space left"), 2, 5)],
)
def test_a_session_resumes_after_a_fault_that_it_cleans_up_after(
    forge, orkeon, model, tmp_path, monkeypatch, calls, fault, status, first
):
    """On a full disk, no later write lands either."""
    replace = os.replace
    for limit in count(first, 11):
        writes = count()

        def failing(source, target, limit=limit, writes=writes):
            number = next(writes) if ".orkeon" in str(target) else -1
            if number == limit or (number > limit and fault is not KeyboardInterrupt):
                raise fault
            replace(source, target)

        shutil.rmtree(tmp_path / ".orkeon", ignore_errors=True)
        model.requests.clear()
        with monkeypatch.context() as patch:
            patch.setattr(os, "replace", failing)
            done = orkeon(*START)
        if done.returncode == 0:
            break
        assert done.returncode == status
        finishes(forge, orkeon, model, calls)
    assert limit > 50


def test_an_outage_at_any_call_leaves_a_session_that_resumes(forge, model, tmp_path, calls):
    for call in range(calls):
        shutil.rmtree(tmp_path / ".orkeon", ignore_errors=True)
        model.requests.clear()
        down = Raw(503, "down", {"Retry-After": "0"})
        model.answer = lambda request, call=call, down=down: (
            down if len(model.requests) > call else refined_once(request)
        )
        assert forge.auto().status == 2
        model.requests.clear()
        model.answer = refined_once
        assert forge.resume("--auto").status == 0
        assert len(model.requests) <= calls - call


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_second_process_is_refused_until_the_first_is_gone(forge, number, status):
    command = [sys.executable, "-m", "orkeon", "forge", NEED, "--read", "in", "--events", "jsonl"]
    with subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as first:
        assert any(b"assistant.message" in line for line in first.stdout)
        assert forge.resume("--auto").one("error")["code"] == "FORGE-SESSION-BUSY"
        first.send_signal(number)
        assert first.wait() == status
    assert forge.resume("--auto").status == 0


def test_a_damaged_session_is_listed_and_a_newer_one_is_refused_untouched(forge, orkeon):
    forge.auto("--dry")
    broken = forge.session.with_name("broken")
    broken.mkdir()
    (broken / "session.json").write_text('{"slug": ')
    listed = json.loads(orkeon("forge", "list", "--json").stdout)
    assert [(row["slug"], row["status"]) for row in listed] == [(SLUG, "Active"), ("broken", "Damaged")]
    assert "broken" in orkeon("forge", "list").stdout
    assert forge("list").one("sessions.listed")["sessions"] == listed
    assert forge("resume", "broken").one("error")["code"] == "FORGE-SESSION-CORRUPT"

    (forge.session / "session.json").write_text(json.dumps(forge.stored() | {"v": 2}))
    before = {path: path.stat().st_mtime_ns for path in forge.session.rglob("*")}
    for events in (forge.resume(), forge.resume("--adopt"), forge.promote()):
        assert (events.one("error")["code"], events.status) == ("FORGE-FORMAT-NEWER", 1)
    assert before == {path: path.stat().st_mtime_ns for path in forge.session.rglob("*")}
