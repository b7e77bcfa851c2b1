"""The network tools."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import PurePosixPath
from urllib.parse import urlsplit

from soupsieve import SelectorSyntaxError

from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.texts import Wording
from orkeon.runtime.data.documents import read_document, read_text, reading
from orkeon.runtime.data.readers import web_page
from orkeon.runtime.data.values import Document
from orkeon.runtime.tools.arguments import BadArguments
from orkeon.runtime.tools.fetch import fetch
from orkeon.runtime.tools.outbound import require_sendable
from orkeon.runtime.tools.passage import Passage, lines_of
from orkeon.runtime.tools.response import Response
from orkeon.runtime.tools.tool_context import NoConnection, ToolContext, ToolError
from orkeon.runtime.waking import patience_for, patiently

# By a word in the content type. The order matters: an Office type also holds "xml".
_FORMATS = {
    "html": ".html",
    "spreadsheetml": ".xlsx",
    "wordprocessingml": ".docx",
    "json": ".json",
    "xml": ".xml",
    "csv": ".csv",
    "pdf": ".pdf",
}
_ERROR_CHARS = 300


def web_scrape(
    bench: ToolContext, url: str, selector: str = "", cached: bool = True, chunk_size: int | None = None
) -> Passage:
    document = page(bench, url, cached)
    text = document.text
    if selector:
        response = bench.responses["GET", url]
        try:
            html = web_page.markup(response.body, response.charset)
            text = web_page.from_text("page", html, selector, response.url).text
        except (SelectorSyntaxError, NotImplementedError):
            raise BadArguments("the selector is not valid CSS") from None
        if not text:
            raise ToolError(f"nothing matches {selector}; leave the selector out to see the whole page")
    bench.ledger.record(url, document)
    return Passage(lines_of(text, chunk_size), (url,), max_chars=chunk_size, notes=document.gaps)


def http_api(
    bench: ToolContext,
    url: str,
    method: str = "GET",
    headers: Mapping[str, str] = {},
    body: str = "",
    content_type: str = "",
    offset: int = 0,
) -> Passage:
    if body and not content_type:
        content_type = "application/json" if body.lstrip().startswith(("{", "[")) else "text/plain"
    if content_type and "content-type" not in map(str.lower, headers):
        headers = {**headers, "Content-Type": content_type}
    response = bench.responses.get((method, url)) if offset else None
    response = response or _request(bench, url, method, headers, body)
    document = _document(response)
    # Each POST to one URL has an answer of its own.
    if method != "GET":
        bench.ledger.record_result(url, document.text)
    bench.ledger.record(url, document)
    return Passage(lines_of(document.text), (url,), notes=(f"HTTP {response.status}", *document.gaps))


def page(bench: ToolContext, url: str, cached: bool = True) -> Document:
    response = bench.responses.get(("GET", url)) if cached else None
    document = _document(response or _request(bench, url, "GET", {}, ""))
    if document.text.strip() or document.gaps:
        return document
    return Document("", gaps=(Wording("tools.empty_page", url=url),))


def _request(bench: ToolContext, url: str, method: str, headers: Mapping[str, str], body: str) -> Response:
    require_sendable(url, method, not (headers or body), bench.policy, bench.ledger.sources())
    try:
        attempt = partial(fetch, url, bench.policy.hosts, method, headers, body)
        response = patiently(attempt, NoConnection, _deadline(bench, url, method))
        if response.status >= 300:
            raise ToolError(f"HTTP {response.status} {_excerpt(response)}".strip())
    except ToolError as error:
        bench.failed_fetches[url] = message = Wording("tools.not_fetched", url=url, cause=error.message)
        raise ToolError(message) from None
    bench.failed_fetches.pop(url, None)
    bench.responses[method, url] = response
    return response


def _deadline(bench: ToolContext, url: str, method: str) -> float:
    """Once a server has answered, the network is up. A POST may have been taken before a redirect failed."""
    since = bench.policy.unattended_since
    if since is not None and method == "GET" and not bench.responses:
        with suppress(ValueError):
            return since + patience_for(urlsplit(url).hostname or "")
    return 0


def _excerpt(response: Response) -> str:
    with suppress(OrkeonError):
        return " ".join(_document(response).text.split())[:_ERROR_CHARS]
    return ""


def _document(response: Response) -> Document:
    if not response.body:
        return Document("")
    kind = response.headers.get("content-type", "").lower().partition(";")[0]
    path = PurePosixPath(urlsplit(response.url).path)
    suffix = next((suffix for word, suffix in _FORMATS.items() if word in kind), path.suffix.lower())
    if suffix in (".html", ".htm") or (not kind and response.body.lstrip().startswith(b"<")):
        with reading(response.url):
            return web_page.from_text(
                "page", web_page.markup(response.body, response.charset), "", response.url
            )
    if suffix in _FORMATS.values():
        return read_document(response.url, response.body, suffix)
    return Document(read_text(response.url, response.body, response.charset))
