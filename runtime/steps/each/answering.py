"""Getting the model's records for one text, or those that it gave before."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from orkeon.driver.files import write_atomic
from orkeon.grammar.errors import OrkeonError
from orkeon.grammar.frozen import frozen
from orkeon.grammar.json.stored import Format
from orkeon.runtime.models.base import PromptTooLong
from orkeon.runtime.models.structured import ask_json, schema_faults
from orkeon.runtime.steps.each.question import RECORDS, Question, halves
from orkeon.runtime.steps.step_context import StepContext

Record = dict[str, Any]
# A shorter text cannot be why a request is too long.
_SHORTEST_TO_HALVE = 1000
_FORMAT = Format("kept answer", dict, "RUN-STATE-DAMAGED", newer_code="RUN-STATE-NEWER")


@frozen
class Answers:
    question: Question
    many: bool
    context: StepContext

    def kept(self, text: str) -> list[Record] | None:
        if file := self._file(text):
            # An answer that is damaged, or of a later version, is only asked for again.
            with suppress(OSError, ValueError, AttributeError, OrkeonError):
                answers = _FORMAT.migrated(json.loads(file.read_bytes()), str(file)).get("answers")
                if isinstance(answers, list) and not any(
                    schema_faults(own, self.question.schema) for own in answers
                ):
                    return self._records(answers)
        return None

    def ask(self, text: str) -> list[Record]:
        answers = self._ask(text)
        if file := self._file(text):
            with suppress(OSError):  # the result does not depend on keeping it
                write_atomic(file, json.dumps(_FORMAT.stamped({"answers": answers})).encode())
        return self._records(answers)

    def _ask(self, text: str) -> list[Any]:
        question = self.question
        try:
            return [ask_json(self.context, question.about(text), question.schema, question.max_tokens)]
        except PromptTooLong:
            if len(text) < _SHORTEST_TO_HALVE:
                raise
            return [answer for half in halves(text) for answer in self._ask(half)]

    def _records(self, answers: list[Any]) -> list[Record]:
        return [record for answer in answers for record in answer[RECORDS]] if self.many else answers

    def _file(self, text: str) -> Path | None:
        """Named after all that the answer depends on, so those of someone else's team are not used."""
        job, info = self.context.job, self.context.info
        if job.cache is None:
            return None
        identity = json.dumps(
            [job.owner, info.provider, info.name, self.question.system, self.question.schema, text]
        )
        return job.cache / f"{hashlib.sha256(identity.encode()).hexdigest()[:40]}.json"
