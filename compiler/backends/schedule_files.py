"""schedule/: one schedule spelt for each system's scheduler."""

import plistlib
import re
import shlex
from html import escape

from orkeon.compiler.backends.placement import Placement, slugify
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.frozen import frozen
from orkeon.grammar.texts import Wording

DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")

_FORM = re.compile(r"(daily|weekdays|weekly@(?P<day>[a-z]{3,}))@(?P<hour>[01]?\d|2[0-3]):(?P<minute>[0-5]\d)")
_LONGEST_CRON_COMMAND = 998

_SERVICE = """\
[Unit]
Description={title}

[Service]
Type=oneshot
ExecStart=/bin/sh "{launcher}"
"""

_TIMER = """\
[Unit]
Description={title}

[Timer]
OnCalendar={calendar}
Persistent=true

[Install]
WantedBy=timers.target
"""

_TASK = """\
<?xml version="1.0"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo>
    <Description>{title}</Description>
  </RegistrationInfo>
  <Triggers>
    <CalendarTrigger>
{trigger}
    </CalendarTrigger>
  </Triggers>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <StartWhenAvailable>true</StartWhenAvailable>
  </Settings>
  <Actions>
    <Exec>
      <Command>%SystemRoot%\\System32\\cmd.exe</Command>
      <Arguments>/d /c .\\run.cmd</Arguments>
      <WorkingDirectory>{folder}</WorkingDirectory>
    </Exec>
  </Actions>
</Task>
"""


@frozen
class Schedule:
    # None is every hour.
    hour: int | None = None
    minute: int = 0
    # Empty is every day.
    days: tuple[str, ...] = ()


def parse_schedule(text: str) -> Schedule:
    words = text.strip().lower()
    if words == "hourly":
        return Schedule()
    if match := _FORM.fullmatch(words):
        named = tuple(day for day in DAYS if match["day"] and day.lower().startswith(match["day"]))
        if named or not match["day"]:
            days = DAYS[:5] if match[1] == "weekdays" else named
            return Schedule(int(match["hour"]), int(match["minute"]), days)
    raise OrkeonError(
        "FORGE-SCHEDULE-INVALID",
        Wording("folders.not_a_schedule", text=text),
    )


def render_schedule(placement: Placement) -> dict[str, bytes]:
    schedule, name = parse_schedule(placement.schedule), job_name(placement)
    title = " ".join("".join(c if c.isprintable() else " " for c in placement.title).split())
    launcher = f"{placement.folder}/run.sh"
    if re.match(r"[A-Za-z]:|\\\\", placement.folder) and re.search(r"%\w+%", placement.folder):
        raise OrkeonError(
            "FORGE-UNSAFE-TEXT",
            Wording("folders.variable_in_path", folder=placement.folder),
        )
    # A backslash at the end of a unit's line would join it to the next.
    unit_title = title.replace("%", "%%").rstrip("\\ ")
    unit_launcher = re.sub("[%$]", r"\g<0>\g<0>", re.sub(r'["\\]', r"\\\g<0>", launcher))
    trigger = "\n".join(f"      {line}" for line in _trigger(schedule, placement.date[:10] or "2000-01-01"))
    task = _TASK.format(title=escape(title, False), folder=escape(placement.folder, False), trigger=trigger)
    return {
        # ASCII reads the same whichever encoding schtasks assumes.
        "windows-task.xml": task.replace("\n", "\r\n").encode("ascii", "xmlcharrefreplace"),
        f"{name}.service": _SERVICE.format(title=unit_title, launcher=unit_launcher).encode(),
        f"{name}.timer": _TIMER.format(title=unit_title, calendar=_calendar(schedule)).encode(),
        f"{name}.plist": _agent(schedule, name, launcher),
        "cron.txt": f"{_cron_times(schedule)} {_cron_command(launcher, name)}\n".encode(),
    }


def switch_command(placement: Placement, flag: str, platform: str) -> str:
    """What the user types to turn the schedule `--on` or `--off`. `platform` is a value of sys.platform."""
    folder = f'"{placement.folder}"' if platform == "win32" else shlex.quote(placement.folder)
    return f"orkeon schedule {folder} {flag}"


def job_name(placement: Placement) -> str:
    # A slug may run past 40 characters with the number that tells two sessions apart.
    slug = placement.slug if re.fullmatch("[a-z0-9-]{1,80}", placement.slug) else slugify(placement.slug)
    return f"orkeon-{slug or 'team'}"


def _calendar(schedule: Schedule) -> str:
    hour = "*" if schedule.hour is None else f"{schedule.hour:02}"
    return f"{','.join(day[:3] for day in schedule.days)} *-*-* {hour}:{schedule.minute:02}:00".lstrip()


def _agent(schedule: Schedule, name: str, launcher: str) -> bytes:
    """Unlike StartInterval and cron, StartCalendarInterval makes up at wake for a run missed in sleep."""
    time = {"Minute": schedule.minute} | ({} if schedule.hour is None else {"Hour": schedule.hour})
    times = [time | {"Weekday": number} for number in _day_numbers(schedule)] or [time]
    return plistlib.dumps(
        {"Label": name, "ProgramArguments": ["/bin/sh", launcher], "StartCalendarInterval": times}
    )


def _day_numbers(schedule: Schedule) -> list[int]:
    """Sunday is 0, for cron and launchd alike."""
    return [(DAYS.index(day) + 1) % 7 for day in schedule.days]


def _cron_times(schedule: Schedule) -> str:
    numbers = ",".join(map(str, _day_numbers(schedule)))
    days = "1-5" if schedule.days == DAYS[:5] else numbers or "*"
    return f"{schedule.minute} {'*' if schedule.hour is None else schedule.hour} * * {days}"


def _cron_command(launcher: str, name: str) -> str:
    # Crons differ on a backslash before another or before %, so each is followed by an empty string.
    quoted = shlex.quote(launcher).replace("\\", "\\''").replace("%", "\\%")
    command = f"/bin/sh {quoted} # {name}"
    if len(command.encode()) > _LONGEST_CRON_COMMAND:
        raise OrkeonError(
            "FORGE-UNSAFE-TEXT",
            Wording("folders.path_too_long", limit=_LONGEST_CRON_COMMAND),
        )
    return command


def _trigger(schedule: Schedule, date: str) -> list[str]:
    start = f"<StartBoundary>{escape(date)}T{schedule.hour or 0:02}:{schedule.minute:02}:00</StartBoundary>"
    if schedule.days:
        days = "".join(f"<{day} />" for day in schedule.days)
        weeks = f"<DaysOfWeek>{days}</DaysOfWeek><WeeksInterval>1</WeeksInterval>"
        return [start, f"<ScheduleByWeek>{weeks}</ScheduleByWeek>"]
    hourly = "<Repetition><Interval>PT1H</Interval><Duration>P1D</Duration></Repetition>"
    daily = "<ScheduleByDay><DaysInterval>1</DaysInterval></ScheduleByDay>"
    return [start, hourly, daily] if schedule.hour is None else [start, daily]
