"""What a server answered."""

from collections.abc import Mapping

from orkeon.grammar.frozen import frozen


@frozen
class Response:
    # After any redirects.
    url: str
    status: int
    headers: Mapping[str, str]
    charset: str | None
    body: bytes
