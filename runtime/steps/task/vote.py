"""A task that several agents answer, after which each votes for the best of the others' answers."""

from collections import Counter
from collections.abc import Sequence

from orkeon.grammar.ir import Agent, Task
from orkeon.runtime.steps.failure import StepFailed
from orkeon.runtime.steps.step_context import StepContext
from orkeon.runtime.steps.task.loop import object_schema
from orkeon.runtime.steps.task.manager import consult
from orkeon.runtime.steps.task.material import fenced, paragraphs, say
from orkeon.runtime.steps.task.perform import Setting, perform, statement
from orkeon.runtime.steps.task.preload import changes_nothing


def by_vote(task: Task, agents: Sequence[Agent], setting: Setting, context: StepContext) -> str:
    """A tie goes to the earliest agent, and the task's own comes first."""
    mounts = context.job.mounts
    path = task.deliverable.path if task.deliverable else ""
    # The rules checked that the first agent can read the task's inputs and write its file.
    needed = set(agents[0].tools) if setting.inputs or path else set()
    answers: list[tuple[Agent, str, bytes | None]] = []
    failures = []
    for agent in (agent for agent in agents if needed <= set(agent.tools)):
        try:
            answer = perform(task, agent, setting, context)
            answers.append((agent, answer, mounts.read_bytes(path) if path in mounts.written else None))
        except StepFailed as failure:
            failures.append(failure)
        if not all(map(changes_nothing, context.used)):
            break  # what a tool did must not be done once for each agent
    if not answers:
        raise failures[0]
    votes = Counter(_vote(task, voter, answers, context) for voter in agents)
    winner, answer, file = answers[max(range(len(answers)), key=lambda at: (votes[at], -at))]
    context.role = winner.role
    if file is not None:
        mounts.write_bytes(path, file)
    return answer


def _vote(
    task: Task, voter: Agent, answers: Sequence[tuple[Agent, str, bytes | None]], context: StepContext
) -> int | None:
    others = {at + 1: answer for at, (agent, answer, _) in enumerate(answers) if agent is not voter}
    if len(others) < 2:
        return min(others) - 1 if others else None
    shown = paragraphs(*(fenced(f"answer {number}", answer) for number, answer in others.items()))
    schema = object_schema(best={"type": "integer", "enum": list(others)})
    choice = consult(
        voter, say("vote", task=statement(task), answers=shown), schema, context, "tasks.no_vote"
    )
    return int(choice["best"]) - 1 if choice else None
