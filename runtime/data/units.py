"""Moved to `orkeon.grammar.units`."""

from orkeon.grammar.units import *  # noqa: F403
