"""What a run and each of its tasks came to."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from attrs import define, field, frozen

from orkeon.runtime.run.changes import Memory
from orkeon.runtime.verdict.evidence import Evidence


class TaskFailed(Exception):
    """One task could not be done. The tasks that do not depend on it still run."""


@define
class TaskResult:
    key: str
    role: str
    output: str = ""
    error: str = ""
    skipped: bool = False
    # One sentence for each input that the model did not see whole.
    unread: list[str] = field(factory=list)
    model_calls: int = 0
    tool_calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    duration_ms: int = 0

    def to_json(self) -> dict[str, Any]:
        return {
            "taskId": self.key,
            "agentRole": self.role,
            "success": not self.error,
            **({"error": self.error, "skipped": self.skipped} if self.error else {}),
            "modelCalls": self.model_calls,
            "toolCalls": self.tool_calls,
            **_metrics([self], self.duration_ms),
        }


@frozen
class RunResult:
    evidence: Evidence
    tasks: tuple[TaskResult, ...] = ()
    # Every file that the run wrote, by virtual path.
    delivered: Mapping[str, Path] = field(factory=dict)
    duration_ms: int = 0
    # What to remember of the watched inputs. None when a page could not be fetched.
    memory: Memory | None = None
    # No watched input changed, so no task ran.
    nothing_new: bool = False

    @property
    def success(self) -> bool:
        return not self.error

    @property
    def output(self) -> str:
        return self.evidence.output

    @property
    def error(self) -> str:
        return self.evidence.error

    @property
    def metrics(self) -> dict[str, int]:
        return _metrics(list(self.tasks), self.duration_ms)

    def to_json(self) -> dict[str, Any]:
        return {
            "success": self.success,
            "output": self.output,
            "taskCount": len(self.tasks),
            **({"error": self.error} if self.error else {}),
            **self.metrics,
            "tasks": [task.to_json() for task in self.tasks],
            "read": sorted(self.evidence.sources or ()),
            "unread": list(self.evidence.unread),
        }


def _metrics(tasks: list[TaskResult], duration_ms: int) -> dict[str, int]:
    asked = sum(task.prompt_tokens for task in tasks)
    answered = sum(task.completion_tokens for task in tasks)
    return {
        "durationMs": duration_ms,
        "tokens": asked + answered,
        "promptTokens": asked,
        "completionTokens": answered,
    }
