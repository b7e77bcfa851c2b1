"""The virtual roots that a crew needs mounted."""

from typing import Literal

from orkeon.grammar.ir import Crew, ReportStep, TableStep
from orkeon.grammar.paths import OUTPUT, WORKSPACE, is_virtual, root_of
from orkeon.grammar.references import virtual_paths
from orkeon.rules.catalogue import catalogue

Rights = Literal["ro", "rw"]

# The runner provides these itself.
_BUILT_IN = frozenset({"/crew", "/script", "/forge", "/llm-logs", "/sandbox"})


def roots(crew: Crew) -> dict[str, Rights]:
    """The declared roots, then those that the steps and tasks use."""
    tools = catalogue()
    readers = {name for name, tool in tools.items() if tool.private}
    writers = {name for name, tool in tools.items() if tool.writes}
    held = {agent.key: agent.tools for agent in crew.agents}
    declared = [root_of(mount) for mount in crew.mounts]

    read = {root_of(path) for path in crew.watch if is_virtual(path)}
    delivered: set[str] = set()
    written = {OUTPUT}
    if any(readers.intersection(names) for names in held.values()):
        read.add(WORKSPACE)
    for task in crew.tasks:
        granted = {*held.get(task.agent, ()), *task.tools}
        named = {root_of(path) for path in virtual_paths(task.description)}
        read |= named
        if granted & readers:
            read.add(WORKSPACE)
        if granted & writers:
            written |= named
            delivered |= set() if task.deliverable else {OUTPUT}
        if task.deliverable:
            delivered.add(root_of(task.deliverable.path))
    sources = [step.source for step in crew.steps if isinstance(step, TableStep)]
    tables = {root_of(source) for source in sources if is_virtual(source)}
    delivered |= {root_of(path) for step in crew.steps if isinstance(step, ReportStep) for path in step.paths}

    used = [*sorted(tables | (read & {WORKSPACE})), *sorted(delivered | (read & {OUTPUT}))]
    writable = (written | delivered) - {WORKSPACE}
    return {root: "rw" if root in writable else "ro" for root in declared + used if root not in _BUILT_IN}
