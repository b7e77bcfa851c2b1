"""The dependency file that Make and Ninja read."""

import re
from collections.abc import Sequence

from orkeon.grammar.errors import OrkeonError

_UNFIT = re.compile(r"[\x00-\x1f\\;=|%*?\[\ud800-\udfff]|\)$")


def render_depfile(target: str, sources: Sequence[str]) -> bytes:
    """Each source also gets an empty rule, so that deleting one does not stop Make."""
    names = [_escaped(source) for source in sources]
    rule = " \\\n  ".join([f"{_escaped(target)}:", *names])
    return "".join([f"{rule}\n", *(f"{name}:\n" for name in names)]).encode()


def _escaped(path: str) -> str:
    if unfit := _UNFIT.search(path):
        raise OrkeonError(
            "FORGE-UNSAFE-TEXT", f"a depfile cannot name {path!r}, because of its {unfit[0]!r}; rename it"
        )
    return re.sub("[ #:]", r"\\\g<0>", path).replace("$", "$$")
