"""One question to a model about one criterion, and what its answer is worth."""

import hashlib
from collections.abc import Mapping

from attrs import field

from orkeon.grammar.frozen import frozen
from orkeon.runtime.grading.demands import only_forbids
from orkeon.runtime.grading.outcome import Outcome, Translator
from orkeon.runtime.grading.self_praise import is_quoted, shows_something
from orkeon.runtime.models.base import Message, Model
from orkeon.runtime.models.structured import ask_json
from orkeon.runtime.models.token_estimate import estimate_tokens
from orkeon.runtime.prompts import prompt

# The answer comes last, so that a model has looked before it decides.
ANSWER_SCHEMA = {
    "type": "object",
    "properties": {
        "reason": {"type": "string", "maxLength": 300},
        "quote": {"type": "string", "maxLength": 300},
        "answer": {"type": "string", "enum": ["met", "unmet", "unsure"]},
    },
    "required": ["reason", "quote", "answer"],
    "additionalProperties": False,
}


@frozen
class Question:
    statement: str
    text: str
    inputs: Mapping[str, str] = field(factory=dict)

    def messages(self) -> tuple[Message, ...]:
        # A text cannot hold its own hash, so it cannot close its fence.
        mark = hashlib.sha256(ascii((self.text, self.inputs)).encode()).hexdigest()[:8]
        inputs = "".join(
            f"<input-{mark}>\n{name}\n{text}\n</input-{mark}>\n\n" for name, text in self.inputs.items()
        )
        case = prompt(__package__, "case", inputs=inputs, mark=mark, text=self.text, statement=self.statement)
        return Message("system", prompt(__package__, "judge")), Message("user", case)

    def fits(self, model: Model) -> bool:
        # Token counts are estimates, and a server may cut an overlong prompt in silence: keep a margin.
        needed = 1.25 * sum(estimate_tokens(message.text) for message in self.messages())
        return needed + _reply_tokens(model) <= model.info.context_tokens


@frozen
class Answer:
    reason: str
    quote: str
    answer: str


def _reply_tokens(model: Model) -> int:
    """Room for a model that reasons before it answers."""
    return min(2048, model.info.context_tokens // 4)


def ask(model: Model, question: Question) -> Answer:
    return Answer(**ask_json(model, question.messages(), ANSWER_SCHEMA, max_tokens=_reply_tokens(model)))


def weigh(answer: Answer, question: Question, say: Translator) -> Outcome:
    """An answer counts only with a passage that code finds in the text, unless it is about an absence."""
    reason, quote = " ".join(answer.reason.split()), " ".join(answer.quote.split())
    found = is_quoted(quote, question.text)
    cited = say.about(say.quote(quote), reason).rstrip(" :") if found else reason
    if answer.answer == "unsure":
        return say.unverified("judge_unsure", reason=reason)
    if answer.answer == "unmet":
        if only_forbids(question.statement) and not found:
            return say.unverified("violation_unquoted")
        return Outcome("unmet", cited or say("judge_found_nothing"))
    if quote and not found:
        return say.unverified("quotation_absent")
    if only_forbids(question.statement):
        return Outcome("met", reason or say("judge_found_no_violation"))
    if not shows_something(quote, question.statement):
        return say.unverified("nothing_quoted")
    return Outcome("met", cited)
