"""A brief, a plan and a trial's result as lines for the terminal."""

import textwrap
from collections.abc import Callable, Iterator, Sequence

import click

from orkeon.cli.safe_text import inert
from orkeon.grammar.paths import WORKSPACE
from orkeon.grammar.texts import say
from orkeon.runtime.events import Event

_SHOWN_LINES, _SHOWN_FILES = 60, 12


def brief_lines(event: Event, language: str) -> Iterator[str]:
    brief = event["brief"]
    output = brief.get("expectedOutput", {})
    variables = [f"{item['name']} = {item.get('example', '?')}" for item in brief.get("inputs", ())]
    answers = [item for item in event["answers"] if item["answer"]]
    said = {" ".join(f"{item['question']} {item['answer']}".split()) for item in answers}
    parts = {
        "goal": brief["goal"],
        "job": say(language, f"forge.job_{brief['job']}") if "job" in brief else "",
        "inputs": ", ".join([*map(_short, brief.get("files", ())), *variables]),
        "left_out": _some(brief.get("leftOut", ()), language),
        "network": ", ".join(brief.get("hosts", ())),
        "sample": brief.get("sample", {}).get("initialContext", ""),
        "context": " ".join(line for line in brief.get("context", "").splitlines() if line not in said),
        "output": ", ".join(filter(None, [output.get("description"), output.get("format")])),
        "schedule": brief.get("schedule", ""),
        "destination": brief.get("destination", ""),
        "constraints": "; ".join(f"C{n} {text}" for n, text in enumerate(brief.get("constraints", ()), 1)),
    }
    yield from ("", bold(say(language, "forge.brief")))
    yield from (f"  {field(language, key, value)}" for key, value in parts.items() if value)
    for number, item in enumerate(event["answers"], 1):
        if item["topic"].startswith("data."):
            yield indented(f"Q{number} {item['question']} {item['answer'] or '?'}", 2)
    for item in brief["acceptance"]:
        checks = "; ".join(event["checks"][item["id"]])
        how = "judged" if not checks else "partly_checked" if item.get("partial") else "checked"
        assumed = f" ({say(language, 'forge.assumed')})" if item["id"] in event["assumed"] else ""
        yield indented(
            f"{item['id']} {say(language, 'forge.' + item['kind'])}: {item['statement']}{assumed}", 2
        )
        yield dim(indented(say(language, f"forge.{how}", checks=checks), 6))


def plan_lines(event: Event, language: str) -> Iterator[str]:
    yield ""
    if (changes := event.get("changes")) is not None:
        yield bold(say(language, "forge.changes" if changes else "forge.unchanged"))
        yield from (
            click.style(indented(line, 2), fg="green" if line[0] == "+" else "red") for line in changes
        )
        yield ""
        return
    plan = event["blueprint"]
    yield bold(say(language, "forge.plan"))
    yield from (indented(line, 2) for recipe in event.get("recipes", {}).values() for line in recipe)
    for agent in plan.get("agents", ()):
        tools = f" [{', '.join(agent['tools'])}]" if agent.get("tools") else ""
        yield indented(f"agent {agent['key']}: {agent['role']}{tools}", 2)
    for task in plan.get("tasks", ()):
        earlier, file = ", ".join(task.get("dependencies", ())), task.get("deliverable", "")
        after = f" {say(language, 'forge.after')} {earlier}" if earlier else ""
        delivers = f" → {file['path'] if isinstance(file, dict) else file}" if file else ""
        yield indented(
            f"task {task['key']} {say(language, 'forge.by')} {task.get('agent')}{after}{delivers}", 2
        )
        yield dim(indented(task["description"].strip(), 6))
    if watched := plan["crew"].get("watch"):
        yield indented(f"{say(language, 'forge.watch')} {', '.join(watched)}", 2)
    yield ""


def result_lines(event: Event, language: str, path_of: Callable[[str], str]) -> Iterator[str]:
    """What the steps did, with their row counts, and then what they made."""
    if recipe := [line for step in event.get("steps", ()) for line in (*step["recipe"], *step["notes"])]:
        yield from ("", bold(say(language, "forge.recipe")), *(indented(line, 2) for line in recipe))
    results = [(path_of(item["file"]), item["text"]) for item in event.get("deliverables", ())]
    for path, text in results or [("", event.get("output", ""))]:
        if lines := inert(text).strip().splitlines():
            yield from ("", f"{bold(say(language, 'forge.deliverable'))} {dim(path)}")
            yield from (f"  │ {line}" for line in lines[:_SHOWN_LINES])
            if len(lines) > _SHOWN_LINES:
                yield "  │ …"


def trial_lines(trials: Sequence[Event], language: str, path_of: Callable[[str], str]) -> Iterator[str]:
    yield from ("", bold(say(language, "forge.trials")))
    for trial in trials:
        where = (
            say(language, "forge.trial_current")
            if trial["current"]
            else ", ".join(map(path_of, trial["files"]))
        )
        line = say(language, "forge.trial", run=trial["run"], score=trial["score"])
        yield indented(f"{'✔' if trial['passing'] else '✘'} {line}  {where}".rstrip(), 2)


def field(language: str, key: str, value: str) -> str:
    return f"{say(language, f'forge.{key}'):<12}{inert(' '.join(value.split()))}"


def bold(text: str) -> str:
    return click.style(inert(text), bold=True)


def dim(text: str) -> str:
    return click.style(inert(text), dim=True)


def indented(text: str, width: int) -> str:
    return textwrap.indent(inert(text), " " * width)


def _short(path: str) -> str:
    return path.removeprefix(f"{WORKSPACE}/")


def _some(paths: Sequence[str], language: str) -> str:
    shown = ", ".join(map(_short, paths[:_SHOWN_FILES]))
    others = len(paths) - _SHOWN_FILES
    return f"{shown} {say(language, 'forge.more', count=others)}" if others > 0 else shown
