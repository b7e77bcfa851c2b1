"""Evaluating a crew.ork.ts in a JavaScript engine with no file or network, and bounded time and memory."""

import json
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from orkeon.driver.script_modules import ScriptError, esbuild, modules
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.ir import Span

__all__ = ["ScriptError", "evaluate", "missing"]

MAX_SECONDS = 5
MAX_MEBIBYTES = 256

_LIMITS = {
    "InternalError: interrupted": f"the script ran for more than {MAX_SECONDS} seconds; does a loop end?",
    "InternalError: out of memory": f"the script needs more than {MAX_MEBIBYTES} MiB of memory",
    # Without memory, the engine cannot even make the error.
    "null": f"the script threw null, or needs more than {MAX_MEBIBYTES} MiB of memory",
}


def missing() -> str:
    """What to install before scripts work; empty when they do."""
    lacking = [] if esbuild() else ["esbuild (`npm install -g esbuild`, or your system's package)"]
    if find_spec("quickjs") is None:
        lacking.append("the JavaScript engine (`pip install 'orkeon-forge[script]'`)")
    return " and ".join(lacking)


def evaluate(path: Path) -> dict[str, Any]:
    """The crew that the script builds, as data for `read_crew_data`."""
    if lacking := missing():
        raise OrkeonError("FORGE-ESBUILD-MISSING", f"{path} is a script; to read it, install {lacking}")
    import quickjs

    translated = json.dumps([{"code": module.code, "imports": module.imports} for module in modules(path)])
    engine = quickjs.Context()
    engine.set_time_limit(MAX_SECONDS)
    engine.set_memory_limit(MAX_MEBIBYTES << 20)
    try:
        run = engine.eval(Path(__file__).with_name("script_builders.js").read_text("utf-8"))
        return dict(json.loads(run(translated)))
    except quickjs.JSException as error:
        reason = str(error).partition("\n")[0]
        raise ScriptError(
            Span(str(path)), _LIMITS.get(reason, reason.removeprefix("Error: ")[:500])
        ) from None
    except (ValueError, TypeError, RecursionError):
        raise ScriptError(
            Span(str(path)), "the script's crew is not plain data, or is nested too deep"
        ) from None
