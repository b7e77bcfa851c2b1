"""The dependency graph of the tasks. Nothing here recurses, and reachability is never tabulated."""

import heapq
from collections import deque
from collections.abc import Iterator, Mapping, Sequence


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
    """One depth-first pass (Tarjan's) finds the cycles and numbers the tasks for `reaches`."""

    def __init__(self, needs: Mapping[str, Sequence[str]]) -> None:
        self.needs = {key: [other for other in others if other in needs] for key, others in needs.items()}
        self.rank = {key: place for place, key in enumerate(run_order(needs))}
        self._entered: dict[str, int] = {}
        # The last number given below a task: its subtree is the range from `_entered` to here.
        self._last: dict[str, int] = {}
        # Groups are numbered as they close, so a task's dependencies never have a higher number.
        self._group: dict[str, int] = {}
        # The lowest group that a task can reach, which rules out whole branches.
        self._floor: dict[str, int] = {}
        needed = {other for others in self.needs.values() for other in others}
        # Starting from the final tasks makes the subtrees large, which is what answers `reaches`.
        for key in sorted(self.needs, key=needed.__contains__):
            if key not in self._entered:
                self._visit(key)
        for key in self.rank:
            self._floor[key] = min([self._group[key], *(self._floor[other] for other in self.needs[key])])

    def _visit(self, root: str) -> None:
        low: dict[str, int] = {}
        unassigned: list[str] = []
        path: list[tuple[str, Iterator[str]]] = []

        def enter(key: str) -> None:
            low[key] = self._entered[key] = len(self._entered)
            unassigned.append(key)
            path.append((key, reversed(self.needs[key])))

        enter(root)
        while path:
            key, others = path[-1]
            other = next(others, None)
            if other is None:
                path.pop()
                self._last[key] = len(self._entered) - 1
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
        pending, seen = list(self.needs[task]), set()
        while pending:
            key = pending.pop()
            if self._entered[key] <= self._entered[other] <= self._last[key]:
                return True
            if key not in seen and self._floor.get(key, 0) <= self._group[other] <= self._group[key]:
                seen.add(key)
                pending += self.needs[key]
        return False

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
