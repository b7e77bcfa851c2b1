"""Why a file or a column cannot be used, in the language of whoever it is being read for."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from orkeon.grammar.texts import say

# Not an argument, since it would have to pass through every parser only to word its errors.
READER_LANGUAGE = ContextVar("reader_language", default="en")


@contextmanager
def reading_in(language: str) -> Iterator[None]:
    token = READER_LANGUAGE.set(language)
    try:
        yield
    finally:
        READER_LANGUAGE.reset(token)


def refusal(key: str, /, **values: object) -> str:
    language = READER_LANGUAGE.get()
    return say(language, f"refusals.{key}", **values)
