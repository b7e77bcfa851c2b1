"""The phrases of a need that may say when it is to run, and the schedule that each would mean."""

import re
from collections.abc import Iterator
from functools import cache

from orkeon.forge.known_words import alternatives, mentions
from orkeon.forge.stages.interview.clauses import Typed
from orkeon.grammar.frozen import frozen

_DAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_HOURS = {"afternoon": 14, "noon": 12, "evening": 18, "nightly": 18, "morning": 8}
_ADVERBS = ("hourly", "daily", "nightly", "weekly")
_USUAL_HOUR = 8


@frozen
class Recurrence:
    words: str
    # As `--schedule` takes it. Empty when no schedule can say it, as with "every month".
    schedule: str
    # "Every Monday" says nothing more than when, where "weekly" may also say how to add up.
    says_every: bool


def recurrences(text: str) -> Iterator[Recurrence]:
    typed = Typed.of(text)
    for match in _phrase().finditer(typed.plain):
        said = match["said"]
        stands_alone = any(mentions(said, term) for term in (*_DAYS, *_ADVERBS, "weekday"))
        # "The total for each day" groups rows.
        if not match["grouping"] and (match["every"] or stands_alone):
            yield Recurrence(typed.between(*match.span("said")), _schedule(match), bool(match["every"]))


def _schedule(match: re.Match[str]) -> str:
    said = match["said"]
    days = [day for day in _DAYS if mentions(said, day)]
    if mentions(match["unit"], "hour") or mentions(said, "hourly"):
        return "hourly"
    time = _time(match)
    if mentions(said, "weekday"):
        return f"weekdays@{time}"
    if mentions(said, "month") or len(days) > 1:
        return ""
    if days or mentions(said, "week") or mentions(said, "weekly"):
        return f"weekly@{days[0] if days else 'mon'}@{time}"
    return f"daily@{time}"


def _time(match: re.Match[str]) -> str:
    usual = next((hour for part, hour in _HOURS.items() if mentions(match["said"], part)), _USUAL_HOUR)
    if not match["hour"]:
        return f"{usual:02}:00"
    hour = int(match["hour"])
    if hour < 12 and (match["half"] == "pm" or (usual > 12 and not match["half"])):
        hour += 12
    elif hour == 12 and match["half"] == "am":
        hour = 0
    return f"{hour:02}:{match['minute'] or '00'}"


@cache
def _phrase() -> re.Pattern[str]:
    parts = ("morning", "noon", "afternoon", "evening")
    unit = alternatives("hour", "day", "weekday", "week", "month", *parts, *_DAYS, *_ADVERBS)
    detail, at = alternatives("weekday", *parts, *_DAYS), alternatives("at")
    clock = r"(?P<hour>2[0-3]|[01]?\d)(?: ?h(?:eures?)?)?(?: ?(?P<minute>[0-5]\d))?(?: ?(?P<half>[ap]m))?"
    return re.compile(
        rf"\b(?:(?P<grouping>{alternatives('grouping')}) )?"
        rf"(?P<said>(?:(?P<every>{alternatives('every')}) )?(?P<unit>{unit})"
        rf"(?: (?:(?:{at}|on|and|et) )?{detail}\b)*(?: {at} {clock})?)\b"
    )
