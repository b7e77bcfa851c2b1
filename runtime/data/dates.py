"""Moved to `orkeon.grammar.dates`."""

from orkeon.grammar.dates import *  # noqa: F403
