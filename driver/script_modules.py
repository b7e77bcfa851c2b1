"""A crew script and the files that it imports, translated to plain JavaScript.

esbuild is given one text at a time and opens no file, so imports are resolved here and nowhere else.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path

from orkeon.driver.sources import read_text
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.frozen import frozen
from orkeon.grammar.ir import Span

MAX_MODULES = 100
_SECONDS = 20
_LOADERS = {
    ".ts": "ts",
    ".js": "js",
    ".mts": "ts",
    ".mjs": "js",
    ".json": "json",
    ".txt": "text",
    ".md": "text",
}
_IMPORT = re.compile(r'\brequire\("([^"\\\n]+)"\)')
_FAULT = re.compile(r"\[ERROR\] (.+)(?:\s+<stdin>:(\d+):(\d+):)?")


class ScriptError(OrkeonError):
    """A fault in the script itself."""

    def __init__(self, span: Span, message: str) -> None:
        super().__init__("FORGE-SCRIPT-INVALID", message)
        self.span = span

    @property
    def coded(self) -> str:
        line = f":{self.span.line}:{self.span.column}" if self.span.line else ""
        return f"{self.code}: {self.span.file}{line}: {self.message}"


@frozen
class Module:
    path: Path
    code: str
    # For each import, the index of its module, or why it is refused.
    imports: dict[str, int | str]


def esbuild() -> str | None:
    return shutil.which(os.environ.get("ORKEON_ESBUILD_PATH") or "esbuild")


def modules(script: Path) -> list[Module]:
    """The script first, then what it imports from its own folder."""
    home = script.parent.resolve()
    paths = [script]
    index = {script.resolve(): 0}
    found = []
    for path in paths:
        code = _translate(path)
        imports: dict[str, int | str] = {}
        for name in _IMPORT.findall(code):
            target = _resolve(path, name, home)
            if isinstance(target, Path) and target not in index:
                index[target] = len(paths)
                paths.append(script.parent / target.relative_to(home))
            imports[name] = index[target] if isinstance(target, Path) else target
        if len(paths) > MAX_MODULES:
            raise ScriptError(Span(script.as_posix()), f"the script imports more than {MAX_MODULES} files")
        found.append(Module(path, code, imports))
    return found


def _resolve(importer: Path, name: str, home: Path) -> Path | str:
    """The imported file, or why it cannot be imported."""
    if name.startswith(("./", "../")) and "\0" not in name:
        for ending in ("", ".ts", ".js", ".json", "/index.ts", "/index.js"):
            path = Path(os.path.realpath(importer.parent / (name + ending)))
            if not path.is_relative_to(home):
                break
            if path.suffix in _LOADERS and path.is_file():
                return path
        else:
            return f"cannot import `{name}`: there is no such {', '.join(_LOADERS)} file"
    return f"cannot import `{name}`: a script may only import files of its own folder, by a path like ./name"


def _translate(path: Path) -> str:
    loader = _LOADERS.get(path.suffix, "ts")
    command = [
        esbuild() or "esbuild",
        f"--loader={loader}",
        "--format=cjs",
        "--target=es2022",
        "--charset=utf8",
    ]
    command += ["--log-level=error", "--color=false"]
    source = read_text(path).encode()
    try:
        done = subprocess.run(command, input=source, capture_output=True, timeout=_SECONDS)
    except subprocess.TimeoutExpired:
        raise ScriptError(Span(path.as_posix()), f"esbuild took more than {_SECONDS} seconds") from None
    if not done.returncode:
        return done.stdout.decode()
    fault = _FAULT.search(done.stderr.decode(errors="replace"))
    if fault is None:
        raise ScriptError(Span(path.as_posix()), f"esbuild failed with status {done.returncode}")
    span = Span(path.as_posix())
    if fault[2]:
        # esbuild counts columns in bytes.
        line = int(fault[2])
        before = b"".join(source.splitlines()[line - 1 : line])[: int(fault[3])]
        column = len(before.decode(errors="replace")) + 1
        span = Span(span.file, line, column, line, column + 1)
    raise ScriptError(span, fault[1].strip())
