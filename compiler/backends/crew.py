"""The crew/ folder, in either format."""

from collections.abc import Callable, Mapping

from orkeon.compiler.backends.crew_script import render_script
from orkeon.compiler.backends.crew_yaml import render_yaml
from orkeon.compiler.steering import steer
from orkeon.grammar.ir import Crew, CrewFormat, Program

_BACKENDS: Mapping[CrewFormat, Callable[[Crew], dict[str, bytes]]] = {
    "yaml": render_yaml,
    "script": render_script,
}


def render_crew(program: Program, format: CrewFormat) -> dict[str, bytes]:
    """The files of a valid program, by their path inside crew/."""
    return _BACKENDS[format](steer(program))
