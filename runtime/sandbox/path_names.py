"""What a virtual path may be called, and which names no crew may see."""

import fnmatch
import os
import re
from functools import cache

from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.paths import UNPRINTABLE
from orkeon.grammar.texts import Wording

HIDDEN_NAMES = (
    *(".env", ".env.*", "*.env", ".envrc", ".git", ".orkeon", "appsettings.json", "appsettings.*.json"),
    *(".ssh", ".gnupg", ".aws", ".kube", ".docker", ".netrc", ".npmrc", ".pypirc", ".pgpass"),
    *(".git-credentials", "id_rsa*", "id_dsa*", "id_ecdsa*", "id_ed25519*"),
    *("*.pem", "*.key", "*.p12", "*.pfx", "*.ppk", "*.jks", "*.kdbx"),
)
# What systems, editors and downloads leave beside a person's files. A name with a dot first is one too.
CLUTTER_NAMES = (
    *("Thumbs.db", "ehthumbs*.db", "desktop.ini", "$RECYCLE.BIN", "System Volume Information", "__MACOSX"),
    *("@eaDir", "lost+found", "*:Zone.Identifier", "~$*", "*~", "#*#", "*.lock", "*.lck", "*.laccdb"),
    *("*.ldb", "*.tmp", "*.temp", "*.swp", "*.part", "*.partial", "*.filepart", "*.crdownload"),
    *("*.download", "*.opdownload"),
)
_MAX_DEPTH = 64
_MAX_NAME_BYTES = 255

_DEVICE = r"(?i)(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *([.:].*)?"


class SandboxError(OrkeonError):
    """A path that is refused or missing. Its message goes to models, so it names no real folder."""

    def __init__(self, message: str, code: str = "SANDBOX-REFUSED") -> None:
        super().__init__(code, message)


def normalise(virtual: str) -> str:
    """The one spelling of a virtual path. A relative path starts at /workspace."""
    if UNPRINTABLE.search(virtual):
        raise SandboxError(Wording("sandbox.control_character", path=virtual))
    path = virtual.replace("\\", "/")
    if path.startswith("~") or re.match(r"[A-Za-z]:|//", path):
        raise SandboxError(Wording("sandbox.host_path", path=virtual))
    names = [name for name in path.split("/") if name not in ("", ".")]
    if len(names) > _MAX_DEPTH or any(len(name.encode()) > _MAX_NAME_BYTES for name in names):
        raise SandboxError(Wording("sandbox.too_long", path=virtual[:60]))
    for name in names:
        if not name.strip(". "):
            raise SandboxError(Wording("sandbox.dots", path=virtual, name=name))
        # On Windows a colon opens another stream of the same file, or another drive.
        if re.fullmatch(_DEVICE, name) or (os.name == "nt" and ":" in name):
            raise SandboxError(Wording("sandbox.device", name=name))
    return "/" + "/".join(names if path.startswith("/") else ["workspace", *names])


def is_hidden(name: str) -> bool:
    # Windows ignores trailing dots and spaces.
    return bool(_any_of(HIDDEN_NAMES).match(name.rstrip(". ")))


def is_clutter(name: str) -> bool:
    """Such a file is in no listing, so it is an input only for a crew that names it."""
    return bool(_any_of((".*", "Icon\r", *CLUTTER_NAMES)).match(name))


@cache
def _any_of(patterns: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(map(fnmatch.translate, patterns)), re.IGNORECASE)
