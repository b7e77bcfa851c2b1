"""Bytes to text."""

import unicodedata

import chardet

from orkeon.grammar.texts import Wording
from orkeon.runtime.data.limits import Unreadable

# Offered every code page, detection takes a short French file for Greek or Hebrew.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252", "cp1250", "cp1251")


def decode(data: bytes, encoding: str | None = None) -> str:
    text = data.decode(encoding or encoding_of(data))
    return unicodedata.normalize("NFC", text).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def encoding_of(data: bytes, among: tuple[str, ...] = _ENCODINGS) -> str:
    encoding = chardet.detect(data, include_encodings=among, max_bytes=len(data) + 1)["encoding"]
    if encoding is None and b"\0" in data:
        raise Unreadable(Wording("refusals.not_text"))
    return encoding or "utf-8"
