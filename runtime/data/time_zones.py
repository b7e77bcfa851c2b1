"""A time that names its zone is read on this computer's clock, like today's date and all other times."""

import re
from contextlib import suppress
from datetime import datetime, timedelta, timezone

# DuckDB reads these patterns too. The first one comes after the minutes.
ZONE = r"[:h]\d\d[\d:.,]* ?(?i:[ap]\.?m\.?)? ?(Z|UTC|GMT|([-+])(\d\d):?(\d\d)?)$"
WITHIN_THE_HOUR = r"[:h]\d\d(:\d\d([.,]\d+)?)?"


def shift_to_local(written: datetime, clock: str) -> timedelta:
    """What to add to the time as it is written."""
    if zone := re.search(ZONE, clock):
        offset = timedelta(hours=int(zone[3] or 0), minutes=int(zone[4] or 0))
        # A system knows no local time for the year 1 or 9999, which exports use for "never".
        with suppress(OverflowError, ValueError, OSError):
            zoned = written.replace(tzinfo=timezone(-offset if zone[2] == "-" else offset))
            return zoned.astimezone().replace(tzinfo=None) - written
    return timedelta()
