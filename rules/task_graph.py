"""The dependency graph of the tasks. Nothing here recurses."""

import heapq
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property


def run_order(needs: Mapping[str, Sequence[str]]) -> Iterator[str]:
    """At each step, the first declared task that is ready. One that never is, is left out."""
    keys = list(needs)
    waiting = [len(others) for others in needs.values()]
    dependents: dict[str, list[int]] = {}
    for index, others in enumerate(needs.values()):
        for other in others:
            dependents.setdefault(other, []).append(index)
    ready = [index for index, count in enumerate(waiting) if not count]
    while ready:
        key = keys[heapq.heappop(ready)]
        yield key
        for index in dependents.get(key, ()):
            waiting[index] -= 1
            if not waiting[index]:
                heapq.heappush(ready, index)


class TaskGraph:
    """One depth-first pass (Tarjan's) puts the tasks of each cycle in one group, and any other task alone."""

    def __init__(self, needs: Mapping[str, Sequence[str]]) -> None:
        self.needs = {key: [other for other in others if other in needs] for key, others in needs.items()}
        self.rank = {key: place for place, key in enumerate(run_order(needs))}
        self._entered: dict[str, int] = {}
        # In the order that groups close, so a task never comes before a group that it depends on.
        self._group: dict[str, int] = {}
        for key in self.needs:
            if key not in self._entered:
                self._visit(key)

    def _visit(self, root: str) -> None:
        low: dict[str, int] = {}
        unassigned: list[str] = []
        path: list[tuple[str, Iterator[str]]] = []

        def enter(key: str) -> None:
            low[key] = self._entered[key] = len(self._entered)
            unassigned.append(key)
            path.append((key, iter(self.needs[key])))

        enter(root)
        while path:
            key, others = path[-1]
            other = next(others, None)
            if other is None:
                path.pop()
                if path:
                    low[path[-1][0]] = min(low[path[-1][0]], low[key])
                if low[key] == self._entered[key]:
                    group = len(self._group)
                    while key not in self._group:
                        self._group[unassigned.pop()] = group
            elif other not in self._entered:
                enter(other)
            elif other not in self._group:
                low[key] = min(low[key], self._entered[other])

    def reaches(self, task: str, other: str) -> bool:
        """Whether `task` depends on `other`, directly or not."""
        if task not in self.needs or other not in self.needs:
            return False
        return bool(self._upstream[self._group[task]] >> self._group[other] & 1)

    @cached_property
    def _upstream(self) -> list[int]:
        """For each group, one bit for each group that it depends on: at most 7 MB for 10,000 tasks."""
        upstream = [0] * len(self._group)
        for key, group in self._group.items():
            for other in self.needs[key]:
                upstream[group] |= upstream[self._group[other]] | 1 << self._group[other]
        return upstream

    def cycles(self) -> Iterator[list[str]]:
        """For each knot, the shortest path from its first declared task back to that task."""
        done = set()
        for key in self.needs:
            if self._group[key] not in done:
                done.add(self._group[key])
                if cycle := self._way_back(key):
                    yield cycle

    def _way_back(self, start: str) -> list[str]:
        came_from: dict[str, str] = {}
        pending = deque([start])
        while pending and start not in came_from:
            key = pending.popleft()
            for other in self.needs[key]:
                if other not in came_from and self._group[other] == self._group[start]:
                    came_from[other] = key
                    pending.append(other)
        if start not in came_from:
            return []
        path = [start, came_from[start]]
        while path[-1] != start:
            path.append(came_from[path[-1]])
        return path[::-1]
