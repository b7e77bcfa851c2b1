"""The order in which a crew's tasks run."""

import heapq

from orkeon.grammar.ir import Crew, Task


def ordered(crew: Crew) -> tuple[Task, ...]:
    """Each task after its dependencies, and otherwise as declared. Tasks held by a cycle come last."""
    position = {task.key: index for index, task in enumerate(crew.tasks)}
    waiting = [0] * len(crew.tasks)
    dependents: list[list[int]] = [[] for _ in crew.tasks]
    for index, task in enumerate(crew.tasks):
        for key in task.dependencies:
            if key in position:
                waiting[index] += 1
                dependents[position[key]].append(index)

    ready = [index for index, count in enumerate(waiting) if not count]
    order = []
    while ready:
        order.append(heapq.heappop(ready))
        for index in dependents[order[-1]]:
            waiting[index] -= 1
            if not waiting[index]:
                heapq.heappush(ready, index)
    order += [index for index, count in enumerate(waiting) if count]
    return tuple(crew.tasks[index] for index in order)
