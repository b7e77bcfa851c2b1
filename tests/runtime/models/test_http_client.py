"""Proxies and certificates, with a TLS server and a SOCKS relay on loopback."""

import os
import select
import socket
import socketserver
import ssl
import subprocess
import threading

import pytest

from orkeon.grammar.errors import OrkeonError
from orkeon.runtime.models.base import Message, Request
from orkeon.runtime.models.connect import connect
from orkeon.runtime.models.model_settings import ModelSettings
from support.needs import program

HI = Request((Message("user", "hi"),))


@pytest.fixture
def secure(model, tmp_path, monkeypatch):
    """Turns the model server into one that speaks TLS, under the certificate `own.pem`."""
    for name in list(os.environ):
        if name.upper().endswith("_PROXY") or name.startswith("SSL_CERT_"):
            monkeypatch.delenv(name)
    options = "req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -keyout own.key -out own.pem"
    names = "-subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    command = [program("openssl"), *options.split(), *names.split()]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "own.pem", tmp_path / "own.key")
    model.get_request = lambda: (context.wrap_socket(model.socket.accept()[0], server_side=True), None)
    model.replies = ["hello"]
    return ModelSettings("custom", "m", model.url.replace("http:", "https:"))


def test_a_certificate_is_refused_at_once_until_it_is_trusted(secure, tmp_path, monkeypatch):
    with pytest.raises(OrkeonError, match="does not trust the certificate"):
        connect(secure, unattended=True).complete(HI)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "own.pem"))
    assert connect(secure).complete(HI).text == "hello"


def test_a_socks_proxy_carries_the_request(model, secure, tmp_path, monkeypatch):
    relayed = []

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            for answer in (b"\5\0", b"\5\0\0\1" + bytes(6)):
                relayed.append(self.request.recv(512))
                self.request.sendall(answer)
            with socket.create_connection(model.server_address) as server:
                other = {self.request: server, server: self.request}
                while data := (ready := select.select(list(other), [], [])[0][0]).recv(65536):
                    other[ready].sendall(data)

    proxy = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay)
    proxy.daemon_threads = True
    threading.Thread(target=proxy.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "own.pem"))
    monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{proxy.server_address[1]}")
    assert connect(secure).complete(HI).text == "hello"
    assert relayed[1].endswith(model.server_port.to_bytes(2))
    proxy.shutdown()
    proxy.server_close()


def test_a_proxy_that_cannot_be_used_is_named_without_its_password(secure, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "socks4://me:hush@127.0.0.1")
    with pytest.raises(OrkeonError, match="ALL_PROXY") as caught:
        connect(secure)
    assert "hush" not in caught.value.message
