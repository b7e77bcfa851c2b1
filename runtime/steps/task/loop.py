"""The agent loop: ask, run the tools that the model calls, and ask again until it answers."""

import json
from collections import Counter
from collections.abc import Callable

from attrs import define, field

from orkeon.grammar.frozen import frozen
from orkeon.grammar.texts import Wording
from orkeon.runtime.models.base import JsonSchema, Message, Reply, Request, ToolCall, ToolsUnsupported
from orkeon.runtime.models.replies import extract_json
from orkeon.runtime.models.token_estimate import estimate_tokens
from orkeon.runtime.steps.failure import StepFailed
from orkeon.runtime.steps.step_context import StepContext
from orkeon.runtime.steps.task.material import fenced, paragraphs, say
from orkeon.runtime.steps.task.preload import QUERY, only_reads

MAX_REPAIRS = 2
MAX_REPEATS = 3
# The step by which a model without native tool calls says that it needs no further tool.
ANSWER = "answer"


class ReplyCut(StepFailed):
    """The reply hit its token limit."""


class Rejected(Exception):
    """The answer is not in the form that the task asks for."""


@frozen
class Assignment:
    system: str
    instruction: str
    data: str = ""
    # The tools that the agent may call, and those that can still be of use. With none, no tool is offered.
    tools: tuple[str, ...] = ()
    useful: tuple[str, ...] = ()
    max_requests: int = 20
    max_tokens: int = 1024
    schema: JsonSchema | None = None
    # Turns a reply into the answer, or raises Rejected.
    accept: Callable[[str], str] = str.strip
    # A file that the agent must write itself, and the tool for it.
    owed: tuple[str, str] | None = None


@define
class Exchange:
    """One reply of the model, and what came back: a result for each call, or a remark."""

    reply: Reply
    results: list[str] = field(factory=list)
    remark: str = ""


