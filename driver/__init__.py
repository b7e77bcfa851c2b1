"""The compiler's contact with the disk, and its Python API (see docs/compiler.md)."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from orkeon.driver.build import compile_team
    from orkeon.driver.check_many import check_all
    from orkeon.driver.loading import Loaded, load

__all__ = ["Loaded", "check_all", "compile_team", "load"]

_HOMES = {"Loaded": "loading", "load": "loading", "check_all": "check_many", "compile_team": "build"}


def __getattr__(name: str) -> object:
    """Import on first use: commands that only write a file must not pay for the compiler."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
