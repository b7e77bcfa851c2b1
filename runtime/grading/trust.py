"""A model earns the right to judge on control cases, and the outcome is remembered."""

import hashlib
import time
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib import resources
from pathlib import Path

from attrs import evolve
from platformdirs import user_state_path

from orkeon.driver.files import write_atomic
from orkeon.grammar.frozen import frozen
from orkeon.runtime.events import Emit
from orkeon.runtime.grading.judge_question import ANSWER_SCHEMA, Question, ask, weigh
from orkeon.runtime.grading.outcome import Translator
from orkeon.runtime.models.base import Model, ModelInfo, Reply, Request

# What is remembered of a model. The two faults are keys of the evidence texts.
TRUSTED, LAX, UNRELIABLE = "trusted", "judge_lax", "judge_unreliable"
# A name can come to stand for another model.
_REMEMBERED_SECONDS = 7 * 24 * 3600
CONTROL_SECONDS = 90


@frozen
class Control:
    question: Question
    met: bool


@frozen
class _Timed:
    """A server that stays silent on a few lines is not waited for. The embedded model may first download."""

    model: Model

    @property
    def info(self) -> ModelInfo:
        return self.model.info

    def complete(self, request: Request) -> Reply:
        embedded = self.info.provider == "local"
        return self.model.complete(request if embedded else evolve(request, seconds=CONTROL_SECONDS))


@cache
def controls() -> tuple[Control, ...]:
    source = (resources.files(__package__) / "controls.toml").read_text(encoding="utf-8")
    return tuple(
        Control(Question(case["statement"], case["text"], case.get("inputs", {})), case["met"])
        for case in tomllib.loads(source)["control"]
    )


def distrust(model: Model, emit: Emit, say: Translator) -> str:
    """Why this model may not judge, or "" if it may. An outage raises, and is not held against it."""
    # It would take two minutes of the user's processor to fail the controls.
    if model.info.provider == "local" and model.info.profile.small:
        return "judge_small"
    record = _record(model.info)
    known = _recall(record)
    if known and known != TRUSTED:
        return known
    # Even a trusted name takes one control, since a local server answers to any name with what it has loaded.
    fault = _examine(model, controls()[:1] if known else controls(), emit, say)
    if fault or not known:
        with suppress(OSError):  # a read-only home only means taking the controls again
            write_atomic(record, (fault or TRUSTED).encode())
    return fault


def _examine(model: Model, cases: Sequence[Control], emit: Emit, say: Translator) -> str:
    """One cautious slip is forgiven; passing what should fail never is."""
    slips = 0
    for done, control in enumerate(cases):
        emit("progress", text=say("testing_judge"), done=done, total=len(cases))
        answer = ask(_Timed(model), control.question)
        if answer.answer == "met" and not control.met:
            return LAX
        slips += weigh(answer, control.question, say).result != ("met" if control.met else "unmet")
        if slips > 1:
            return UNRELIABLE
    return ""


def _record(info: ModelInfo) -> Path:
    """The name changes with the model, the prompts and the controls."""
    exam = [(control.question.messages(), control.met) for control in controls()]
    identity = ascii((info.provider, info.host, info.name, ANSWER_SCHEMA, exam))
    return user_state_path("orkeon") / "judges" / f"{hashlib.sha256(identity.encode()).hexdigest()[:32]}.txt"


def _recall(record: Path) -> str:
    with suppress(OSError, UnicodeError):
        if time.time() - record.stat().st_mtime < _REMEMBERED_SECONDS:
            known = record.read_text(encoding="utf-8").strip()
            return known if known in (TRUSTED, LAX, UNRELIABLE) else ""
    return ""
