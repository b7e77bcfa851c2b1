"""An HTTP client that goes through the user's proxy and trusts what the operating system trusts."""

import ssl
import sys

from orkeon.grammar.texts import Wording
from orkeon.runtime.models.base import Unavailable
from orkeon.runtime.models.certificates import system_trust
from orkeon.runtime.models.model_settings import ModelSettings

# httpx tries to import its own command line, with rich and pygments, which doubles its import time.
# It carries on without it when that import fails.
sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
import httpx  # noqa: E402

__all__ = ["http_client", "httpx"]


def http_client(settings: ModelSettings) -> httpx.Client:
    secure = settings.origin[0] == "https"
    # Loading certificates is slow, so plain HTTP gets a context that trusts nobody.
    trust = system_trust() if secure else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        return httpx.Client(
            verify=trust,
            trust_env=secure or not settings.on_this_machine,
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=32),
        )
    except (ValueError, httpx.InvalidURL):
        # The address is left out, since it may hold a password.
        raise Unavailable(Wording("models.bad_proxy")) from None
