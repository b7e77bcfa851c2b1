"""One agent doing one task: its prompt, its inputs, its answer and its deliverable."""

import json
from collections.abc import Collection, Sequence

from attrs import evolve

from orkeon.grammar.frozen import frozen
from orkeon.grammar.ir import Agent, Task
from orkeon.grammar.texts import Wording
from orkeon.rules.catalogue import catalogue, writer_for
from orkeon.runtime.data.values import Document
from orkeon.runtime.models.token_estimate import estimate_tokens
from orkeon.runtime.steps.failure import StepFailed
from orkeon.runtime.steps.step_context import StepContext
from orkeon.runtime.steps.task.loop import Assignment, Conversation, Rejected
from orkeon.runtime.steps.task.map_reduce import MapReduce, TokenBudget
from orkeon.runtime.steps.task.material import Material, fence_all, paragraphs, say
from orkeon.runtime.steps.task.preload import QUERY, TaskInputs, only_reads, preview
from orkeon.runtime.steps.task.promised_file import Delivery, plan_delivery

DEFAULT_MAX_REQUESTS = 20
# What the remark on a slice, a repair or a last turn may add to a prompt, in tokens.
REMARK_TOKENS = 100


@frozen
class Setting:
    """What the run as a whole brings to one task."""

    # Files, folders and URLs to hand over.
    inputs: tuple[str, ...]
    # The user's values and context, and the outputs of its dependencies.
    given: Sequence[Material]
    # For a task without dependencies, earlier outputs, oldest first.
    earlier: Sequence[Material]
    # What to tell the agent beside its task.
    remark: str = ""


def tools_of(agent: Agent, task: Task) -> tuple[str, ...]:
    return tuple(dict.fromkeys((*agent.tools, *task.tools)))


def persona(agent: Agent) -> str:
    return say("agent", role=agent.role.strip(), goal=agent.goal.strip(), backstory=agent.backstory).strip()


def statement(task: Task) -> str:
    return say("task", description=task.description.strip(), expected=task.expected_output.strip())


def perform(task: Task, agent: Agent, setting: Setting, context: StepContext, remark: str = "") -> str:
    """The task's answer. Its deliverable is staged in the mounts."""
    tools = tools_of(agent, task)
    inputs = TaskInputs(context, tools)
    for name in setting.inputs:
        inputs.add(name)
    delivery = plan_delivery(task, context.job, context.info.profile)
    before = _staged(delivery.path, context)

    def agent_wrote_it() -> bool:
        return _staged(delivery.path, context) != before

    materials = [*setting.given, *inputs.materials]
    all_read = (bool(inputs.materials) or inputs.shows_changes) and inputs.complete
    others = tuple(tool for tool in tools if tool != delivery.tool)
    only_writing_left = others != tools and not _useful(others, all_read)
    if only_writing_left and writer_for(delivery.path) and not context.info.native_tools:
        # A small model can give the content, but not as the arguments of a call.
        tools, delivery = others, delivery.without_tool()
    notice = say("data_notice") if materials or setting.earlier or tools else ""
    work = Assignment(
        system=f"{persona(agent)}\n{notice}".strip() + "\n" + say("today", today=context.job.today),
        instruction=paragraphs(
            say("watched") if inputs.shows_changes else "",
            statement(task),
            setting.remark,
            remark,
            delivery.instruction(tools),
        ),
        tools=tools,
        useful=_useful(tools, all_read),
        max_requests=agent.max_iterations or DEFAULT_MAX_REQUESTS,
        schema=delivery.schema if delivery.wants_json else None,
        accept=lambda reply: reply.strip() if agent_wrote_it() else delivery.accept(reply),
        owed=(delivery.path, delivery.tool) if delivery.tool in tools else None,
    )
    room = _room(work, context)
    materials = [*_what_fits(setting.earlier, materials, room), *materials]
    answer = _answer(MapReduce(work, context, room, delivery.wants_json), materials, delivery, all_read)
    _deliver(delivery, None if agent_wrote_it() or not delivery.from_answer else answer, context)
    return answer


def require_room(task: Task, agent: Agent, materials: Sequence[Material], context: StepContext) -> None:
    """Refuse inputs that would take too many slices."""
    work = Assignment(persona(agent), statement(task))
    room = _room(work, context)
    if not room.fits(materials):
        MapReduce(work, context, room, as_json=False).slices(materials)