@define(eq=False, repr=False)
class Conversation:
    work: Assignment
    context: StepContext
    # The tools that were called with success.
    used: set[str] = field(factory=set)
    _history: list[Exchange] = field(factory=list)
    _made: set[str] = field(factory=set)
    _repeats: Counter[str] = field(factory=Counter)
    _repairs: int = 0
    _reminded: bool = False
    _ready: bool = False

    def answer(self) -> str:
        # A call and the answer that follows it take two requests.
        allowed = max(self.work.max_requests, 2 if self.work.useful else 1)
        for left in reversed(range(allowed)):
            reply = self._ask(last=not left)
            if reply is None:
                continue
            if reply.tool_calls:
                if left:
                    self._history.append(Exchange(reply, [self._use(call) for call in reply.tool_calls]))
            elif left and self._owed() and not self._reminded:
                self._reminded = True
                self._history.append(Exchange(reply, remark=self._owed()))
            elif (answer := self._accept(reply, last=not left)) is not None:
                return answer
        if self._repeats:
            raise StepFailed(self._stuck(self._repeats.most_common(1)[0][0]))
        raise StepFailed(Wording("tasks.no_answer", count=allowed))

    def _ask(self, last: bool) -> Reply | None:
        """The model's next move. None: it said that it is ready to answer."""
        in_play = self.work.useful or any(past.results for past in self._history)
        if self.work.tools and in_play and self.context.info.native_tools:
            try:
                return self._complete(self._native_request, last)
            except ToolsUnsupported:
                pass
        if not self.work.useful or last or (self._ready and not self._owed()):
            return self._complete(self._plain_request, last)
        reply = self._complete(self._step_request, last)
        try:
            step = extract_json(reply.text)
            name, arguments = str(step["tool"]), step.get("arguments", {})
        except (ValueError, KeyError, TypeError):
            return reply  # the server ignored the schema, and the model simply answered
        if name == ANSWER:
            self._ready = self._reminded = True
            return None
        return Reply("", (ToolCall(f"call{len(self._history)}", name, arguments),))

    def _complete(self, build: Callable[[bool], Request], last: bool) -> Reply:
        request = build(last)
        while self._free_tokens(request) < request.max_tokens and self._forget_a_result():
            request = build(last)
        reply = self.context.complete(request)
        if reply.cut:
            raise ReplyCut(
                f"the reply was cut at its limit of {request.max_tokens} tokens and is not whole; "
                "ask for less, or use a model with a larger context"
            )
        return reply

    def _native_request(self, last: bool) -> Request:
        work = self.work
        messages = [Message("system", work.system), Message("user", paragraphs(work.data, work.instruction))]
        for past in self._history:
            messages.append(Message("assistant", past.reply.text, past.reply.tool_calls))
            for call, result in zip(past.reply.tool_calls, past.results, strict=True):
                messages.append(Message("tool", result, tool_call_id=call.id))
            if past.remark:
                messages.append(Message("user", past.remark))
        if last:
            messages.append(Message("user", say("last_turn")))
        return Request(
            tuple(messages), tools=self.context.toolbox.specs(work.tools), max_tokens=work.max_tokens
        )

    def _plain_request(self, last: bool) -> Request:
        return self._single_turn("", self.work.schema)

    def _step_request(self, last: bool) -> Request:
        # Offered a reader, a small model reads again what it was handed, and then copies the result.
        specs = self.context.toolbox.specs(self.work.useful)
        steps = [object_schema(tool={"enum": [spec.name]}, arguments=spec.parameters) for spec in specs]
        if not self._owed():
            steps.append(object_schema(tool={"enum": [ANSWER]}))
        tools = "\n".join(
            f"- {spec.name}({', '.join(spec.parameters.get('properties', ()))}): {spec.description}"
            for spec in specs
        )
        question = say("step", tools=tools, ending=self._owed() or say("step_answer", answer=ANSWER))
        return self._single_turn(question, {"anyOf": steps})

    def _single_turn(self, question: str, schema: JsonSchema | None) -> Request:
        """The whole story as one message, which a small model follows better than a dialogue."""
        work = self.work
        results = [
            fenced(f"result of {_spell(call)[:200]}", result)
            for past in self._history
            for call, result in zip(past.reply.tool_calls, past.results, strict=True)
            # A failed query helps with the next step. Asked for its answer, a small model would repeat it.
            if question or not (call.name == QUERY and result.startswith("Error:"))
        ]
        remark = self._history[-1].remark if self._history else ""
        text = paragraphs(work.data, *results, work.instruction, remark, question)
        return Request((Message("system", work.system), Message("user", text)), schema, (), work.max_tokens)

    def _use(self, call: ToolCall) -> str:
        spelt = _spell(call)
        if spelt in self._made:
            self._repeats[call.name] += 1
            if self._repeats[call.name] >= MAX_REPEATS:
                raise StepFailed(self._stuck(call.name))
            self._ready = True
            return say("repeated", tool=call.name)
        outcome = self.context.use(call, self.work.tools)
        if outcome.ok:
            self.used.add(call.name)
            self._repeats.clear()
            if not only_reads(call.name):
                self._made.clear()  # something may have changed, so an earlier call may now say more
        self._made.add(spelt)
        return outcome.text

    def _accept(self, reply: Reply, last: bool) -> str | None:
        try:
            if not reply.text.strip():
                raise Rejected(Wording("tasks.empty"))
            return self.work.accept(reply.text)
        except Rejected as fault:
            self._repairs += 1
            if last or self._repairs > MAX_REPAIRS:
                raise StepFailed(Wording("tasks.tries", fault=fault.args[0], count=self._repairs)) from None
            self._history.append(Exchange(reply, remark=say("repair", fault=fault, number=self._repairs + 1)))
            return None

    def _owed(self) -> str:
        if not self.work.owed or self.work.owed[0] in self.context.job.mounts.written:
            return ""
        return say("write_it", path=self.work.owed[0], tool=self.work.owed[1])

    def _free_tokens(self, request: Request) -> int:
        texts = [message.text for message in request.messages]
        texts += [_spell(call) for message in request.messages for call in message.tool_calls]
        texts += [spec.description + json.dumps(spec.parameters) for spec in request.tools]
        return self.context.info.context_tokens - estimate_tokens("\n".join(texts))

    def _forget_a_result(self) -> bool:
        """Make room by dropping the oldest tool result, and tell both the model and the user."""
        marker = say("forgotten")
        for past in self._history[:-1]:
            for index, result in enumerate(past.results):
                if len(result) > len(marker):
                    past.results[index] = marker
                    call = _spell(past.reply.tool_calls[index])[:200]
                    self.context.unread.append(Wording("tasks.forgotten", call=call))
                    return True
        return False

    @staticmethod
    def _stuck(tool: str) -> str:
        return Wording("tasks.stuck", tool=tool)


def _spell(call: ToolCall) -> str:
    """One spelling for the same call, however its arguments arrived."""
    arguments = call.arguments
    try:
        arguments = json.loads(arguments) if isinstance(arguments, str) else arguments
    except (ValueError, RecursionError):
        return f"{call.name} {arguments}"
    return f"{call.name} {json.dumps(arguments, sort_keys=True, ensure_ascii=False)}"


def object_schema(**properties: JsonSchema) -> JsonSchema:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
