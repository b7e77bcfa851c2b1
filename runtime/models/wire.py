"""JSON over HTTP to one model server: deadlines, retries, and keeping the key out of everything else."""

import json
import random
import re
import socket
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import urlsplit

from orkeon.grammar.errors import system_cause
from orkeon.grammar.texts import Wording
from orkeon.runtime.events import Emit
from orkeon.runtime.models.base import ModelError
from orkeon.runtime.models.http_client import http_client, httpx
from orkeon.runtime.models.model_settings import KEY_VARIABLE, ModelSettings
from orkeon.runtime.secret import Secret, header_values
from orkeon.runtime.waking import patience_for

RETRIES = 4
FIRST_WAIT = 0.5
LONGEST_PAUSE = 15
LONGEST_WAIT = 120
SLOW_SECONDS = 30
CONNECT_SECONDS = 10
REPLY_SECONDS = 900
MAX_REPLY_BYTES = 16 * 2**20

# Some servers report these lasting faults with a status that usually means "try again".
_LASTING = re.compile(
    r"insufficient_quota|spend_limit|response_format|json.schema|grammar|--jinja|support (tool|function)"
    r"|tools? .{0,20}(not |un)supported|context (length|size|window)|request too large",
    re.IGNORECASE,
)


class Rejected(ModelError):
    """The server understood the request and will not take it as it is."""

    def __init__(self, message: str, http_status: int, reason: str) -> None:
        super().__init__(message, "MODEL-KEY-REFUSED" if http_status == 401 else "MODEL-FAILED")
        self.http_status = http_status
        self.reason = reason


class _Passing(Exception):
    def __init__(self, what: str, wait: float | None = None) -> None:
        self.what = what
        self.wait = wait


class _Unreachable(_Passing):
    def __init__(self, cause: str) -> None:
        super().__init__(Wording("models.unreachable", cause=cause))
        self.cause = cause


