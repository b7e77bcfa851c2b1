"""The crews that are timed. Both tools get the same words."""

import random
from collections.abc import Callable
from typing import Any

# The single-file YAML layout, as data.
Crew = dict[str, Any]

AGENTS = {
    role.lower(): {"role": role, "goal": goal, "backstory": "You are careful and brief."}
    for role, goal in (("Researcher", "Find facts"), ("Analyst", "Weigh facts"), ("Writer", "Write notes"))
}
BRIEF = """brief "Write a note on the market" {
  must A1 "Under 150 words"
  must A2 "Contains \\"market\\""
}
"""


def _crew(size: int, process: str, needs: Callable[[int], list[int]]) -> Crew:
    tasks = {
        f"step{number}": {
            "description": f"Do step {number} of the market study.",
            "expectedOutput": "A short paragraph",
            "agent": list(AGENTS)[number % len(AGENTS)],
            "dependencies": [f"step{other}" for other in needs(number)],
        }
        for number in range(size)
    }
    agents = {key: dict(agent) for key, agent in list(AGENTS.items())[:size]}
    return {"name": "study", "goal": "Study the market", "process": process, "agents": agents, "tasks": tasks}


def chain(size: int) -> Crew:
    return _crew(size, "sequential", lambda number: [number - 1] if number else [])


def fan(size: int) -> Crew:
    """The last task gathers all the others."""
    return _crew(size, "parallel", lambda number: list(range(number)) if number == size - 1 else [])


def independent(size: int) -> Crew:
    return _crew(size, "parallel", lambda number: [])


def web(size: int) -> Crew:
    """Each task follows three of the 50 before it, and reads the file of one far upstream."""
    draw = random.Random(0)
    needs = [draw.sample(range(max(0, number - 50), number), min(number, 3)) for number in range(size)]
    crew = _crew(size, "parallel", needs.__getitem__)
    for agent in crew["agents"].values():
        agent["tools"] = ["file_read"]
    for number, task in enumerate(crew["tasks"].values()):
        task["deliverable"] = {"path": f"/output/step{number}.md"}
        writer = number
        for _ in range(draw.randrange(number // 25 + 1)):
            writer = draw.choice(needs[writer] or [writer])
        if writer != number:
            task["description"] += f" Start from /output/step{writer}.md."
    return crew


def as_ork(crew: Crew) -> str:
    lines = [f'crew {crew["name"]} "{crew["goal"]}" {{', f"  process {crew['process']}"]
    for key, agent in crew["agents"].items():
        fields = [f'{name} "{agent[name]}"' for name in ("role", "goal", "backstory")]
        fields += [f"tools {tool}" for tool in agent.get("tools", ())]
        lines.append(f"  agent {key} {{ {'  '.join(fields)} }}")
    for key, task in crew["tasks"].items():
        fields = [f'description "{task["description"]}"', f'expect "{task["expectedOutput"]}"']
        if task["dependencies"]:
            fields.append(f"after {', '.join(task['dependencies'])}")
        if "deliverable" in task:
            fields.append(f'deliver "{task["deliverable"]["path"]}"')
        lines.append(f"  task {key} by {task['agent']} {{ {'  '.join(fields)} }}")
    return "\n".join([*lines, "}\n"])
