"""JSON over HTTP to one model server: deadlines, retries, and keeping the key out of everything else."""

import json
import random
import re
import ssl
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import urlsplit

from orkeon.runtime.events import Emit
from orkeon.runtime.models.base import ModelError
from orkeon.runtime.models.choice import KEY_VARIABLE, ModelSettings

# httpx tries to import its own command line, with rich and pygments, which doubles its import time.
# It carries on without it when that import fails.
sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
import httpx  # noqa: E402

RETRIES = 4
FIRST_WAIT = 0.5
LONGEST_WAIT = 120
CONNECT_SECONDS = 10
REPLY_SECONDS = 900
MAX_REPLY_BYTES = 16 * 2**20

# Some servers report these lasting faults with a status that usually means "try again".
_LASTING = re.compile(
    r"insufficient_quota|spend_limit|response_format|json.schema|grammar|--jinja|support (tool|function)"
    r"|tools? .{0,20}(not |un)supported|context (length|size|window)",
    re.IGNORECASE,
)


class Rejected(ModelError):
    """The server understood the request and will not take it as it is."""

    def __init__(self, message: str, http_status: int, reason: str) -> None:
        super().__init__(message)
        self.http_status = http_status
        self.reason = reason


class _Passing(Exception):
    def __init__(self, what: str, wait: float | None = None) -> None:
        self.what = what
        self.wait = wait


class Wire:
    def __init__(self, settings: ModelSettings, key: str, headers: Mapping[str, str], emit: Emit) -> None:
        self.host = urlsplit(settings.url).netloc
        self._settings = settings
        self._key = key
        self._emit = emit
        self._has_answered = False
        # Loading certificates is slow, so plain HTTP gets a context that trusts nobody.
        secure = settings.origin[0] == "https"
        self._client = httpx.Client(
            headers={"Content-Type": "application/json", **headers},
            verify=True if secure else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
            trust_env=secure or not settings.on_this_machine,
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=32),
        )

    def call(self, url: str, body: Any, deadline: float | None, retries: int = RETRIES) -> Any:
        """POST a body, or GET without one. `deadline` is on the monotonic clock."""
        attempt = 0
        while True:
            try:
                return self._once(url, body, deadline or time.monotonic() + REPLY_SECONDS)
            except _Passing as fault:
                what, wait = f"{self.host} {fault.what}", fault.wait
            if wait is None:
                wait = FIRST_WAIT * 2**attempt * random.uniform(0.75, 1)
            if attempt == retries:
                raise ModelError(
                    f"{what}; gave up after {attempt + 1} tries, try again later" if retries else what
                )
            if wait > LONGEST_WAIT or (deadline and time.monotonic() + wait >= deadline):
                raise ModelError(f"{what}; waiting {wait:.0f} s would take too long, try again later")
            self._emit("progress", text=f"{what}; trying again in {wait:.1f} s")
            time.sleep(wait)
            attempt += 1

    def _once(self, url: str, body: Any, deadline: float) -> Any:
        try:
            response, text = self._exchange(url, body, deadline)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            cause = self._line(str(error))
            if self._has_answered:
                raise _Passing(f"no longer answers ({cause})") from None
            raise ModelError(
                f"cannot reach {self.host} ({cause}); start the server or correct the base URL"
            ) from None
        except httpx.TimeoutException:
            raise ModelError(f"{self.host} did not answer in time") from None
        except httpx.RequestError:
            raise _Passing("dropped the connection") from None
        except (httpx.InvalidURL, UnicodeError):
            raise ModelError(f"`{self.host}` is not a valid host; correct the base URL") from None
        self._has_answered = True
        try:
            data = self._scrubbed(json.loads(text))
        except (ValueError, RecursionError):
            data = None
        if not response.is_success:
            raise self._failure(response, data, text)
        if not isinstance(data, dict | list):
            raise Rejected(f"{url} did not answer in JSON; check the base URL", response.status_code, "")
        if isinstance(data, dict) and data.get("error"):
            # Gateways send their status before the model behind them fails.
            raise _Passing(f"reported an error: {self._line(_error_text(data))}")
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
                    raise ModelError(f"{self.host} sent over {MAX_REPLY_BYTES >> 20} MiB; check the base URL")
                # httpx times each read alone, so a trickle would never time out.
                if time.monotonic() > deadline:
                    raise httpx.ReadTimeout("")
        return response, received.decode("utf-8-sig", errors="replace")

    def _failure(self, response: httpx.Response, data: Any, text: str) -> Exception:
        status = response.status_code
        reason = self._line(text if data is None else _error_text(data))
        answer = f"answered {status}: {reason}" if reason else f"answered {status}"
        if 300 <= status < 400:
            target = self._line(response.headers.get("Location", "another address").partition("?")[0])
            return ModelError(
                f"{self.host} redirects to {target}, which is not followed; correct the base URL"
            )
        if status == 401:
            # The server's words are left out: they often quote part of the key.
            return Rejected(f"{self.host} {self._key_advice()}", status, "")
        if (status in (408, 429) or status >= 500) and status != 501 and not _LASTING.search(text):
            return _Passing(answer, _retry_after(response.headers))
        return Rejected(f"{self.host} {answer}", status, reason)

    def _key_advice(self) -> str:
        if not self._key:
            return f"wants a key (401), and none is set up for it; set {KEY_VARIABLE} or run `orkeon init`"
        places = (self._settings.api_key_env, self._settings.api_key_file)
        return f"refused the key (401); check {' or '.join(str(place) for place in places if place)}"

    def _line(self, text: str) -> str:
        if self._key:
            text = re.sub(rf"(?<![A-Za-z0-9]){re.escape(self._key)}(?![A-Za-z0-9])", "[key]", text)
        return " ".join(self._scrubbed(text).split())[:300].rstrip(".")

    def _scrubbed(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {self._scrubbed(name): self._scrubbed(part) for name, part in value.items()}
        if isinstance(value, list):
            return [self._scrubbed(part) for part in value]
        if not isinstance(value, str):
            return value
        # A stand-in such as "ollama" or "anything" is no secret, and is a word that a reply may use.
        if len(self._key) >= (16 if self._key.isalpha() else 8):
            value = value.replace(self._key, "[key]")
        # JSON can spell half of a surrogate pair, which no file can hold.
        return value.encode(errors="replace").decode()


def _error_text(data: Any) -> str:
    while isinstance(data, dict) and (
        inner := data.get("error") or data.get("message") or data.get("detail")
    ):
        data = inner
    return data if isinstance(data, str) else json.dumps(data, ensure_ascii=False)


def _retry_after(headers: httpx.Headers) -> float | None:
    """The header holds either seconds or a date."""
    value = headers.get("Retry-After", "")
    with suppress(ValueError):
        return max(0.0, float(value))
    with suppress(ValueError, TypeError):
        return max(0.0, (parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds())
    return None
