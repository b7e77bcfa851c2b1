"""What a child's events say that no file holds. Kept by the server, so that a reload finds it again."""

import time

from attrs import asdict, define, field

from orkeon.grammar.texts import wording_from_json
from orkeon.runtime.events import Event
from orkeon.studio.messages import Fault, fault_of

_TESTING = "evidence.testing_judge"


@define
class Live:
    # What the user asked for; empty when Studio has started nothing.
    action: str = ""
    # Working, as opposed to ended or waiting for an answer.
    busy: bool = field()
    slug: str = ""
    stage: str = ""
    question: Event | None = None
    # The brief, from when it is put to the user until it is settled or another question is asked.
    draft: Event | None = None
    confirming: bool = False
    progress: Event | None = None
    # A new judge first takes its controls, which is slow and needs explaining.
    tests_judge: bool = False
    # The latest event of each step.
    tasks: dict[str, Event] = field(factory=dict)
    tokens: int = 0
    seconds: int = 0
    diagnostics: list[Event] = field(factory=list)
    warnings: list[Fault] = field(factory=list)
    promoted: Event | None = None
    # How a team's run ended.
    report: Event | None = None
    error: Fault | None = None
    finished: bool = False
    # As a file's time of change counts it.
    ended_at: float | None = None

    @busy.default
    def _has_action(self) -> bool:
        return bool(self.action)

    def take(self, event: Event) -> None:
        match event["kind"]:
            case "session.started":
                self.slug = event["slug"]
            case "stage.entered":
                self.stage, self.progress, self.tests_judge = event["stage"], None, False
            case "assistant.message":
                text = wording_from_json(event["text"], event.get("wording"))
                self.question = {"topic": event["topic"], "text": text, "options": event.get("options", [])}
                self.busy = False
                self.confirming = event["topic"].startswith("confirm.")
            case "brief.drafted":
                self.draft = event
            case "brief.ready":
                self.draft, self.confirming = None, False
            case "validation.result":
                self.diagnostics = event["diagnostics"]
            case "progress" if event["text"] in self.tasks and "total" in event:
                # Kept with its step, or the model's own progress would hide how many items are done.
                self.tasks[event["text"]] |= {"done": event["done"], "total": event["total"]}
            case "progress":
                self.progress = event
                self.tests_judge |= event.get("wording", {}).get("key") == _TESTING
            case "task.started" | "tool.called" | "task.completed":
                self.tasks[event["taskId"]], self.progress = event, None
            case "cost.updated":
                self.tokens, self.progress = event["tokens"], _kept(self.progress)
            case "warning":
                self.warnings.append(fault_of(event))
            case "promoted":
                self.promoted = event
            case "error":
                self.error = fault_of(event)
            case "session.finished":
                self.finished = True
            case "run.finished" if self.action == "run":
                self.finished, self.report = True, event

    def view(self) -> Event:
        return asdict(self, recurse=False)

    def heard(self) -> None:
        if self.question:
            self.question, self.progress, self.error, self.busy = None, None, None, True

    def end(self, *, expected: bool) -> None:
        self.busy, self.question, self.progress, self.ended_at = False, None, None, time.time()
        if not (self.finished or expected):
            self.error = Fault("STUDIO-CHILD-LOST")


def _kept(progress: Event | None) -> Event | None:
    """A reply has come, so the wait for it is over."""
    return None if progress and "reason" in progress else progress
