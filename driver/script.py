"""Evaluating a crew.ork.ts in a JavaScript engine with no file or network, and bounded time and memory."""

import json
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from orkeon.driver.extras import install_command
from orkeon.driver.script_modules import ScriptError, esbuild, modules
from orkeon.grammar.bounds import MAX_SOURCE_BYTES
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.ir import Span
from orkeon.grammar.texts import Wording, joined

__all__ = ["ScriptError", "evaluate", "missing"]

# Of processor time. On a busy machine, the wait for the engine may be several times longer.
MAX_SECONDS = 5
MAX_MEBIBYTES = 256
_PATIENCE = 6


def missing() -> str:
    """A sentence on what to install before scripts work; empty when they do."""
    lacking = [] if esbuild() else [Wording("folders.esbuild")]
    if find_spec("quickjs") is None:
        lacking.append(Wording("folders.javascript", command=install_command("script")))
    return Wording("folders.script_needs", programs=joined(lacking, Wording("errors.and"))) if lacking else ""


def evaluate(path: Path) -> dict[str, Any]:
    """The crew that the script builds, as data for `read_crew_data`."""
    if lacking := missing():
        raise OrkeonError("FORGE-ESBUILD-MISSING", Wording("errors.about", name=path, message=lacking))
    translated = json.dumps([{"code": module.code, "imports": module.imports} for module in modules(path)])
    engine = Path(__file__).with_name("script_engine.py")
    command = [sys.executable, "-P", str(engine), str(MAX_SECONDS), str(MAX_MEBIBYTES)]
    span = Span(path.as_posix())
    try:
        done = subprocess.run(
            command, input=translated.encode(), capture_output=True, timeout=MAX_SECONDS * _PATIENCE
        )
    except subprocess.TimeoutExpired:
        raise ScriptError(span, _reason("InternalError: interrupted")) from None
    if done.returncode:
        raise ScriptError(span, _reason(done.stderr.decode(errors="replace").partition("\n")[0]))
    if len(done.stdout) > MAX_SOURCE_BYTES:
        raise ScriptError(span, f"the script's crew is larger than {MAX_SOURCE_BYTES >> 20} MiB")
    try:
        return {**json.loads(done.stdout)}
    except (ValueError, TypeError, RecursionError):
        raise ScriptError(span, "the script's crew is not plain data, or is nested too deep") from None


def _reason(thrown: str) -> str:
    plainer = {
        "InternalError: interrupted": f"the script ran for more than {MAX_SECONDS} s; does a loop not end?",
        "InternalError: out of memory": f"the script needs more than {MAX_MEBIBYTES} MiB of memory",
        # Without memory, the engine may not even make the error.
        "null": f"the script threw null, or needs more than {MAX_MEBIBYTES} MiB of memory",
        "": "the JavaScript engine stopped without a result",
    }
    return plainer.get(thrown, thrown.removeprefix("Error: ")[:500])
