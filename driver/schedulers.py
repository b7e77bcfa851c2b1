"""The system's schedulers: what each one has of Orkeon's, and how a job is added to it or removed."""

import os
import plistlib
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import suppress
from html import unescape
from pathlib import Path
from typing import Protocol

from attrs import field

from orkeon.grammar.errors import Exit, OrkeonError
from orkeon.grammar.frozen import frozen
from orkeon.grammar.texts import Wording

# The contents of a team's schedule/, by file name.
Files = Mapping[str, bytes]

_NAME = r"orkeon-[a-z0-9-]+"
_SECONDS = 30


@frozen
class Job:
    name: str
    folder: str
    # In the scheduler's own spelling.
    times: str
    scheduler: "Scheduler" = field(eq=False)


class Scheduler(Protocol):
    def is_usable(self) -> bool: ...

    def installed(self) -> Iterator[tuple[str, Files]]: ...

    def job(self, name: str, files: Files) -> Job:
        """Raises ValueError or LookupError if the files were edited beyond recognition."""

    def install(self, name: str, files: Files) -> None: ...

    def remove(self, name: str) -> None: ...


class Systemd:
    def is_usable(self) -> bool:
        return _succeeds("systemctl", "--user", "show-environment")

    def installed(self) -> Iterator[tuple[str, Files]]:
        for timer in sorted(self._folder().glob("orkeon-*.timer")):
            if _succeeds("systemctl", "--user", "is-enabled", "--", timer.name):
                units = filter(Path.is_file, self._units(timer.stem))
                yield timer.stem, {unit.name: unit.read_bytes() for unit in units}

    def job(self, name: str, files: Files) -> Job:
        service, timer = (os.fsdecode(files[unit.name]) for unit in self._units(name))
        quoted = re.findall(r'(?m)^ExecStart=.*?"(.*)/run\.sh"', service)[0]
        folder = re.sub(r"\\(.)|([%$])\2", r"\1\2", quoted)
        return Job(name, folder, " ".join(re.findall("OnCalendar=(.*)", timer)), self)

    def install(self, name: str, files: Files) -> None:
        self._folder().mkdir(parents=True, exist_ok=True)
        for unit in self._units(name):
            unit.write_bytes(files[unit.name])
        _call("systemctl", "--user", "daemon-reload")
        _call("systemctl", "--user", "enable", "--now", f"{name}.timer")

    def remove(self, name: str) -> None:
        _call("systemctl", "--user", "disable", "--now", f"{name}.timer")
        for unit in self._units(name):
            unit.unlink()
        _call("systemctl", "--user", "daemon-reload")

    def _folder(self) -> Path:
        return Path.home() / ".config/systemd/user"

    def _units(self, name: str) -> list[Path]:
        return [self._folder() / f"{name}.{kind}" for kind in ("service", "timer")]


class Cron:
    def is_usable(self) -> bool:
        return bool(shutil.which("crontab"))

    def installed(self) -> Iterator[tuple[str, Files]]:
        with suppress(OrkeonError):
            for line in self._lines():
                if found := re.fullmatch(f"[^#].* # ({_NAME})", os.fsdecode(line)):
                    yield found[1], {"cron.txt": line}

    def job(self, name: str, files: Files) -> Job:
        words = shlex.split(os.fsdecode(files["cron.txt"]).replace("\\%", "%"), comments=True)
        at = words.index("/bin/sh")
        return Job(name, words[at + 1].removesuffix("/run.sh"), " ".join(words[:at]), self)

    def install(self, name: str, files: Files) -> None:
        command = re.sub(f" # {_NAME}$".encode(), b"", files["cron.txt"].strip())
        self._replace(name, [command + f" # {name}".encode()])

    def remove(self, name: str) -> None:
        self._replace(name, [])

    def _replace(self, name: str, own: list[bytes]) -> None:
        others = [line for line in self._lines() if not line.endswith(f" # {name}".encode())]
        _call("crontab", "-", stdin=b"".join(line + b"\n" for line in [*others, *own]))

    def _lines(self) -> list[bytes]:
        """A table that cannot be read is not an empty one, or the user's other lines would be lost."""
        return _call("crontab", "-l", harmless=b"no crontab|No such file").splitlines()


