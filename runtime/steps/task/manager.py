"""A managed task: its manager picks who does it, and reviews the answer."""

from collections.abc import Sequence
from typing import Any

from orkeon.grammar.ir import Agent, Task
from orkeon.grammar.texts import Wording
from orkeon.runtime.models.base import BadReply, JsonSchema, Message, PromptTooLong
from orkeon.runtime.models.structured import ask_json
from orkeon.runtime.steps.failure import StepFailed
from orkeon.runtime.steps.step_context import StepContext
from orkeon.runtime.steps.task.loop import object_schema
from orkeon.runtime.steps.task.material import fenced, say
from orkeon.runtime.steps.task.perform import Setting, perform, persona, statement

MAX_REJECTIONS = 3
_REVIEW = object_schema(approved={"type": "boolean"}, feedback={"type": "string", "maxLength": 400})


def manage(
    task: Task, manager: Agent, workers: Sequence[Agent], setting: Setting, context: StepContext
) -> str:
    """`workers` starts with the task's own agent, who does it unless the manager picks another."""
    worker = _assign(task, manager, workers, setting, context)
    context.role = worker.role
    remark = feedback = ""
    for attempt in range(1, MAX_REJECTIONS + 1):
        answer = perform(task, worker, setting, context, remark)
        question = say("review", task=statement(task), answer=fenced("answer", answer))
        review = consult(manager, question, _REVIEW, context, "tasks.no_review")
        if review is None or review["approved"]:
            return answer
        feedback = review["feedback"]
        remark = say("rejected", number=attempt, feedback=feedback)
    raise StepFailed(Wording("tasks.rejected", count=MAX_REJECTIONS, feedback=feedback))


def _assign(
    task: Task, manager: Agent, workers: Sequence[Agent], setting: Setting, context: StepContext
) -> Agent:
    # The rules checked that the task's own agent can read its inputs and write its file.
    needed = set(workers[0].tools) if setting.inputs or task.deliverable else set()
    able = {worker.key: worker for worker in workers if needed <= set(worker.tools)}
    if len(able) == 1:
        return workers[0]
    listed = "\n".join(f"- {key}: {worker.role}. {worker.goal}" for key, worker in able.items())
    schema = object_schema(worker={"type": "string", "enum": list(able)})
    choice = consult(
        manager, say("assign", workers=listed, task=statement(task)), schema, context, "tasks.no_assignment"
    )
    return able[choice["worker"]] if choice else workers[0]


def consult(manager: Agent, question: str, schema: JsonSchema, context: StepContext, failure_key: str) -> Any:
    system = f"{persona(manager)}\n{say('data_notice')}"
    try:
        return ask_json(context, (Message("system", system), Message("user", question)), schema)
    except (BadReply, PromptTooLong) as error:
        context.emit(
            "warning", message=Wording(failure_key, agent=manager.key, step=context.key, cause=error.message)
        )
        return None
