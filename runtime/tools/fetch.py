"""One HTTP exchange, with the address checked at every hop and bounds on time and size."""

import threading
import time
from collections.abc import Collection, Mapping

import httpx

from orkeon import __version__
from orkeon.grammar.texts import Wording
from orkeon.runtime.tools.addresses import checked_addresses
from orkeon.runtime.tools.response import Response
from orkeon.runtime.tools.tool_context import NoConnection, ToolError

MAX_DOWNLOAD_BYTES = 10 * 1024 * 1024
MAX_REDIRECTS = 5
FETCH_SECONDS = 30
_CONNECT_SECONDS = 10
_PORTS = {"http": 80, "https": 443}


def fetch(
    url: str, hosts: Collection[str], method: str = "GET", headers: Mapping[str, str] = {}, body: str = ""
) -> Response:
    deadline = time.monotonic() + FETCH_SECONDS
    try:
        target = httpx.URL(url)
        for _ in range(MAX_REDIRECTS + 1):
            response = _exchange(target, hosts, method, headers, body, deadline)
            if response.status not in (301, 302, 303, 307, 308) or "location" not in response.headers:
                return response
            earlier, target = target, target.join(response.headers["location"])
            if response.status < 307 and method != "HEAD":
                method, body = "GET", ""
            # The headers may hold a credential that was meant for the first server alone.
            if (earlier.scheme, earlier.netloc) != (target.scheme, target.netloc):
                headers = {}
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        late = time.monotonic() >= deadline
        raise ToolError(
            Wording("tools.late", seconds=FETCH_SECONDS) if late else str(error) or Wording("tools.timed_out")
        ) from None
    raise ToolError(Wording("tools.redirects", limit=MAX_REDIRECTS))


def _exchange(
    url: httpx.URL, hosts: Collection[str], method: str, given: Mapping[str, str], body: str, deadline: float
) -> Response:
    if url.scheme not in _PORTS or not url.host:
        raise ToolError(Wording("tools.not_http"))
    host = url.raw_host.decode()
    addresses = checked_addresses(host, url.port or _PORTS[url.scheme], hosts)
    headers = httpx.Headers({"User-Agent": f"orkeon-forge/{__version__}", "Accept-Encoding": "gzip"})
    headers.update(given)
    headers["Host"] = url.netloc.decode()
    seconds = max(deadline - time.monotonic(), 0.001)
    timeout = httpx.Timeout(seconds, connect=min(seconds, _CONNECT_SECONDS))
    # No proxy from the environment: it would resolve the name again, past the check.
    with httpx.Client(trust_env=False, verify=httpx.create_ssl_context(), timeout=timeout) as client:
        # httpx times each read, so a server that drips bytes would otherwise never time out.
        watchdog = threading.Timer(seconds, client.close)
        watchdog.start()
        try:
            for address in addresses:
                pinned, tls = url.copy_with(host=address), {"sni_hostname": host}
                try:
                    with client.stream(
                        method, pinned, headers=headers, content=body, extensions=tls
                    ) as reply:
                        data = _body(reply)
                    return Response(str(url), reply.status_code, reply.headers, reply.charset_encoding, data)
                except (httpx.ConnectError, httpx.ConnectTimeout) as error:
                    failure = error
                if client.is_closed:
                    break
            raise NoConnection(str(failure) or Wording("tools.timed_out"))
        finally:
            watchdog.cancel()


def _body(reply: httpx.Response) -> bytes:
    # One layer of gzip expands a chunk a thousandfold at most; stacked layers have no bound.
    if reply.headers.get("content-encoding", "identity").lower() not in ("identity", "gzip", "deflate"):
        raise ToolError(Wording("tools.odd_compression"))
    data = bytearray()
    for chunk in reply.iter_bytes():
        data += chunk
        if len(data) > MAX_DOWNLOAD_BYTES:
            raise ToolError(Wording("tools.answer_too_large", size=MAX_DOWNLOAD_BYTES >> 20))
    return bytes(data)
