"""Runs one of the benchmark's crews with CrewAI, in CrewAI's own environment.

python crewai_run.py CREW.json BASE_URL MODEL
"""

import json
import sys
from pathlib import Path

from crewai import LLM, Agent, Crew, Task

file, url, model = sys.argv[1:]
crew = json.loads(Path(file).read_text())
llm = LLM(model=f"openai/{model}", base_url=url, api_key="unused")
agents = {key: Agent(**agent, llm=llm) for key, agent in crew["agents"].items()}
tasks: dict[str, Task] = {}
for key, task in crew["tasks"].items():
    # Naming the context is CrewAI's leanest setting: by default a task is shown every earlier output.
    tasks[key] = Task(
        description=task["description"],
        expected_output=task["expectedOutput"],
        agent=agents[task["agent"]],
        context=[tasks[other] for other in task["dependencies"]],
    )
print(Crew(agents=list(agents.values()), tasks=list(tasks.values())).kickoff())
