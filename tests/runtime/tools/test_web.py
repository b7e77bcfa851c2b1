"""Every request goes to a server of the test's own on loopback. Other addresses are only classified."""

import gzip
import socket
import ssl
import subprocess
import time

import pytest

from orkeon.grammar.errors import OrkeonError
from orkeon.runtime.tools import fetch
from orkeon.runtime.tools.addresses import is_named, is_public
from support.files import pdf, site
from support.needs import program

HTML = {"Content-Type": "text/html; charset=iso-8859-1"}


@pytest.fixture
def server():
    with site() as server:
        server.pages["/"] = (200, HTML, "<h1>Été</h1><p class=p>12 <a href=/more>more</a>".encode("latin-1"))
        yield server


@pytest.fixture
def box(toolbox, server):
    return toolbox(network=True, hosts=(server.host,))


def test_which_addresses_are_public():
    private = (
        "127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1 192.0.0.8 :: ::1"
    )
    private += (
        " fe80::1%lo fd00::1 fec0::1 ff02::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::7f00:1 2002:c0a8:101::"
    )
    assert [address for address in private.split() if is_public(address)] == []
    assert all(map(is_public, ["93.184.216.34", "2606:2800:220:1::1", "::ffff:93.184.216.34"]))


def test_a_named_host_is_exact():
    assert all(is_named("wiki", 80, [name]) for name in ("WIKI", "wiki:80", "http://wiki/page"))
    assert is_named("::1", 80, ["::1"]) and is_named("::1", 80, ["[::1]:80"])
    assert not is_named("wiki", 80, ["wiki:81", "wiki.lan", "wik", "wiki@other", "[", ""])


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "127.1"])
def test_loopback_is_refused_however_it_is_spelt(toolbox, server, host):
    box = toolbox(network=True)
    assert "private or local" in box.refusal("web_scrape", url=f"http://{host}:{server.server_port}/")
    assert (server.requests, len(box.failed_fetches)) == ([], 1)


def test_other_schemes_and_runs_without_network_are_refused(toolbox, box, server, tmp_path):
    assert "must start with http" in box.refusal("http_api", url=(tmp_path / "a.txt").as_uri())
    with pytest.raises(OrkeonError, match="needs the network"):
        toolbox(hosts=(server.host,)).open(server.url)


def test_a_page_is_read_once_with_its_links(box, server):
    assert box.use("web_scrape", url=server.url) == f"# Été\n12 more <{server.url}/more>"
    assert box.use("web_scrape", url=server.url, selector="h1") == "# Été"
    assert box.open(server.url) == box.sources[server.url]
    assert len(server.requests) == 1
    box.use("web_scrape", url=server.url, cached=False)
    assert len(server.requests) == 2


def test_documents_are_read_by_content_type_and_empty_pages_are_gaps(box, server):
    server.pages["/get?id=1"] = (200, {"Content-Type": "application/pdf"}, pdf("Terms"))
    server.pages["/app"] = (200, HTML, b"<script>render()</script>")
    assert box.use("web_scrape", url=f"{server.url}/get?id=1") == "Terms"
    box.open(f"{server.url}/app")
    assert "may need JavaScript" in box.unread()[0]


def test_each_redirect_is_checked_and_headers_stay_with_their_server(toolbox, box, server):
    with site() as other:
        other.pages["/"] = (200, {}, b"inner")
        server.pages["/go"] = (302, {"Location": other.url}, b"")
        assert "private or local" in box.refusal("web_scrape", url=f"{server.url}/go")
        assert other.requests == []
        both = toolbox(network=True, hosts=(server.host, other.host))
        assert "inner" in both.use("http_api", url=f"{server.url}/go", headers={"X-Key": "k"})
        assert (server.requests[-1][2]["X-Key"], other.requests[0][2]["X-Key"]) == ("k", None)
    server.pages["/loop"] = (302, {"Location": "/loop"}, b"")
    assert "redirects" in box.refusal("web_scrape", url=f"{server.url}/loop")


def test_the_checked_address_is_the_one_used_and_tls_verifies_the_name(toolbox, tmp_path, monkeypatch):
    key, certificate = tmp_path / "key", tmp_path / "certificate"
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=shop.test"
    names = ["-addext", "subjectAltName=DNS:shop.test", "-keyout", key, "-out", certificate]
    subprocess.run([program("openssl"), *request.split(), *names], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    asked, resolve = [], socket.getaddrinfo
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    monkeypatch.setattr(
        socket, "getaddrinfo", lambda host, *a, **k: asked.append(host) or resolve("127.0.0.1", *a, **k)
    )
    with site(tls) as server:
        server.pages["/"] = (200, {}, b"hello")
        box = toolbox(network=True, hosts=("shop.test", "other.test"))
        assert box.use("web_scrape", url=f"https://shop.test:{server.server_port}") == "hello"
        assert asked == ["shop.test", "127.0.0.1"]
        assert server.requests[0][2]["Host"] == f"shop.test:{server.server_port}"
        assert "CERTIFICATE" in box.refusal("web_scrape", url=f"https://other.test:{server.server_port}")


def test_reading_on_does_not_post_again(box, server):
    server.pages["/api"] = (200, {}, b"line\n" * 1000)
    call = {
        "url": f"{server.url}/api",
        "method": "post",
        "body": {"a": 1},
        "content_type": "application/json",
    }
    assert '"offset": ' in box.use("http_api", **call)
    box.use("http_api", **call, offset=900)
    assert [(method, body) for method, _, _, body in server.requests] == [("POST", b'{"a": 1}')]


def test_a_failure_is_kept_until_the_page_answers(box, server):
    assert "HTTP 404 no such page" in box.refusal("web_scrape", url=f"{server.url}/late")
    assert (len(box.failed_fetches), box.sources) == (1, {})
    server.pages["/late"] = (200, {}, b"here")
    box.use("web_scrape", url=f"{server.url}/late")
    assert box.failed_fetches == ()


def test_downloads_are_bounded_in_size_and_time(box, server, monkeypatch):
    monkeypatch.setattr(fetch, "MAX_DOWNLOAD_BYTES", 10_000)
    server.pages["/big"] = (200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(20_000)))
    server.pages["/twice"] = (200, {"Content-Encoding": "gzip, gzip"}, gzip.compress(gzip.compress(b"a")))
    server.pages["/drip"] = (200, {}, (time.sleep(0.02) or b"a" for _ in range(5000)))
    assert "over the limit" in box.refusal("web_scrape", url=f"{server.url}/big")
    assert "compressed" in box.refusal("web_scrape", url=f"{server.url}/twice")
    monkeypatch.setattr(fetch, "FETCH_SECONDS", 0.3)
    assert "no full answer" in box.refusal("web_scrape", url=f"{server.url}/drip")
