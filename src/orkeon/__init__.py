"""Orkeon Forge: a compiler toolchain for teams of AI agents."""

__version__ = "0.4.0"
