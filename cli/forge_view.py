"""The forge's events as people read them: results on stdout, progress and errors on stderr."""

import os
import shlex
import textwrap
from collections.abc import Callable, Iterable
from pathlib import Path

import click

from orkeon.cli.progress import Progress
from orkeon.cli.publish_view import published_lines
from orkeon.cli.text import inert
from orkeon.cli.verdict_view import verdict_lines
from orkeon.driver.publish import Published
from orkeon.forge.words import say
from orkeon.runtime.events import Event

_SHOWN_LINES = 60


class ForgeView:
    def __init__(self) -> None:
        self._progress = Progress()
        self._session: Event = {}
        self._language = "en"
        self._models: list[Event] = []
        self._brief: object = None
        self._last = ""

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

    def pause(self) -> None:
        self._progress.clear()

    def ask(self, key: str) -> None:
        self._print(["", _bold(self._say(key))])

    def _on_model_chosen(self, event: Event) -> None:
        self._models.append(event)
        if self._session:
            self._tell_models()

    def _on_session_started(self, event: Event) -> None:
        self._session, self._language = event, event["language"]
        self._print([self._field("session", event["slug"]), self._field("folder", event["read"])], err=True)
        self._tell_models()

    def _on_assistant_message(self, event: Event) -> None:
        self._language = event["language"]
        hint = ["", _dim(event["hint"])] if "hint" in event else []
        self._print([*hint, "", _bold(event["text"])])

    def _on_brief_ready(self, event: Event) -> None:
        brief = event["brief"]
        if brief == self._brief:
            return
        self._brief, self._language = brief, brief.get("language", self._language)
        output, variables = brief.get("expectedOutput", {}), brief.get("inputs", ())
        inputs = [
            *brief.get("files", ()),
            *(f"{item['name']} = {item.get('example', '?')}" for item in variables),
        ]
        fields = {
            "goal": brief["goal"],
            "inputs": ", ".join(inputs),
            "network": ", ".join(brief.get("hosts", ())),
            "sample": brief.get("sample", {}).get("initialContext", ""),
            "output": ", ".join(filter(None, [output.get("description"), output.get("format")])),
            "constraints": "; ".join(brief.get("constraints", ())),
        }
        lines = [
            "",
            _bold(self._say("brief")),
            *(f"  {self._field(*item)}" for item in fields.items() if item[1]),
        ]
        for item in brief["acceptance"]:
            checks = "; ".join(event["checks"][item["id"]])
            how = "judged" if not checks else "partly_checked" if item.get("partial") else "checked"
            assumed = f" ({self._say('assumed')})" if item["id"] in event["assumed"] else ""
            lines.append(_indented(f"{item['id']} {item['kind']}: {item['statement']}{assumed}", 2))
            lines.append(_dim(_indented(self._say(how, checks=checks), 6)))
        self._print(lines)

    _on_brief_drafted = _on_brief_ready

    def _on_blueprint_ready(self, event: Event) -> None:
        if (changes := event.get("changes")) is not None:
            marked = (
                click.style(_indented(line, 2), fg="green" if line[0] == "+" else "red") for line in changes
            )
            self._print(["", _bold(self._say("changes" if changes else "unchanged")), *marked, ""])
            return
        plan = event["blueprint"]
        lines = ["", _bold(self._say("plan"))]
        for agent in plan["agents"]:
            tools = f" [{', '.join(agent['tools'])}]" if agent.get("tools") else ""
            lines.append(_indented(f"agent {agent['key']}: {agent['role']}{tools}", 2))
        for task in plan["tasks"]:
            after = (
                f" {self._say('after')} {', '.join(task['dependencies'])}" if task.get("dependencies") else ""
            )
            file = task.get("deliverable", "")
            delivers = f" → {file['path'] if isinstance(file, dict) else file}" if file else ""
            lines.append(
                _indented(f"task {task['key']} {self._say('by')} {task.get('agent')}{after}{delivers}", 2)
            )
            lines.append(_dim(_indented(task["description"].strip(), 6)))
        if watched := plan["crew"].get("watch"):
            lines.append(_indented(f"{self._say('watch')} {', '.join(watched)}", 2))
        self._print([*lines, ""])

    def _on_validation_result(self, event: Event) -> None:
        if "report" in event:
            self._print([inert(event["report"])], err=True)

    def _on_repair_started(self, event: Event) -> None:
        self._print([self._say("repair")], err=True)

    def _on_verdict_ready(self, event: Event) -> None:
        results = [(self._path(item["file"]), item["text"]) for item in event.get("deliverables", ())]
        for path, text in results or [("", event.get("output", ""))]:
            lines = inert(text).strip().splitlines()
            shown = [*lines[:_SHOWN_LINES], "…"] if len(lines) > _SHOWN_LINES else lines
            if shown:
                self._print(
                    [
                        "",
                        f"{_bold(self._say('deliverable'))} {_dim(path)}",
                        *(f"  │ {line}" for line in shown),
                    ]
                )
        self._print(["", *verdict_lines(event, self._language)])

    def _on_decision_needed(self, event: Event) -> None:
        self.ask("ask_decision")

    def _on_iteration_restored(self, event: Event) -> None:
        self._print(["", self._say("restored", run=event["run"])])

    def _on_promoted(self, event: Event) -> None:
        lines = published_lines(Published(kept=event["kept"], backups=event["backups"]))
        lines += [inert(f"removed {path}") for path in event["removed"] if path not in event["backups"]]
        lines += [inert(self._say("updated" if event["updated"] else "promoted", path=event["path"]))]
        lines += [_indented(event["launcher"] if os.name == "nt" else shlex.quote(event["launcher"]), 2)]
        if "install" in event:
            lines += [self._say("install"), _indented(event["install"], 2)]
        self._print(lines)

    def _on_team_reopened(self, event: Event) -> None:
        lines = [
            inert(
                self._say("rebuilt" if event["rebuilt"] else "found", slug=event["slug"], path=event["path"])
            )
        ]
        lines += [self._say("derived")] * (event.get("brief") == "derived")
        self._print(lines + [self._say("hand_edits")] * event["edited"])

    def _on_error(self, event: Event) -> None:
        self._print(
            [f"{click.style('error', fg='red', bold=True)}: {event['code']}: {inert(event['message'])}"],
            err=True,
        )

    def _on_session_finished(self, event: Event) -> None:
        if not self._session or self._last == "promoted" or event["exitCode"] == 1:
            return
        slug = inert(shlex.quote(self._session["slug"]))
        resume = f"  orkeon forge resume {slug}"
        if event["status"] == "ready":
            self._print(["", self._say("ready"), f"  orkeon forge promote {slug} --to DIR"])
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
        return f"{self._say(key):<12}{inert(' '.join(value.split()))}"

    def _say(self, key: str, **values: object) -> str:
        return say(self._language, key, **values)

    def _print(self, lines: Iterable[str], *, err: bool = False) -> None:
        self.pause()
        click.echo("\n".join(lines), err=err, color=False if os.environ.get("NO_COLOR") else None)


def _bold(text: str) -> str:
    return click.style(inert(text), bold=True)


def _dim(text: str) -> str:
    return click.style(inert(text), dim=True)


def _indented(text: str, width: int) -> str:
    return textwrap.indent(inert(text), " " * width)
