"""Moved to `orkeon.grammar.numbers`."""

from orkeon.grammar.numbers import *  # noqa: F403
