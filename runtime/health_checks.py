"""The checks behind `orkeon doctor`."""

import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal

from orkeon.driver import script
from orkeon.grammar.errors import OrkeonError, system_cause
from orkeon.grammar.frozen import frozen
from orkeon.grammar.texts import Wording
from orkeon.runtime.connections.access import Connections
from orkeon.runtime.events import Emit
from orkeon.runtime.models.base import Message, Model
from orkeon.runtime.models.connect import connect
from orkeon.runtime.models.meter import BudgetExhausted, Meter, Metered
from orkeon.runtime.models.model_settings import ModelSettings
from orkeon.runtime.models.structured import ask_json
from orkeon.runtime.prompts import prompt
from orkeon.runtime.settings import Settings

ANSWER_SECONDS = 300
_SCHEMA = {
    "type": "object",
    "properties": {"colour": {"type": "string", "enum": ["blue", "green", "red"]}},
    "required": ["colour"],
    "additionalProperties": False,
}


@frozen
class Finding:
    check: str
    status: Literal["ok", "warn", "fail"]
    # When something is wrong: the cause, then the remedy.
    detail: str


def examine(load: Callable[[], Settings], folder: Path, emit: Emit) -> Iterator[Finding]:
    try:
        settings = load()
    except OrkeonError as error:
        yield Finding("settings", "fail", error.message)
        yield Finding("model", "warn", Wording("doctor.needs_settings"))
        yield Finding("structured-output", "warn", Wording("doctor.needs_settings"))
    else:
        yield _settings(settings)
        yield from _model(settings.model, "", emit)
        if settings.judge:
            yield from _model(settings.judge, "judge-", emit)
        yield from (_destination(name, settings) for name in settings.destinations)
        connections = Connections.of(settings)
        yield from (_source(source, connections) for source in connections.allowed)
    lacking = script.missing()
    yield Finding("esbuild", "warn" if lacking else "ok", lacking or Wording("doctor.scripts_run"))
    yield _write_access(folder)


def _settings(settings: Settings) -> Finding:
    if settings.path:
        return Finding("settings", "ok", str(settings.path))
    if settings.model:
        return Finding("settings", "ok", Wording("doctor.from_flags"))
    return Finding("settings", "warn", Wording("doctor.no_settings"))


def _model(choice: ModelSettings | None, prefix: str, emit: Emit) -> Iterator[Finding]:
    try:
        model = connect(choice, emit)
        offered, info = model.probe(), model.info
    except OrkeonError as error:
        yield Finding(f"{prefix}model", "fail", error.message)
        yield Finding(f"{prefix}structured-output", "warn", Wording("doctor.needs_model"))
        return
    found = Wording(
        "doctor.model", name=info.name, provider=info.provider, host=info.host, tokens=info.context_tokens
    )
    if offered and info.name not in offered:
        others = ", ".join(sorted(offered)[:8])
        yield Finding(f"{prefix}model", "warn", Wording("doctor.not_listed", found=found, others=others))
    else:
        yield Finding(f"{prefix}model", "ok", found)
    yield _structured_output(model, f"{prefix}structured-output")


def _structured_output(model: Model, check: str) -> Finding:
    calls: list[None] = []
    meter = Meter(max_seconds=ANSWER_SECONDS, on_spend=lambda: calls.append(None))
    try:
        ask_json(
            Metered(model, meter), [Message("user", prompt("orkeon.runtime.models", "probe"))], _SCHEMA, 64
        )
    except BudgetExhausted:
        return Finding(check, "fail", Wording("doctor.no_answer", seconds=ANSWER_SECONDS))
    except OrkeonError as error:
        return Finding(check, "fail", error.message)
    if len(calls) > 1:
        return Finding(check, "warn", Wording("doctor.repaired"))
    return Finding(check, "ok", Wording("doctor.fitted"))


def _destination(name: str, settings: Settings) -> Finding:
    from orkeon.runtime.service.delivery.destination import NotSent, open_destination

    check = f"destination {name}"
    try:
        destination = open_destination(name, settings)
        found = Wording("doctor.answers") if destination.probe() else Wording("doctor.well_formed")
    except OrkeonError as error:
        return Finding(check, "fail", error.message)
    except NotSent as error:
        return Finding(check, "fail", error.message)
    if settings.destinations[name].only_in_environment:
        return Finding(check, "warn", Wording("doctor.address_in_shell", found=found))
    return Finding(check, "ok", Wording("doctor.nothing_sent", kind=destination.kind, found=found))


def _source(source: str, connections: Connections) -> Finding:
    from orkeon.runtime.connections.opening import probe

    check = source.replace(":", " ", 1)
    try:
        found = probe(source, connections)
    except OrkeonError as error:
        return Finding(check, "fail", error.message)
    if connections.secret(source).only_in_environment:
        return Finding(check, "warn", Wording("doctor.secret_in_shell", found=found))
    return Finding(check, "ok", found)


def _write_access(folder: Path) -> Finding:
    sessions = folder / ".orkeon" / "forge"
    nearest = next(place for place in (sessions, sessions.parent, folder) if place.exists())
    try:
        with tempfile.TemporaryFile(dir=nearest) as file:
            file.write(b"orkeon")
    except OSError as error:
        return Finding(
            "write-access", "fail", Wording("doctor.unwritable", folder=nearest, cause=system_cause(error))
        )
    return Finding("write-access", "ok", Wording("doctor.writable", folder=sessions))