def _staged(path: str, context: StepContext) -> bytes | None:
    return context.job.mounts.read_bytes(path) if path in context.job.mounts.written else None


def _useful(tools: Collection[str], all_read: bool) -> tuple[str, ...]:
    return tuple(tool for tool in tools if not (all_read and only_reads(tool)))


def _room(work: Assignment, context: StepContext) -> TokenBudget:
    specs = context.toolbox.specs(work.tools) if work.useful else ()
    texts = [
        work.system,
        work.instruction,
        *(spec.description + json.dumps(spec.parameters) for spec in specs),
    ]
    fixed = estimate_tokens("\n".join(texts)) + REMARK_TOKENS
    info = context.info
    return TokenBudget(info.context_tokens, fixed, bool(work.useful), info.profile.max_reply_tokens)


def _what_fits(
    earlier: Sequence[Material], materials: Sequence[Material], room: TokenBudget
) -> list[Material]:
    """The latest earlier output, however long, and as many before it as there is room for."""
    kept = list(earlier[-1:])
    free = room.for_inputs - estimate_tokens(fence_all([*kept, *materials])) - REMARK_TOKENS
    for position in reversed(range(len(earlier) - 1)):
        free -= estimate_tokens(fence_all([earlier[position]])) + 1
        if free < 0:
            kept.append(Material("earlier tasks", Document(say("left_out", count=position + 1))))
            break
        kept.append(earlier[position])
    return kept[::-1]


def _answer(map_reduce: MapReduce, materials: list[Material], delivery: Delivery, all_read: bool) -> str:
    work, context, room = map_reduce.work, map_reduce.context, map_reduce.room
    if (answer := map_reduce.whole(materials)) is not None:
        return answer
    if QUERY in work.tools and (answer := _by_query(map_reduce, materials)) is not None:
        return answer

    # Each slice would overwrite the file of the one before, so writing waits for the whole.
    writers = [tool for tool in work.tools if tool in catalogue() and catalogue()[tool].writes]
    others = tuple(tool for tool in work.tools if tool not in writers and tool != QUERY)
    drafting = delivery.without_tool()
    in_parts = evolve(
        work,
        instruction=paragraphs(
            work.instruction.removesuffix(delivery.instruction(work.tools)).strip(), drafting.instruction(())
        ),
        tools=others,
        useful=_useful(others, all_read),
        owed=None,
        schema=drafting.schema,
        accept=drafting.accept,
    )
    draft = MapReduce(in_parts, context, room, drafting.wants_json).sliced(materials)
    if delivery.path:
        context.job.mounts.write_bytes(delivery.path, delivery.content(draft))
    elif writers:
        drafted = [Material("your answer, to be written if the task says so", Document(draft))]
        if map_reduce.whole(drafted) is None and not all_read:
            raise StepFailed(Wording("tasks.too_large_for_tool"))
    return draft


def _by_query(map_reduce: MapReduce, materials: list[Material]) -> str | None:
    """An agent that can query large tables sees their first rows only, and must then query them."""
    previews = [preview(material) for material in materials]
    if not map_reduce.room.fits(previews):
        return None
    data = fence_all(previews)
    work = evolve(map_reduce.work, data=data, max_tokens=map_reduce.room.for_reply(data))
    conversation = Conversation(work, map_reduce.context)
    answer = conversation.answer()
    if QUERY in conversation.used:
        return answer
    if all(only_reads(tool) for tool in conversation.used):
        return None  # an answer from ten rows is a guess: go through the slices instead
    map_reduce.context.unread += [
        Wording("tasks.first_rows", name=whole.name)
        for whole, shown in zip(materials, previews, strict=True)
        if shown is not whole
    ]
    return answer


def _deliver(delivery: Delivery, answer: str | None, context: StepContext) -> None:
    """Write the answer, if there is one to write, and see that the file is what was promised."""
    mounts = context.job.mounts
    if answer is not None:
        mounts.write_bytes(delivery.path, delivery.content(answer))
    if delivery.is_json and delivery.path in mounts.written and not writer_for(delivery.path):
        try:
            delivery.validate(json.loads(mounts.read_bytes(delivery.path)))
        except (ValueError, Rejected) as fault:
            raise StepFailed(Wording("tasks.wrong_json", path=delivery.path, cause=fault.args[0])) from fault
