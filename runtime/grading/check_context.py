"""What the checks of one verdict share, so that each input and each output is read once."""

from collections.abc import Sequence
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING

from attrs import define, evolve, field

from orkeon.grammar.frozen import frozen
from orkeon.runtime.data.values import Json, Table, Text, Value
from orkeon.runtime.engine.log import RunLog
from orkeon.runtime.grading.outcome import Translator

if TYPE_CHECKING:
    from orkeon.runtime.grading.facts.output_analysis import Analysis
    from orkeon.runtime.grading.facts.run_inputs import Inputs, Source
    from orkeon.runtime.sandbox.mounts import Mounts


@frozen
class Output:
    """A deliverable, the final answer, or a part of either."""

    text: str
    # When code laid it out, the values that it holds.
    shown: tuple[Value, ...] | None = None

    @property
    def tables(self) -> list[Table]:
        return [value for value in self.shown or () if isinstance(value, Table)]

    @property
    def written(self) -> str:
        """What a model wrote in it."""
        if self.shown is None:
            return self.text
        import json

        texts = [value.text for value in self.shown if isinstance(value, Text)]
        data = [json.dumps(v.data, ensure_ascii=False) for v in self.shown if isinstance(v, Json)]
        return "\n\n".join([*texts, *data])


@define(slots=False)
class Context:
    log: RunLog
    language: str = "en"
    # The goal and the criteria.
    asked: str = ""
    # Where a file is found that the run did not read, or that no run read.
    mounts: "Mounts | None" = None
    _analyses: "dict[tuple[str, str], Analysis]" = field(factory=dict, init=False)

    @cached_property
    def say(self) -> Translator:
        return Translator(self.language)

    @cached_property
    def today(self) -> date:
        return self.log.today or date.today()

    @cached_property
    def inputs(self) -> "Inputs":
        from orkeon.runtime.grading.facts.run_inputs import Inputs

        return Inputs(self.log, self.mounts)

    @property
    def outputs(self) -> dict[str, Output]:
        """The deliverables, or the final answer when there are none."""
        log = self.log
        if log.deliverables:
            return {path: Output(text, log.shown.get(path)) for path, text in log.deliverables.items()}
        last = log.steps[-1].output if log.steps else None
        return {"": Output(log.output, (last,) if isinstance(last, Table) else None)}

    def analysis(self, text: str, file: str = "", also: "Sequence[Source]" = ()) -> "Analysis":
        """Against that input or all of them, and what was worked out from them."""
        from orkeon.runtime.grading.facts.output_analysis import Analysis

        found = self._analyses.get((text, file))
        if found is None or not set(also) <= set(found.sources):
            log, inputs = self.log, self.inputs
            sources = list(dict.fromkeys([*inputs.tables(file), *inputs.computed, *inputs.unvouched, *also]))
            documents = inputs.documents(file)
            documents = documents | {
                path: evolve(documents[path], text=f"{documents[path].text}\n{part.text}")
                for path, part in log.earlier.items()
                if path in documents and not part.grids
            }
            given = [*(() if file else log.given.values()), *(answer.text for answer in log.computed)]
            found = Analysis(
                text, sources, documents, "\n".join(given), self.asked, self.today, self.language
            )
            self._analyses[text, file] = found
        return found
