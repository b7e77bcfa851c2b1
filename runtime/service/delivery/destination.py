"""One destination, through Apprise. Its address is a secret, so no text of Apprise's is ever shown."""

import logging
import mimetypes
import re
import smtplib
import socket
import ssl
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from importlib.util import find_spec
from typing import Any
from urllib.request import getproxies

from orkeon.driver.extras import install_command
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.texts import Wording, listed
from orkeon.runtime.service.delivery.message import Capacity, Message
from orkeon.runtime.settings import Settings

# Gmail folds away what follows the first 102 kB.
_MAIL_BYTES = 100_000
_WEBHOOKS = ("JSON", "Form", "XML")


class NotSent(Exception):
    def __init__(self, reason: Wording) -> None:
        self.message = reason

    @property
    def may_have_arrived(self) -> bool:
        return self.message.key == "delivery.cut_off"


class Unreachable(NotSent):
    """No connection was made."""


class Destination:
    def __init__(self, name: str, url: str) -> None:
        require_apprise()
        from apprise import Apprise, AppriseAsset

        # With no paths, Apprise loads no plugin and stores nothing. With no images, it names no other host.
        asset = AppriseAsset(
            app_id="Orkeon", app_desc="Orkeon", app_url="", image_url_mask="", image_url_logo=""
        )
        with _listening():
            try:
                self._service: Any = Apprise.instantiate(url, asset)
            except Exception:  # Each service has a parser of its own, whose errors may quote the address.
                self._service = None
        if self._service is None or (self._is_mail and not self._service.targets):
            raise OrkeonError(
                "SEND-ADDRESS-INVALID",
                Wording("destinations.bad_address", name=name),
            )
        self.name = name
        # It shows any message as Markdown, though Apprise lists it under plain text.
        if self.kind == "Mattermost":
            self._service.notify_format = "markdown"

    @property
    def kind(self) -> str:
        return str(self._service.service_name)

    @property
    def host(self) -> str:
        """For some services this is a token: it must not be shown."""
        return str(self._service.smtp_host if self._is_mail else self._service.host)

    @property
    def is_webhook(self) -> bool:
        return self.kind in _WEBHOOKS

    @property
    def capacity(self) -> Capacity:
        service = self._service
        if self._is_mail:
            markup = service.resolve_format("html")
            return Capacity("html" if markup == "html" else "text", _MAIL_BYTES, 200, True)
        # A Slack webhook claims to take files, and drops them.
        is_slack_hook = self.kind == "Slack" and service.mode != "bot"
        return Capacity(
            "markdown" if service.resolve_format("markdown") == "markdown" else "text",
            service.body_maxlen - (service.title_maxlen if service.overflow_amalgamate_title else 0),
            max(service.title_maxlen, 0),
            bool(service.attachment_support) and not is_slack_hook,
            shows_tables=self.kind in (*_WEBHOOKS, "Mattermost"),
        )

    def send(
        self, message: Message, key: str, skips: Callable[[str], bool], reached: Callable[[str], None]
    ) -> None:
        """A service may have several recipients. `skips` is asked before each, and `reached` told after."""
        from apprise.attachment.memory import AttachMemory

        service = self._service
        # Apprise also asks about the message as a whole, under a bare object.
        service.is_delivered = lambda part, **_: type(part) is not object and skips(_digest(part))
        service.mark_delivered = lambda part, **_: None if type(part) is object else reached(_digest(part))
        if isinstance(getattr(service, "headers", None), dict):
            service.headers["Idempotency-Key"] = key
        with _listening() as heard:
            files = [
                AttachMemory(content=data, name=name, mimetype=mimetypes.guess_type(name)[0])
                for name, data in message.files.items()
            ]
            try:
                was_sent = service.notify(
                    body=message.body,
                    title=message.subject,
                    notify_type=message.tone,
                    body_format=message.markup,
                    attach=files or None,
                    overflow="upstream",
                )
            except Exception as error:  # As for parsing.
                heard.errors.append(error)
                was_sent = False
        if not was_sent:
            raise heard.failure()

    def probe(self) -> bool:
        """Connect, and for mail log in, but send nothing. False if the service offers no way to."""
        from apprise.plugins.email.smtp import AppriseSMTPController

        service = self._service
        with _listening() as heard:
            try:
                if self._is_mail:
                    server = (service.smtp_host, service.port, service.secure_mode)
                    login = (service.user, service.password)
                    with AppriseSMTPController(*server, *login, service.verify_certificate):
                        return True
                if self.is_webhook and not getproxies():
                    port = service.port or (443 if service.secure else 80)
                    socket.create_connection((service.host, port), service.socket_connect_timeout).close()
                    return True
            except (OSError, UnicodeError, RuntimeError) as error:
                heard.errors.append(error)
                raise heard.failure() from None
        return False

    @property
    def _is_mail(self) -> bool:
        return hasattr(self._service, "smtp_host")


