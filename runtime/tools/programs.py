"""The tools that run programs. Nothing confines them, which is why the user must allow them."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from orkeon.grammar.paths import WORKSPACE
from orkeon.runtime.data.documents import read_text
from orkeon.runtime.tools.passage import Passage, lines_of
from orkeon.runtime.tools.read_log import without_literals
from orkeon.runtime.tools.tool_context import ToolContext, ToolError

MAX_OUTPUT_BYTES = 1024 * 1024
DEFAULT_SECONDS = 60
# A list of what passes, because a key may be kept under any name.
_PASSED_ON = (
    *("PATH", "HOME", "USER", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "TMPDIR"),
    *("SYSTEMROOT", "COMSPEC", "PATHEXT", "TEMP", "TMP", "USERPROFILE"),
)


def shell_command(
    bench: ToolContext, command: str, working_directory: str = "", timeout_seconds: int = DEFAULT_SECONDS
) -> Passage:
    folder = working_directory or (WORKSPACE if WORKSPACE in bench.mounts.roots else "")
    if folder and not bench.mounts.real(folder).is_dir():
        raise ToolError(f"{folder} is not a folder on the disk")
    output = _run(command, bench.mounts.real(folder) if folder else None, "", timeout_seconds)
    source = bench.ledger.record_result("shell_command", without_literals(output, [command]))
    return Passage(lines_of(output), (source,))


def code_interpreter(bench: ToolContext, code: str, timeout_seconds: int = DEFAULT_SECONDS) -> Passage:
    output = _run([sys.executable, "-I", "-u", "-X", "utf8", "-"], None, code, timeout_seconds)
    source = bench.ledger.record_result("code_interpreter", without_literals(output, [code]))
    return Passage(lines_of(output), (source,))


def _run(command: str | list[str], folder: Path | None, stdin: str, seconds: int) -> str:
    # Files, not pipes: a child left in the background would hold a pipe open for ever.
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as empty,
        tempfile.TemporaryFile() as source,
        tempfile.TemporaryFile() as sink,
    ):
        source.write(stdin.encode())
        source.seek(0)
        process = subprocess.Popen(
            command,
            shell=isinstance(command, str),
            cwd=folder or empty,
            env={name: os.environ[name] for name in _PASSED_ON if name in os.environ},
            stdin=source,
            stdout=sink,
            stderr=sink,
            start_new_session=True,
        )
        try:
            fault = _watch(process, sink.fileno(), seconds)
        finally:
            _stop(process)
        sink.seek(0)
        output = read_text("the output", sink.read(MAX_OUTPUT_BYTES).replace(b"\0", b"\n"))
    if fault:
        raise ToolError(f"{fault}\n{output[-2000:]}".strip())
    return output


def _watch(process: subprocess.Popen[bytes], output: int, seconds: int) -> str:
    """Waits for the program, and says what went wrong, if anything did."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.05)
        if os.fstat(output).st_size > MAX_OUTPUT_BYTES:
            return f"it was stopped for printing more than {MAX_OUTPUT_BYTES >> 20} MiB"
        if process.returncode is not None:
            return f"it ended with status {process.returncode}" if process.returncode else ""
    return f"it was stopped after {seconds} s"


def _stop(process: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError, PermissionError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
