"""Stand-ins for the programs that would change this computer's own schedules."""

import os

from orkeon.driver.schedulers import schedulers

OWN_LINE = "0 0 * * * mine\n"

_PLATFORMS = {"systemd": "linux", "cron": "linux", "launchd": "darwin", "windows": "win32"}
_PROGRAMS = {
    "systemctl": """
        test -d ~/systemd || exit 1
        for unit; do :; done
        case $2 in
          enable) touch ~/systemd/"$unit";; disable) rm ~/systemd/"$unit";;
          is-enabled) test -f ~/systemd/"$unit";;
        esac""",
    "launchctl": """
        case $1 in
          bootstrap) mkdir ~/launchd/"$(basename "$3" .plist)";; bootout) rmdir ~/launchd/"${2##*/}";;
          print) test -d ~/launchd/"${2##*/}";;
        esac""",
    "crontab": """
        if [ "$1" != -l ]; then cat >~/crontab
        elif [ -f ~/denied ]; then echo "You are not allowed to use this program" >&2; exit 1
        else cat ~/crontab; fi""",
    "schtasks": r"""
        case $1$2 in
          /Create/F) cp "$6" ~/windows/"$4";; /Delete/F) rm ~/windows/"$4";; /Query/TN) cat ~/windows/"$3";;
          /Query/FO) ls ~/windows | sed 's/.*/"\\&","N\/A","Ready"/';;
        esac""",
}


def stand_in(scheduler, folder, monkeypatch):
    """Gives a new HOME, on a computer that has that scheduler."""
    home = folder / "home"
    for name in ("bin", scheduler):
        (home / name).mkdir(parents=True)
    (home / "crontab").write_text(OWN_LINE)
    for name, script in _PROGRAMS.items():
        (home / "bin" / name).write_text(f"#!/bin/sh\n{script}\n")
        (home / "bin" / name).chmod(0o755)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("PATH", f"{home / 'bin'}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setattr("orkeon.driver.scheduling.schedulers", lambda: schedulers(_PLATFORMS[scheduler]))
    return home
