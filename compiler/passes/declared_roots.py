"""A crew declares every root that it uses, so that a run can be refused before it starts."""

from attrs import evolve

from orkeon.compiler.roots import roots
from orkeon.grammar.ir import Brief, Crew
from orkeon.grammar.paths import root_of


def declare_mounts(crew: Crew, _: Brief | None = None) -> Crew:
    declared = {root_of(mount) for mount in crew.mounts}
    return evolve(crew, mounts=(*crew.mounts, *(root for root in roots(crew) if root not in declared)))
