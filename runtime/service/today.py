"""The date of a run that was given none."""

import os
from datetime import date

from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.texts import Wording


def default_today() -> date:
    text = os.environ.get("ORKEON_TODAY")
    try:
        return date.fromisoformat(text) if text else date.today()
    except ValueError:
        message = Wording("preflight.bad_date", text=text)
        raise OrkeonError("RUN-DATE-INVALID", message) from None
