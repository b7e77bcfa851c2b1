"""An Apprise URL from what a person knows about their mail account."""

import re
from urllib.parse import quote, urlencode

from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.texts import Wording
from orkeon.runtime.waking import LOOPBACK

_ADDRESS = re.compile(r"[^\s@<>,;]+@[\w.-]+")
_SERVER = re.compile(r"(?P<host>[\w.-]+)(?::(?P<port>\d{1,5}))?")
_SUBMISSION_PORT, _TLS_PORT = 587, 465


def addresses(text: str) -> list[str]:
    found = [word for word in re.split(r"[\s,;]+", text) if word]
    if not found or not all(map(_ADDRESS.fullmatch, found)):
        raise OrkeonError("SEND-ADDRESS-INVALID", Wording("destinations.bad_recipient"))
    return found


def mail_url(recipients: str, sender: str, server: str, user: str, password: str) -> str:
    """The connection is encrypted, unless the server is on this computer."""
    match = _SERVER.fullmatch(server.strip())
    if not match or int(match["port"] or 0) > 65535:
        message = Wording("destinations.bad_server")
        raise OrkeonError("SEND-ADDRESS-INVALID", message)
    host, port = match["host"], int(match["port"] or _SUBMISSION_PORT)
    mode = "ssl" if port == _TLS_PORT else "insecure" if host in LOOPBACK else "starttls"
    fields = {"smtp": host, "mode": mode, "from": addresses(sender)[0], "to": ",".join(addresses(recipients))}
    login = f"{quote(user or fields['from'], safe='')}:{quote(password, safe='')}@" if password else ""
    return f"mailto://{login}{host}:{port}?{urlencode(fields, quote_via=quote)}"
