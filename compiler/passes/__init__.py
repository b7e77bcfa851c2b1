"""Every IR-to-IR pass, in order. What is rendered and what runs both come from `lower`."""

from collections.abc import Callable

from orkeon.compiler.passes.declared_roots import declare_mounts
from orkeon.compiler.passes.process import lower_process
from orkeon.compiler.passes.steering import steer
from orkeon.grammar.ir import Brief, Crew

PASSES: tuple[Callable[[Crew, Brief | None], Crew], ...] = (declare_mounts, steer, lower_process)


def lower(crew: Crew, brief: Brief | None = None) -> Crew:
    """The crew as it runs. With no brief, lowering a crew again changes nothing."""
    for lowering in PASSES:
        crew = lowering(crew, brief)
    return crew