class Wire:
    def __init__(
        self, settings: ModelSettings, key: str, headers: Mapping[str, str], emit: Emit, unattended: bool
    ) -> None:
        address = urlsplit(settings.url)
        self.host = address.netloc
        self._query = address.query
        self._settings = settings
        self._key = key
        self._emit = emit
        self._has_answered = False
        self._patience: float = 0
        if unattended:
            self._patience = patience_for(settings.origin[1])
        extra = header_values(settings.headers)
        hidden = [extra[name] for name, value in settings.headers.items() if isinstance(value, Secret)]
        # The last word of "Bearer …" is the secret.
        self._secrets = [value.split()[-1] for value in (key, *hidden) if value]
        self._client = http_client(settings)
        for group in ({"Content-Type": "application/json"}, headers, extra):
            self._client.headers.update(group)

    def call(
        self,
        url: str,
        body: Any,
        deadline: float | None,
        retries: int = RETRIES,
        seconds: float = 0,
    ) -> Any:
        """POST a body, or GET without one. `deadline` is monotonic; with none, a try gets `seconds`."""
        if self._query:
            url += f"{'&' if '?' in url else '?'}{self._query}"
        tries = failures = 0
        while True:
            try:
                return self._once(url, body, deadline or time.monotonic() + (seconds or REPLY_SECONDS))
            except _Passing as error:
                fault = error
            what, wait = Wording("models.server", host=self.host, fault=fault.what), fault.wait
            if wait is None:
                wait = min(FIRST_WAIT * 2**tries, LONGEST_PAUSE) * random.uniform(0.75, 1)
            tries += 1
            if isinstance(fault, _Unreachable) and self._patience > 0:
                self._patience -= wait
            elif isinstance(fault, _Unreachable) and not self._has_answered:
                raise ModelError(self._out_of_reach(fault.cause))
            elif (failures := failures + 1) > retries:
                message = Wording("models.gave_up", fault=what, count=tries) if retries else what
                raise ModelError(message, "MODEL-BUSY")
            if wait > LONGEST_WAIT or (deadline and time.monotonic() + wait >= deadline):
                raise ModelError(Wording("models.wait_too_long", fault=what, seconds=wait), "MODEL-BUSY")
            text = Wording("models.retrying", fault=what, seconds=wait)
            self._emit("progress", text=text, reason=what, waitSeconds=round(wait, 1))
            time.sleep(wait)

    def _out_of_reach(self, cause: str) -> str:
        key = "models.no_local_server" if self._settings.on_this_machine else "models.no_server"
        return Wording(key, host=self.host, cause=cause)

    @contextmanager
    def _announced_if_slow(self) -> Iterator[None]:
        def announce() -> None:
            reason = Wording("models.slow", host=self.host, seconds=SLOW_SECONDS)
            self._emit("progress", text=reason, reason=reason)

        timer = threading.Timer(SLOW_SECONDS, announce)
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()

    def _once(self, url: str, body: Any, deadline: float) -> Any:
        try:
            with self._announced_if_slow():
                response, text = self._exchange(url, body, deadline)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            cause = self._line(str(error))
            if "certificate" in cause.lower():
                raise ModelError(Wording("models.certificate", host=self.host, cause=cause)) from None
            raise _Unreachable(_root_cause(error) or cause) from None
        except httpx.TimeoutException:
            raise ModelError(Wording("models.timeout", name=self.host), "MODEL-TIMEOUT") from None
        except httpx.RequestError:
            raise _Passing(Wording("models.dropped")) from None
        except (httpx.InvalidURL, UnicodeError):
            raise ModelError(Wording("models.bad_host", host=self.host)) from None
        self._has_answered = True
        try:
            data = self._scrubbed(json.loads(text))
        except (ValueError, RecursionError):
            data = None
        if not response.is_success:
            raise self._failure(response, data, text)
        if not isinstance(data, dict | list):
            raise Rejected(Wording("models.not_json", url=url), response.status_code, "")
        if isinstance(data, dict) and data.get("error"):
            # Gateways send their status before the model behind them fails.
            raise _Passing(Wording("models.reported", cause=self._line(_error_text(data))))
        return data

    def _exchange(self, url: str, body: Any, deadline: float) -> tuple[httpx.Response, str]:
        left = max(deadline - time.monotonic(), 0.001)
        method, content = ("GET", None) if body is None else ("POST", json.dumps(body).encode())
        timeout = httpx.Timeout(left, connect=min(left, CONNECT_SECONDS))
        received = bytearray()
        with self._client.stream(method, url, content=content, timeout=timeout) as response:
            for chunk in response.iter_bytes():
                received += chunk
                if len(received) > MAX_REPLY_BYTES:
                    raise ModelError(Wording("models.too_much", host=self.host, size=MAX_REPLY_BYTES >> 20))
                # httpx times each read alone, so a trickle would never time out.
                if time.monotonic() > deadline:
                    raise httpx.ReadTimeout("")
        return response, received.decode("utf-8-sig", errors="replace")

    def _failure(self, response: httpx.Response, data: Any, text: str) -> Exception:
        status = response.status_code
        reason = self._line(text if data is None else _error_text(data))
        answer = (
            Wording("models.answered_why", status=status, cause=reason)
            if reason
            else Wording("models.answered", status=status)
        )
        if 300 <= status < 400:
            target = self._line(response.headers.get("Location", "another address").partition("?")[0])
            return ModelError(Wording("models.redirects", host=self.host, target=target))
        if status == 401:
            # The server's words are left out: they often quote part of the key.
            return Rejected(Wording("models.server", host=self.host, fault=self._key_advice()), status, "")
        if (status in (408, 429) or status >= 500) and status != 501 and not _LASTING.search(text):
            return _Passing(answer, _retry_after(response.headers, text))
        if status == 400 and re.search(r"\bheader\b", reason):
            answer = Wording("models.needs_header", fault=answer)
        return Rejected(Wording("models.server", host=self.host, fault=answer), status, reason)

    def _key_advice(self) -> str:
        if not self._key and self._secrets:
            return Wording("models.headers_refused")
        if not self._key:
            return Wording("models.key_wanted", variable=KEY_VARIABLE)
        return Wording("models.key_refused", place=self._settings.key.place)

    def _line(self, text: str) -> str:
        for secret in self._secrets:
            text = re.sub(rf"(?<![A-Za-z0-9]){re.escape(secret)}(?![A-Za-z0-9])", "[key]", text)
        return " ".join(self._scrubbed(text).split())[:300].rstrip(".")

    def _scrubbed(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {self._scrubbed(name): self._scrubbed(part) for name, part in value.items()}
        if isinstance(value, list):
            return [self._scrubbed(part) for part in value]
        if not isinstance(value, str):
            return value
        # A stand-in such as "ollama" or "anything" is no secret, and is a word that a reply may use.
        for secret in self._secrets:
            if len(secret) >= (16 if secret.isalpha() else 8):
                value = value.replace(secret, "[key]")
        # JSON can spell half of a surrogate pair, which no file can hold.
        return value.encode(errors="replace").decode()


def _root_cause(error: BaseException | None) -> str:
    """What the system said, if the catalogue has it."""
    while error and not isinstance(error, OSError):
        error = error.__cause__ or error.__context__
    if isinstance(error, socket.gaierror):
        return Wording("models.host_not_found")
    cause = system_cause(error) if isinstance(error, OSError) else ""
    return cause if isinstance(cause, Wording) else ""


def _error_text(data: Any) -> str:
    if isinstance(data, list) and len(data) == 1:  # as Gemini wraps it
        data = data[0]
    while isinstance(data, dict) and (
        inner := data.get("error") or data.get("message") or data.get("detail")
    ):
        data = inner
    return data if isinstance(data, str) else json.dumps(data, ensure_ascii=False)


def _retry_after(headers: httpx.Headers, text: str) -> float | None:
    """The header holds either seconds or a date. Gemini gives the seconds in the body."""
    told = re.search(r'"retryDelay":\s*"([\d.]+)s"', text)
    value = headers.get("Retry-After", told[1] if told else "")
    with suppress(ValueError):
        return max(0.0, float(value))
    with suppress(ValueError, TypeError):
        return max(0.0, (parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds())
    return None
