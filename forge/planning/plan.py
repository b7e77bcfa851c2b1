"""What a planner is given, and what it gives back."""

from collections.abc import Callable, Iterable
from datetime import date
from typing import Any

from attrs import evolve

from orkeon.forge.survey import Survey
from orkeon.grammar.frozen import frozen
from orkeon.grammar.ir import Brief, Crew
from orkeon.runtime.grading.verdict import Voucher
from orkeon.runtime.models.base import JsonSchema, Message, Model
from orkeon.runtime.models.structured import ask_json
from orkeon.runtime.prompts import prompt


@frozen
class PlanRequest:
    name: str
    brief: Brief
    # The goal without the words of its schedule or destination, which a small model would take for a filter.
    work: str
    # The file name that the user gave the result, if any.
    result_name: str
    survey: Survey
    model: Model
    today: date
    warn: Callable[[str], None]
    # What the user, or a failed trial, asked to be put right.
    changes: tuple[str, ...] = ()

    @property
    def need(self) -> str:
        """All that the user said about the work."""
        brief = self.brief
        musts = (item.statement for item in brief.acceptance if item.kind == "must" and not item.assumed)
        said = [brief.context, *brief.constraints, *musts, *self.changes]
        news = (line.strip(" .") for line in said if line.strip(" .").casefold() not in self.work.casefold())
        return ". ".join([self.work.strip(" ."), *news])

    def changed(self, changes: Iterable[str]) -> "PlanRequest":
        return evolve(self, changes=(*self.changes, *filter(None, changes)))

    def ask(
        self, system: str, name: str, schema: JsonSchema, temperature: float = 0.0, **values: object
    ) -> Any:
        """`system` and `name` are prompt files: the part that never changes, and the question."""
        messages = (
            Message("system", prompt(__package__, system)),
            Message("user", prompt(__package__, name, **values)),
        )
        return ask_json(self.model, messages, schema, 2048, temperature)


@frozen
class Plan:
    crew: Crew
    voucher: Voucher | None = None