class Launchd:
    def is_usable(self) -> bool:
        return True

    def installed(self) -> Iterator[tuple[str, Files]]:
        for agent in sorted(self._agent("any").parent.glob("orkeon-*.plist")):
            if _succeeds("launchctl", "print", f"gui/{os.getuid()}/{agent.stem}"):
                yield agent.stem, {agent.name: agent.read_bytes()}

    def job(self, name: str, files: Files) -> Job:
        agent = plistlib.loads(files[f"{name}.plist"])
        folder = agent["ProgramArguments"][1].removesuffix("/run.sh")
        return Job(name, folder, str(agent["StartCalendarInterval"]), self)

    def install(self, name: str, files: Files) -> None:
        # launchd refuses to load an agent that it already has.
        self.remove(name)
        agent = self._agent(name)
        agent.parent.mkdir(parents=True, exist_ok=True)
        agent.write_bytes(files[agent.name])
        _call("launchctl", "bootstrap", f"gui/{os.getuid()}", str(agent))

    def remove(self, name: str) -> None:
        _succeeds("launchctl", "bootout", f"gui/{os.getuid()}/{name}")
        self._agent(name).unlink(missing_ok=True)

    def _agent(self, name: str) -> Path:
        return Path.home() / "Library/LaunchAgents" / f"{name}.plist"


class TaskScheduler:
    def is_usable(self) -> bool:
        return True

    def installed(self) -> Iterator[tuple[str, Files]]:
        with suppress(OrkeonError):
            listed = _text(_call("schtasks", "/Query", "/FO", "CSV", "/NH"))
            for name in dict.fromkeys(re.findall(rf'(?m)^"\\({_NAME})"', listed)):
                yield name, {"windows-task.xml": _call("schtasks", "/Query", "/TN", name, "/XML")}

    def job(self, name: str, files: Files) -> Job:
        """Windows gives a task back in a layout of its own."""
        task = _text(files["windows-task.xml"])
        folder = unescape(re.findall("<WorkingDirectory>(.*)</WorkingDirectory>", task)[0])
        times = re.findall(r"<StartBoundary>[\d-]+T(\d\d:\d\d)|<(\w+day) ?/>|<Interval>(\w+)", task)
        return Job(name, folder, " ".join(sorted(map("".join, times))), self)

    def install(self, name: str, files: Files) -> None:
        with tempfile.TemporaryDirectory() as folder:
            (task := Path(folder, "task.xml")).write_bytes(files["windows-task.xml"])
            _call("schtasks", "/Create", "/F", "/TN", name, "/XML", str(task))

    def remove(self, name: str) -> None:
        _call("schtasks", "/Delete", "/F", "/TN", name)


def schedulers(platform: str = sys.platform) -> list[Scheduler]:
    """The best comes first."""
    if platform == "win32":
        return [TaskScheduler()]
    return [Launchd() if platform == "darwin" else Systemd(), Cron()]


def _call(*command: str, stdin: bytes = b"", harmless: bytes = b"") -> bytes:
    """`harmless` matches the complaints that are no failure."""
    try:
        environment = os.environ | {"LC_ALL": "C"}
        done = subprocess.run(
            command, input=stdin, capture_output=True, env=environment, timeout=_SECONDS, check=False
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        reason = str(error)
    else:
        if not done.returncode or (harmless and re.search(harmless, done.stderr)):
            return done.stdout
        reason = " ".join(_text(done.stderr).split())
    message = Wording("setup.scheduler_refused", program=command[0], reason=reason)
    raise OrkeonError("SCHEDULER-REFUSED", message, Exit.FAILED)


def _succeeds(*command: str) -> bool:
    with suppress(OrkeonError):
        _call(*command)
        return True
    return False


def _text(output: bytes) -> str:
    return output.decode("oem" if os.name == "nt" else "utf-8", "replace")
