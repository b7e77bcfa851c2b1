"""How to add an optional part to this installation."""

import sys


def install_command(extra: str) -> str:
    """Names this Python: a pip that does not have the project would look for the name on PyPI."""
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    return f'{python} -m pip install "orkeon-forge[{extra}]"'
