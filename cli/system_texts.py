"""The catalogue's texts for a command that has no brief to take its language from."""

from orkeon.cli.safe_text import inert
from orkeon.driver.user_language import locale_language
from orkeon.grammar.texts import Wording, translated


def said(key: str, /, **values: object) -> str:
    return inert(translated(Wording(key, **values), locale_language()))
