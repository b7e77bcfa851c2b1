"""How a generated file is recognised later as unedited."""

from hashlib import sha256

# What forge.json holds in place of its own fingerprint while that is being computed.
UNSEALED = "0" * 32


def fingerprint(data: bytes) -> str:
    """Line endings are left out: git may change them, and that is no edit."""
    return sha256(data.replace(b"\r\n", b"\n")).hexdigest()[: len(UNSEALED)]


def seal(record: bytes) -> bytes:
    return fingerprint(record).encode().join(record.rsplit(UNSEALED.encode(), 1))


def matches(data: bytes, expected: object) -> bool:
    """Whether `data`, which may hold its own fingerprint, has the expected one."""
    if not isinstance(expected, str) or not expected:
        return False
    return fingerprint(UNSEALED.encode().join(data.rsplit(expected.encode(), 1))) == expected
