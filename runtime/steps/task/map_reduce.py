"""Working through inputs of any size: whole when they fit, else slice by slice, then put together."""

import json
from collections.abc import Sequence
from itertools import islice
from typing import Any

from attrs import define, evolve, field

from orkeon.grammar.frozen import frozen
from orkeon.grammar.texts import Wording
from orkeon.runtime.data.values import Document
from orkeon.runtime.models.base import PromptTooLong
from orkeon.runtime.models.token_estimate import estimate_tokens
from orkeon.runtime.steps.failure import StepFailed
from orkeon.runtime.steps.step_context import StepContext
from orkeon.runtime.steps.task.loop import Assignment, Conversation, ReplyCut
from orkeon.runtime.steps.task.material import Material, fence_all, fenced, paragraphs, say
from orkeon.runtime.steps.task.slices import Item, cut, items_of, render

MAX_SLICES = 200
# Halving a slice of fewer items than this cannot be what a reply needs to come out whole.
FEW_ITEMS = 8


@frozen
class TokenBudget:
    """How much of a model's context one request may give to inputs, and to the reply."""

    context: int
    # The tokens that the prompt takes with no input in it.
    fixed: int
    # Tool results will need room too.
    tools: bool
    longest_reply: int

    @property
    def for_inputs(self) -> int:
        # The reply may be as long as the inputs.
        return max(200, min((self.context - self.fixed) * (3 if self.tools else 4) // 10, 60_000))

    @property
    def rows_at_once(self) -> int:
        """Models skip rows of a long table well before their context is full."""
        return max(20, self.context // 80)

    def fits(self, materials: Sequence[Material]) -> bool:
        longest = max((len(table.rows) for item in materials for table in item.document.grids), default=0)
        if sum(len(item.document.text) for item in materials) > 8 * self.for_inputs:
            return False
        return longest <= self.rows_at_once and estimate_tokens(fence_all(materials)) <= self.for_inputs

    def for_reply(self, data: str) -> int:
        given = estimate_tokens(data)
        free = (self.context - self.fixed - given) * (4 if self.tools else 8) // 10
        return max(128, min(self.context // 6 + 2 * given, free, self.longest_reply))


@frozen
class Part:
    text: str
    # It says something of each item of its slice, so shortening it would lose some.
    itemised: bool


@define(eq=False, repr=False)
class MapReduce:
    work: Assignment
    context: StepContext
    room: TokenBudget
    as_json: bool
    _reference: str = field(default="", init=False)

    def whole(self, materials: Sequence[Material]) -> str | None:
        """The answer from one conversation, or None when the inputs have to be sliced."""
        if not self.room.fits(materials):
            return None
        calls = self.context.usage.tool_calls
        try:
            return self._ask(fence_all(materials))
        except (ReplyCut, PromptTooLong):
            # What a tool did must not be done twice.
            if self.context.usage.tool_calls > calls or len(items_of(materials)) < 2 * FEW_ITEMS:
                raise
            return None

    def slices(self, materials: Sequence[Material]) -> list[list[Item]]:
        items = items_of(self._without_references(materials))
        room = self.room.for_inputs - estimate_tokens(self._reference)
        slices = list(islice(cut(items, room, self.room.rows_at_once * 2 // 5), MAX_SLICES + 1))
        if len(slices) > MAX_SLICES:
            raise too_large(slices[-1][0][0].source)
        return _halves(items) if len(slices) == 1 < len(items) else slices

    def sliced(self, materials: Sequence[Material]) -> str:
        slices = self.slices(materials)
        parts: list[Part] = []
        for number, batch in enumerate(slices, 1):
            self.context.emit("progress", text=Wording("tasks.slices"), done=number - 1, total=len(slices))
            parts += self._work_on(batch)
        self.context.emit("progress", text=Wording("tasks.slices"), done=len(slices), total=len(slices))
        texts = [part.text for part in parts]
        if 2 * sum(part.itemised for part in parts) >= len(parts) and (joined := self._end_to_end(texts)):
            return joined
        return self._merge(texts)

    def _ask(self, data: str, remark: str = "", tools: bool = True) -> str:
        work = evolve(
            self.work,
            data=data,
            instruction=paragraphs(self.work.instruction, remark),
            max_tokens=self.room.for_reply(data),
            useful=self.work.useful if tools else (),
        )
        return Conversation(work, self.context).answer()

    def _without_references(self, materials: Sequence[Material]) -> list[Material]:
        """Set aside the small inputs that stand beside a large one: every slice gets them whole."""
        self._reference = ""
        largest = max(len(material.document.text) for material in materials)
        rest = []
        for material in materials:
            small = not material.one_of_many and 4 * len(material.document.text) < largest
            longer = paragraphs(self._reference, fence_all([material])) if small else ""
            if small and 3 * estimate_tokens(longer) <= self.room.for_inputs:
                self._reference = longer
            else:
                rest.append(material)
        return rest

    def _work_on(self, batch: list[Item]) -> list[Part]:
        data = render(batch)
        calls = self.context.usage.tool_calls
        try:
            text = self._ask(paragraphs(self._reference, data), say("slice"))
        except (ReplyCut, PromptTooLong):
            if len(batch) < FEW_ITEMS or self.context.usage.tool_calls > calls:
                raise
            return [part for half in _halves(batch) for part in self._work_on(half)]
        entries = min(len({item[0].source for item in batch}), len(batch))
        entries = entries if entries >= FEW_ITEMS else sum(bool(item[0].text.strip()) for item in batch)
        line_each = entries >= FEW_ITEMS and len(text.splitlines()) >= 0.8 * entries
        return [Part(text, line_each or 2 * len(text) >= len(data) > 2000)]

    def _merge(self, texts: list[str]) -> str:
        """Have the model make one answer of many, in rounds when they do not fit at once."""
        while len(texts) > 1:
            groups = self._groups(texts)
            if len(groups) == len(texts):
                break
            try:
                texts = [self._merge_group(group) for group in groups]
            except (ReplyCut, PromptTooLong):
                break
        if joined := self._end_to_end(texts):
            return joined
        raise StepFailed(Wording("tasks.cannot_merge"))

    def _groups(self, texts: list[str]) -> list[list[str]]:
        groups: list[list[str]] = []
        free = 0
        for text in texts:
            size = estimate_tokens(fenced("answer for part 100", text))
            if size > free:
                groups.append([])
                free = self.room.for_inputs
            groups[-1].append(text)
            free -= size
        return groups

    def _merge_group(self, texts: list[str]) -> str:
        if len(texts) == 1:
            return texts[0]
        answers = (Material(f"answer for part {n}", Document(text)) for n, text in enumerate(texts, 1))
        return self._ask(fence_all(answers), say("merge"), tools=False)

    def _end_to_end(self, texts: list[str]) -> str | None:
        """The parts one after the other, or None when they are JSON values that cannot be chained."""
        if self.as_json:
            value = _chained([json.loads(text) for text in texts])
            return None if value is None else json.dumps(value, ensure_ascii=False, indent=2)
        first, *others = (text.splitlines() for text in texts)
        # A title or a table's header opens every part and is nowhere else: it comes once.
        shared = 0
        while shared < len(first) - 1 and all(own[shared : shared + 1] == [first[shared]] for own in others):
            if first[shared].strip() and first.count(first[shared]) > 1:
                break
            shared += 1
        return "\n".join([*first, *(line for own in others for line in own[shared:])])


def too_large(name: str) -> StepFailed:
    return StepFailed(
        Wording("tasks.too_many_slices", name=name, limit=MAX_SLICES),
        "RUN-INPUT-TOO-LARGE",
    )


def _halves(items: list[Item]) -> list[list[Item]]:
    return [items[: len(items) // 2], items[len(items) // 2 :]]


def _chained(values: list[Any]) -> Any:
    """Lists are chained, within objects too. Anything else must be the same throughout, or it is None."""
    if all(isinstance(value, list) for value in values):
        return [entry for value in values for entry in value]
    if all(isinstance(value, dict) for value in values):
        merged = {}
        for key in dict.fromkeys(key for value in values for key in value):
            given = [value[key] for value in values if value.get(key) is not None]
            merged[key] = _chained(given) if given else None
            if given and merged[key] is None:
                return None
        return merged
    # Equal numbers may be counts or totals of their own slice.
    is_number = isinstance(values[0], int | float) and len(values) > 1
    return values[0] if not is_number and all(value == values[0] for value in values) else None
