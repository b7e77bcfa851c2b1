"""The model judge, with the guards that hold whatever the model says."""

from contextlib import suppress
from functools import cached_property

from attrs import define

from orkeon.grammar.ir import Brief
from orkeon.grammar.paths import is_virtual, within
from orkeon.grammar.phrases.vocabulary import title_of
from orkeon.grammar.references import fill
from orkeon.runtime.data.formats import plain_text
from orkeon.runtime.data.values import Document, Table
from orkeon.runtime.events import Emit
from orkeon.runtime.grading.check_context import Context
from orkeon.runtime.grading.demands import file_names
from orkeon.runtime.grading.facts.run_inputs import InputError
from orkeon.runtime.grading.judge_question import Question, ask, weigh
from orkeon.runtime.grading.outcome import Outcome, excerpt
from orkeon.runtime.grading.self_praise import address_to_judge, echo
from orkeon.runtime.grading.trust import distrust
from orkeon.runtime.models.base import BadReply, Model, ModelError
from orkeon.runtime.prompts import prompt

# Of a category, the values that a recipe could filter on.
_VALUES_SHOWN = 12


@define(slots=False)
class Judge:
    """Judges what one run delivered, a criterion at a time."""

    model: Model
    brief: Brief
    context: Context
    emit: Emit
    # Why the model is not asked: None until it has been examined, "" once it is trusted.
    _refusal: str | None = None

    def rule(self, statement: str) -> Outcome:
        """The judge sees all that the run read, or is not asked."""
        say, log = self.context.say, self.context.log
        statement, tokens = fill(statement, log.given), self.model.info.context_tokens
        if not Question(statement, self._text).fits(self.model):
            return say.unverified("output_too_long", tokens=tokens)
        if self._unnamed_inputs:
            return say.unverified("inputs_unnamed")
        if self._inputs is None or not (question := Question(statement, self._text, self._inputs)).fits(
            self.model
        ):
            return say.unverified("inputs_too_long", tokens=tokens)
        if line := next(filter(None, map(address_to_judge, self._inputs.values())), ""):
            return say.unverified("input_speaks_to_judge", line=say.quote(line))
        ruling = self._consult(question)
        if ruling.result != "met":
            return ruling
        if line := address_to_judge(self._text):
            return say.unverified("speaks_to_judge", line=say.quote(line))
        if line := echo(statement, self._text):
            return say.unverified("repeats_criterion", line=say.quote(line))
        seen = "\n".join([*log.deliverables, *self._inputs, *self._inputs.values()]).casefold()
        unseen = [name for name in file_names(statement) if name.casefold() not in seen]
        return say.unverified("file_unseen", file=unseen[0]) if unseen else ruling

    def rule_on_recipe(self) -> Outcome:
        """The judge reads the need, the tables' shapes and the recipe, and none of the rows."""
        steps = self.context.log.steps
        shapes = {f"table {s.key}": _shape(s.output) for s in steps if isinstance(s.output, Table)}
        need = "\n".join(
            filter(None, [self.brief.goal, self.brief.output_description, *self.brief.constraints])
        )
        recipe = "\n".join(line for step in steps for line in step.recipe)
        question = Question(prompt(__package__, "recipe"), recipe, {"need": need, **shapes})
        if (
            not recipe
            or not question.fits(self.model)
            or any(map(address_to_judge, [recipe, *shapes.values()]))
        ):
            return Outcome("unverified", "")
        return self._consult(question)

    @cached_property
    def _text(self) -> str:
        files = self.context.log.deliverables
        if len(set(files.values())) > 1:
            return "\n\n".join(f"[{path}]\n{text}" for path, text in files.items())
        return next(iter(files.values()), self.context.log.output)

    @cached_property
    def _documents(self) -> dict[str, Document]:
        """With no call log, only files that the brief names are ever sent to a model."""
        inputs = self.context.inputs
        if self.context.log.sources is not None:
            return inputs.documents()
        found: dict[str, Document] = {}
        checks = (check for criterion in self.brief.acceptance for check in criterion.checks)
        for name in dict.fromkeys([*self.brief.files, *file_names(" ".join([self.context.asked, *checks]))]):
            inside = [path for path in inputs.mounted_paths() if is_virtual(name) and within(path, name)]
            for path in inside or [name]:
                with suppress(InputError):
                    found |= inputs.documents(path)
        return found

    @property
    def _unnamed_inputs(self) -> bool:
        """Files lie there that the output may have been made from, and that may not be sent."""
        if self.context.log.sources is not None or self._documents:
            return False
        return any(self.context.inputs.mounted_paths())

    @cached_property
    def _inputs(self) -> dict[str, str] | None:
        """None when a table alone has more rows than the judge has tokens."""
        log = self.context.log
        texts = {**log.given, **{path: found.text for path, found in self._documents.items() if found.text}}
        texts |= {f"{path} (new or changed)": part.text for path, part in log.fresh.items()}
        texts |= {f"{path} (as it was before)": part.text for path, part in log.earlier.items()}
        texts |= {f"answer {number} of a tool": answer.text for number, answer in enumerate(log.computed, 1)}
        for step in log.steps:
            if step.kind == "table" and isinstance(table := step.output, Table):
                if step.is_cut or len(table.rows) > self.model.info.context_tokens:
                    return None
                lines = [map(title_of, table.columns), *(map(plain_text, row) for row in table.rows)]
                name = ", ".join(origin.source for origin in table.origins) or step.key
                texts[f"{name} ({step.key})"] = "\n".join(" | ".join(cells) for cells in lines)
        return texts

    def _consult(self, question: Question) -> Outcome:
        say, name = self.context.say, self.model.info.name
        try:
            if self._refusal is None:
                fault = distrust(self.model, self.emit, say)
                self._refusal = fault and say(fault, model=name)
            if not self._refusal:
                self.emit("progress", text=say("judging", statement=excerpt(question.statement)))
                return weigh(ask(self.model, question), question, say)
        except BadReply:
            if self._refusal == "":
                return say.unverified("judge_garbled", model=name)
            self._refusal = say("judge_garbled", model=name)
        except ModelError as error:
            self._refusal = say("judge_silent", reason=error.message)
        return Outcome("unverified", self._refusal)


def _shape(table: Table) -> str:
    lines = [f"{len(table.rows)} rows"]
    for column in table.columns:
        values = ", ".join(column.values) if len(column.values) <= _VALUES_SHOWN else ""
        lines.append(
            f"{title_of(column)}: {', '.join(filter(None, (column.type, column.unit)))}"
            + (values and f" ({values})")
        )
    return "\n".join(lines)
