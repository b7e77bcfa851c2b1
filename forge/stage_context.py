"""What every stage works with: the session, the user, the event stream and the metered models."""

from collections.abc import Callable, Mapping
from functools import cached_property

from attrs import define, field

from orkeon.forge.session.folder import JOURNAL, Session
from orkeon.forge.survey import Survey
from orkeon.forge.user import User
from orkeon.grammar.frozen import frozen
from orkeon.runtime.connections.access import Connections
from orkeon.runtime.engine.log import RunLog
from orkeon.runtime.events import Emit
from orkeon.runtime.models.base import Model, ModelInfo, Reply, Request
from orkeon.runtime.models.connect import connect, ensure_reachable
from orkeon.runtime.models.meter import Meter, Metered
from orkeon.runtime.models.recording import resume
from orkeon.runtime.settings import Settings


@define(slots=False)
class Models:
    """Connected at first use, so that offline verbs need no settings."""

    settings: Callable[[], Settings]
    emit: Emit

    @cached_property
    def main(self) -> Model:
        model = connect(self.settings().model, self.emit)
        ensure_reachable(model)
        self._announce(model, "team")
        return model

    @cached_property
    def judge(self) -> Model:
        if self.settings().judge is None:
            return self.main
        model = connect(self.settings().judge, self.emit)
        self._announce(model, "judge")
        return model

    def connect(self) -> tuple[Model, Model]:
        """Refuse now what would be refused at first use."""
        return self.main, self.judge

    def _announce(self, model: Model, role: str) -> None:
        info = model.info
        self.emit("model.chosen", role=role, provider=info.provider, model=info.name, host=info.host)


@frozen
class _Deferred:
    """A model that is connected only if it is used, so that a plan made of code alone needs none."""

    _connect: Callable[[], Model]

    @property
    def info(self) -> ModelInfo:
        return self._connect().info

    def complete(self, request: Request) -> Reply:
        return self._connect().complete(request)


@define
class ForgeContext:
    session: Session
    models: Models
    user: User
    emit: Emit
    auto: bool = False
    dry: bool = False
    # The values given with --var.
    variables: Mapping[str, str] = field(factory=dict)
    # The trial that Diagnose is about to grade.
    trial: RunLog | None = None
    meter: Meter = field(init=False)
    _survey: Survey | None = field(init=False, default=None)

    def __attrs_post_init__(self) -> None:
        budget = self.session.record.budget
        self.meter = Meter(
            budget.max_tokens,
            budget.max_wall_seconds,
            budget.consumed_tokens - budget.consumed_completion_tokens,
            budget.consumed_completion_tokens,
            budget.consumed_estimated_tokens,
            budget.consumed_wall_seconds,
            self._spent,
        )

    def model(self) -> Model:
        return self._metered(lambda: self.models.main)

    def judge(self) -> Model | None:
        settings = self.models.settings()
        return self._metered(lambda: self.models.judge) if settings.judge or settings.model else None

    def survey(self) -> Survey:
        if self._survey is None or self._survey.folder != self.session.workspace.resolve():
            settings = self.models.settings()
            self._survey = Survey(self.session.workspace, settings.private_files, Connections.of(settings))
        return self._survey

    def connected(self) -> list[str]:
        """The mailboxes and databases of the settings, as a brief names them."""
        return list(Connections.of(self.models.settings()).allowed)

    def destinations(self) -> list[str]:
        return list(self.models.settings().destinations)

    def _metered(self, connect: Callable[[], Model]) -> Model:
        return resume(Metered(_Deferred(connect), self.meter), self.session.folder / JOURNAL)

    def tally(self) -> None:
        """Copy the meter into the record, for the next save."""
        budget, meter = self.session.record.budget, self.meter
        budget.consumed_tokens = meter.tokens
        budget.consumed_prompt_tokens = meter.prompt_tokens
        budget.consumed_completion_tokens = meter.completion_tokens
        budget.consumed_estimated_tokens = meter.estimated_tokens
        budget.consumed_wall_seconds = int(meter.seconds + 0.5)

    def _spent(self) -> None:
        self.tally()
        self.session.save()
        self.emit("cost.updated", **self.meter.cost)