def require_apprise() -> None:
    if find_spec("apprise") is None:
        raise OrkeonError(
            "SEND-EXTRA-MISSING", Wording("destinations.needs_apprise", command=install_command("notify"))
        )


def require_known(name: str, settings: Settings) -> None:
    if name not in settings.destinations:
        known = listed(settings.destinations)
        # An address that was typed in place of a name may hold a secret.
        name = name if re.fullmatch(r"[\w -]+", name) else "…"
        raise OrkeonError(
            "SEND-DESTINATION-UNKNOWN",
            Wording("destinations.unknown", name=name, known=known),
        )


def open_destination(name: str, settings: Settings) -> Destination:
    require_known(name, settings)
    return Destination(name, settings.destinations[name].require(Wording("destinations.address", name=name)))


class _Listener(logging.Handler):
    """Apprise answers only yes or no. It logs why, while the exception is being handled."""

    def __init__(self) -> None:
        super().__init__()
        self.errors: list[BaseException] = []
        self.status = ""
        self._outer = sys.exception()

    def emit(self, record: logging.LogRecord) -> None:
        error = sys.exception()
        while error is not None and error is not self._outer and error not in self.errors:
            self.errors.append(error)
            error = error.__cause__ or error.__context__
        if status := re.search(r"error=(\d{3})\b", record.getMessage()):
            self.status = status[1]

    def failure(self) -> NotSent:
        from urllib3.exceptions import ConnectTimeoutError

        def met(*kinds: type[BaseException]) -> bool:
            return any(isinstance(error, kinds) for error in self.errors)

        if met(smtplib.SMTPAuthenticationError) or self.status in ("401", "403"):
            return NotSent(Wording("delivery.bad_password"))
        if met(ssl.SSLError, smtplib.SMTPNotSupportedError):
            return NotSent(Wording("delivery.not_secure"))
        if self.status:
            return NotSent(Wording("delivery.answered", status=self.status))
        if met(smtplib.SMTPServerDisconnected):
            return NotSent(Wording("delivery.cut_off"))
        # Once it is connected, smtplib raises only errors of its own. urllib3 has one for connecting.
        first = self.errors[0] if self.errors else None
        is_bare = isinstance(first, OSError) and type(first).__module__ == "builtins"
        if is_bare or met(socket.gaierror, ConnectTimeoutError):
            return Unreachable(Wording("delivery.unreachable"))
        is_cut_off = met(OSError) and not met(smtplib.SMTPException)
        return NotSent(Wording("delivery.cut_off" if is_cut_off else "delivery.declined"))


@contextmanager
def _listening() -> Iterator[_Listener]:
    logger, listener = logging.getLogger("apprise"), _Listener()
    logger.propagate, logger.handlers = False, [listener]
    logger.setLevel(logging.DEBUG)
    # At its debug level, urllib3 logs each request's path.
    logging.getLogger("urllib3").setLevel(logging.CRITICAL)
    try:
        yield listener
    finally:
        logger.handlers = [logging.NullHandler()]


def _digest(part: object) -> str:
    return sha256(ascii(part).encode()).hexdigest()[:16]
