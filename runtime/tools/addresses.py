"""Which addresses the network tools may connect to."""

import socket
from collections.abc import Iterable
from contextlib import suppress
from ipaddress import IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

from orkeon.grammar.texts import Wording
from orkeon.runtime.tools.tool_context import NoConnection, ToolError

_NAT64 = ip_network("64:ff9b::/96")
# Python releases differ on this block, which is for protocols' own use.
_PROTOCOL_ASSIGNMENTS = ip_network("192.0.0.0/24")


def checked_addresses(host: str, port: int, named: Iterable[str]) -> list[str]:
    """Where a host resolves to. The caller connects to these, since a second look-up could differ."""
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError, OverflowError):
        raise NoConnection(Wording("tools.unknown_host", host=host)) from None
    addresses = list(dict.fromkeys(str(entry[4][0]) for entry in found))
    if not is_named(host, port, named) and not all(map(is_public, addresses)):
        raise ToolError(Wording("tools.private_host", host=host))
    return addresses


def is_public(text: str) -> bool:
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        # These forms carry an IPv4 address, which is where the packets end up.
        translated = ip_address(address.packed[-4:]) if address in _NAT64 else None
        if inner := address.ipv4_mapped or address.sixtofour or translated:
            return is_public(str(inner))
        if address.is_site_local or address.teredo:
            return False
    special = address.is_multicast or address.is_reserved or address in _PROTOCOL_ASSIGNMENTS
    return address.is_global and not special


def is_named(host: str, port: int, named: Iterable[str]) -> bool:
    """A name with a port permits that port alone."""
    for name in named:
        if name.lower() == host.lower():
            return True
        with suppress(ValueError):
            parts = urlsplit(name if "//" in name else f"//{name}")
            if parts.hostname == host.lower() and parts.port in (None, port):
                return True
    return False
