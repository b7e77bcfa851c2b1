"""run.sh and run.cmd."""

import re
import shlex
from collections.abc import Callable, Mapping

from orkeon.compiler.backends.placement import Placement, folder_of
from orkeon.compiler.roots import Rights
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.ir import Brief
from orkeon.grammar.paths import WORKSPACE
from orkeon.grammar.texts import Wording

LAUNCHERS = ("run.sh", "run.cmd")

Option = tuple[str, str]

_SH = """\
#!/bin/sh
# Runs the team. Adapt the sample inputs below, or add arguments: a later --var or --mount wins.
# Quoted values are plain text, whatever they look like.
# shellcheck disable=SC1003,SC1017,SC1112,SC2016,SC2088
SELF=$(readlink -f -- "$0" 2>/dev/null) || SELF=$0
CDPATH='' cd -- "$(dirname -- "$SELF")" || exit 1
DIR=$PWD

# A scheduler's PATH is bare: fall back on the orkeon that wrote this file.
ORKEON=$(command -v orkeon) || ORKEON={orkeon}
if [ ! -x "$ORKEON" ]; then
  printf 'error: orkeon is neither on PATH nor at %s; install orkeon-forge\\n' "$ORKEON" >&2
  exit 1
fi
{folders}
exec "$ORKEON" run "$DIR" \\
{options}  "$@"
"""

_CMD = """\
@echo off
rem Runs the team. Adapt the sample inputs below, or add arguments: a later --var or --mount wins.
rem Inside a value, write a percent sign or a double quote twice.
setlocal EnableExtensions DisableDelayedExpansion
set "HERE=%~dp0"
rem Wine misreads a percent sign in the full path, which the short path leaves out.
if not exist "%HERE%%~nx0" set "HERE=%~sdp0"
cd /d "%HERE%"
if errorlevel 1 exit /b 1
chcp 65001 >nul

rem The PATH of a scheduler is bare: fall back on the orkeon that wrote this file.
set "ORKEON="
for %%I in (orkeon.exe orkeon.cmd orkeon.bat) do if not defined ORKEON set "ORKEON=%%~$PATH:I"
if not defined ORKEON set "ORKEON={orkeon}"
if exist "%ORKEON%" goto run
echo error: orkeon is neither on PATH nor at "%ORKEON%"; install orkeon-forge 1>&2
exit /b 1

:run
{folders}"%ORKEON%" run . ^
{options}  %*
exit /b %ERRORLEVEL%
"""

# The most that sample inputs may take of a command line. cmd stops at 8,191 characters in all,
# and Linux at 128 KiB for one argument.
_SH_ROOM, _SH_UNFIT = 30_000, re.compile("\x00")
_CMD_ROOM, _CMD_UNFIT = 4_000, re.compile("[\x00-\x08\x0a-\x1f]")


def render_launchers(
    brief: Brief | None, mounts: Mapping[str, Rights], placement: Placement
) -> dict[str, bytes]:
    own = {root: rights for root, rights in mounts.items() if not (root == WORKSPACE and placement.workspace)}
    fixed = [("--settings", placement.settings)] if placement.settings else []
    if unfit := next((name for name in placement.send if not name.isprintable()), None):
        raise OrkeonError("FORGE-UNSAFE-TEXT", Wording("folders.unfit_destination", name=unfit))
    fixed += [("--send", name) for name in placement.send]
    if WORKSPACE in mounts and placement.workspace:
        # A quote at the end of a mount's folder would be read as quoting.
        folder = re.sub('"$', '"/', placement.workspace)
        fixed.append(("--mount", f"{folder}:{WORKSPACE}:ro"))
    specs = [f"{folder_of(root)}:{root}:{rights}" for root, rights in own.items()]
    folders, sample = [folder_of(root) for root in own], _sample(brief)

    sh_options = [
        *_spelt(fixed, shlex.quote),
        *(f'--mount "$DIR"/{shlex.quote(spec)}' for spec in specs),
        *_carried(sample, _sh_quote, _SH_ROOM, _SH_UNFIT),
    ]
    cmd_options = [
        *_spelt([*fixed, *(("--mount", f".\\{spec}") for spec in specs)], _cmd_quote),
        *_carried(sample, _cmd_quote, _CMD_ROOM, _CMD_UNFIT),
    ]
    # Git keeps no empty folder, so the launchers make them again.
    sh = _SH.format(
        orkeon=_sh_quote(placement.orkeon),
        folders="".join(f"mkdir -p -- {shlex.quote(folder)}\n" for folder in folders),
        options="".join(f"  {option} \\\n" for option in sh_options),
    )
    cmd = _CMD.format(
        orkeon=placement.orkeon.replace("/", "\\").replace("%", "%%").replace('"', ""),
        folders="".join(f"if not exist {name} mkdir {name}\n" for name in map(_cmd_quote, folders)),
        options="".join(f"  {option} ^\n" for option in cmd_options),
    )
    return {"run.sh": sh.encode(), "run.cmd": cmd.replace("\n", "\r\n").encode()}


def _sample(brief: Brief | None) -> list[Option]:
    if brief is None:
        return []
    if name := next((name for name in brief.sample if "=" in name), None):
        raise OrkeonError("FORGE-UNSAFE-TEXT", Wording("folders.unfit_input", name=name))
    context = [("--initial-context", brief.initial_context)] if brief.initial_context else []
    return [("--var", f"{name}={value}") for name, value in brief.sample.items()] + context


def _carried(
    sample: list[Option], quote: Callable[[str], str], room: int, unfit: re.Pattern[str]
) -> list[str]:
    """The inputs that fit on this shell's command line. `--sample` fetches the others from forge.json."""
    carried = []
    for (_, value), option in zip(sample, _spelt(sample, quote), strict=True):
        if len(option) <= room and not unfit.search(value):
            carried.append(option)
            room -= len(option)
    return carried if len(carried) == len(sample) else ["--sample", *carried]


def _spelt(options: list[Option], quote: Callable[[str], str]) -> list[str]:
    return [f"{flag} {quote(value)}" for flag, value in options]


def _sh_quote(text: str) -> str:
    """Always between quotes, so that a value stays whole when someone edits it."""
    return "'" + text.replace("'", "'\\''") + "'"


def _cmd_quote(text: str) -> str:
    """A doubled quote, unlike \\", keeps cmd inside the string, where & | < > and ^ are plain."""
    text = re.sub(r'(?<!\\)(\\+)(?="|\Z)', r"\1\1", text)
    return '"' + text.replace('"', '""').replace("%", "%%") + '"'
