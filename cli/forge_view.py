"""The forge's events as people read them: results on stdout, progress and errors on stderr."""

import os
import shlex
from collections.abc import Callable, Iterable
from pathlib import Path

import click

from orkeon.cli.forge_lines import (
    bold,
    brief_lines,
    dim,
    field,
    indented,
    plan_lines,
    result_lines,
    trial_lines,
)
from orkeon.cli.progress import Progress
from orkeon.cli.publish_view import published_lines
from orkeon.cli.safe_text import inert
from orkeon.cli.verdict_view import verdict_lines
from orkeon.driver.publish import Published
from orkeon.driver.user_language import locale_language
from orkeon.grammar.texts import Wording, say, translated
from orkeon.runtime.events import Event


class ForgeView:
    def __init__(self) -> None:
        self._progress = Progress()
        self._session: Event = {}
        self._language = locale_language()
        self._models: list[Event] = []
        self._brief: Event = {}
        self._last = ""
        self._run: int | None = None
        self._is_tried = False

    def show(self, event: Event) -> None:
        handler: Callable[[Event], None] | None = getattr(
            self, f"_on_{event['kind'].replace('.', '_')}", None
        )
        if handler:
            self.pause()
            handler(event)
            self._last = event["kind"]
        else:
            self._progress.show(event)

    @property
    def criteria(self) -> list[str]:
        """The ids in the brief that was last shown."""
        return [item["id"] for item in self._brief.get("acceptance", ())]

    def pause(self) -> None:
        self._progress.clear()

    def ask(self, key: str) -> None:
        self._print(["", bold(self._say(key))])

    def _on_model_chosen(self, event: Event) -> None:
        self._models.append(event)
        if self._session:
            self._tell_models()

    def _on_session_started(self, event: Event) -> None:
        self._session, self._language = event, event["language"]
        self._progress.show(event)
        self._print([self._field("session", event["slug"]), self._field("folder", event["read"])], err=True)
        self._tell_models()

    def _on_assistant_message(self, event: Event) -> None:
        self._language = event["language"]
        hint = ["", dim(event["hint"])] if "hint" in event else []
        self._print([*hint, "", bold(event["text"])])

    def _on_brief_ready(self, event: Event) -> None:
        if event["brief"] != self._brief:
            self._brief, self._language = event["brief"], event["brief"].get("language", self._language)
            self._print(brief_lines(event, self._language))

    _on_brief_drafted = _on_brief_ready

    def _on_blueprint_ready(self, event: Event) -> None:
        self._print(plan_lines(event, self._language))

    def _on_validation_result(self, event: Event) -> None:
        if "report" in event:
            self._print([inert(event["report"])], err=True)

    def _on_repair_started(self, event: Event) -> None:
        self._print([self._say("repair")], err=True)

    def _on_verdict_ready(self, event: Event) -> None:
        # The same trial graded again has the same result, which was shown already.
        if event.get("run", 0) != self._run:
            self._print(result_lines(event, self._language, self._path))
        self._run = event.get("run", 0)
        lines = ["", *verdict_lines(event, self._language)]
        if cases := event.get("cases"):
            lines.append(bold(self._say("cases")))
            for case in cases:
                lines.append(indented(f"{'✔' if case['ok'] else '✘'} {case['name']}", 2))
                lines += [indented(detail, 6) for detail in case["details"]]
        for change in event.get("criteriaChanges", ()):
            lines.append(self._say("criteria_changed", run=change["run"]))
            lines += [indented(f"- {criterion}", 2) for criterion in change.get("removed", ())]
            lines += [indented(f"+ {criterion}", 2) for criterion in change.get("added", ())]
        self._print(lines)

    def _on_decision_needed(self, event: Event) -> None:
        if "restore" in event["options"]:
            self._print(trial_lines(event["trials"], self._language, self._path))
        if "confirm" in event["options"]:
            self.ask("ask_recipe")
            self._print([dim(self._say("or_decide", decisions=self._say("ask_decision")))])
        else:
            self.ask("ask_decision")
        self._print([dim(self._say("also"))])

    def _on_iteration_restored(self, event: Event) -> None:
        self._print(["", self._say("trial_restored" if event.get("asked") else "restored", run=event["run"])])

    def _on_notice(self, event: Event) -> None:
        self._print([inert(translated(event["message"], self._language))])

    def _on_session_deleted(self, event: Event) -> None:
        self._print([inert(self._say("deleted", slug=event["slug"]))])

    def _on_promoted(self, event: Event) -> None:
        lines = published_lines(Published(kept=event["kept"], backups=event["backups"]))
        lines += [
            inert(self._say("removed", path=path))
            for path in event["removed"]
            if path not in event["backups"]
        ]
        lines += [inert(self._say("updated" if event["updated"] else "promoted", path=event["path"]))]
        lines += [indented(event["launcher"] if os.name == "nt" else shlex.quote(event["launcher"]), 2)]
        if "install" in event:
            lines += [self._say("install"), indented(event["install"], 2)]
            lines += [self._say("remove"), indented(event["remove"], 2)]
        self._print(lines)

    def _on_team_reopened(self, event: Event) -> None:
        lines = [
            self._say("rebuilt" if event["rebuilt"] else "found", slug=event["slug"], path=event["path"])
        ]
        if event.get("brief") == "derived":
            lines.append(self._say("derived"))
        if event["edited"]:
            lines.append(self._say("hand_edits"))
        self._is_tried = event["state"] in ("verdict", "ready", "promoted", "abandoned")
        self._print(map(inert, lines))

    def _on_error(self, event: Event) -> None:
        coded = Wording("errors.coded", code=event["code"], message=event["message"])
        label, colon, rest = inert(say(self._language, "run.failed", message=coded)).partition(":")
        self._print([f"{click.style(label, fg='red', bold=True)}{colon}{rest}"], err=True)

    def _on_session_finished(self, event: Event) -> None:
        if not self._session or self._last == "promoted" or event["exitCode"] == 1:
            return
        slug = inert(shlex.quote(self._session["slug"]))
        resume = f"  orkeon forge resume {slug}"
        if event["status"] == "ready":
            self._print(["", self._say("ready"), f"  orkeon forge promote {slug} --to DIR"])
        elif self._is_tried:
            self._print(["", self._say("verdict_stands"), resume])
        elif event["status"] == "paused" and not event["exitCode"]:
            self._print(["", self._say("paused"), resume, f"{resume} --edit --dry", f"{resume} --adopt"])
        else:
            self._print(["", self._say("resume"), resume], err=bool(event["exitCode"]))

    def _tell_models(self) -> None:
        while self._models:
            model = self._models.pop(0)
            label = "model" if model["role"] == "team" else "judge"
            self._print([self._field(label, f"{model['model']} ({model['host']})")], err=True)

    def _path(self, file: str) -> str:
        path = Path(self._session["dir"], file)
        return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)

    def _field(self, key: str, value: str) -> str:
        return field(self._language, key, value)

    def _say(self, key: str, **values: object) -> str:
        return say(self._language, f"forge.{key}", **values)

    def _print(self, lines: Iterable[str], *, err: bool = False) -> None:
        self.pause()
        click.echo("\n".join(lines), err=err, color=False if os.environ.get("NO_COLOR") else None)
