"""The certificates that this computer trusts."""

import os
import ssl

from orkeon.grammar.texts import Wording
from orkeon.runtime.models.base import Unavailable


def system_trust() -> ssl.SSLContext:
    import truststore

    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if file := os.environ.get("SSL_CERT_FILE"):
        try:
            context.load_verify_locations(file)
        except OSError:
            raise Unavailable(Wording("models.no_certificate", file=file)) from None
    return context
