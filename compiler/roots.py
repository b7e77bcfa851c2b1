"""The virtual roots that a crew needs mounted."""

from typing import Literal

from attrs import evolve

from orkeon.grammar.ir import Crew
from orkeon.grammar.paths import virtual_paths
from orkeon.rules.catalogue import catalogue

Rights = Literal["ro", "rw"]

WORKSPACE = "/workspace"
OUTPUT = "/output"
# The runner provides these itself.
_BUILT_IN = frozenset({"/crew", "/script", "/forge", "/llm-logs", "/sandbox"})


def roots(crew: Crew) -> dict[str, Rights]:
    """The declared roots, then those that the tasks use."""
    tools = catalogue()
    readers = {name for name, tool in tools.items() if tool.private}
    writers = {name for name, tool in tools.items() if tool.writes}
    held = {agent.key: agent.tools for agent in crew.agents}
    declared = [_root(mount) for mount in crew.mounts]

    read = {_root(path) for path in crew.watch if path.startswith("/")}
    delivered: set[str] = set()
    written = {OUTPUT}
    if any(readers.intersection(names) for names in held.values()):
        read.add(WORKSPACE)
    for task in crew.tasks:
        granted = {*held.get(task.agent, ()), *task.tools}
        named = {_root(path) for path in virtual_paths(task.description)}
        read |= named
        if granted & readers:
            read.add(WORKSPACE)
        if granted & writers:
            written |= named
            delivered |= set() if task.deliverable else {OUTPUT}
        if task.deliverable:
            delivered.add(_root(task.deliverable.path))

    used = [*sorted(read & {WORKSPACE}), *sorted(delivered | (read & {OUTPUT}))]
    writable = (written | delivered) - {WORKSPACE}
    return {root: "rw" if root in writable else "ro" for root in declared + used if root not in _BUILT_IN}


def with_mounts(crew: Crew) -> Crew:
    """The crew, declaring every root that it uses."""
    declared = {_root(mount) for mount in crew.mounts}
    return evolve(crew, mounts=(*crew.mounts, *(root for root in roots(crew) if root not in declared)))


def _root(path: str) -> str:
    return "/" + path.lstrip("/").partition("/")[0]
