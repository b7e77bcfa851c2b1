"""The language to speak where no brief gives one."""

import os


def locale_language() -> str:
    locale = os.environ.get("LC_ALL") or os.environ.get("LC_MESSAGES") or os.environ.get("LANG", "")
    return "fr" if locale.startswith("fr") else "en"
