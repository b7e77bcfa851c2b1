"""One input's run, wherever it takes place. It writes nothing that lasts, so doing it twice does no harm."""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from attrs import evolve, field

from orkeon.grammar.errors import Exit, OrkeonError
from orkeon.grammar.frozen import frozen
from orkeon.grammar.paths import root_of
from orkeon.grammar.texts import Wording, joined
from orkeon.runtime.engine.log import RunLog
from orkeon.runtime.engine.preflight import output_roots
from orkeon.runtime.sandbox.mounts import Mount
from orkeon.runtime.service.cluster import worker_model
from orkeon.runtime.service.execution import Connect, carry_out
from orkeon.runtime.service.request import RunRequest, capped
from orkeon.runtime.settings import Settings
from orkeon.runtime.settings_layers import load_settings


@frozen
class Done:
    status: Exit
    problem: str = ""
    # Criterion id to met, unmet or unverified.
    criteria: Mapping[str, str] = field(factory=dict)
    files: Mapping[str, bytes] = field(factory=dict)
    # The result, when it is a JSON object or list.
    value: Any = None
    read: tuple[str, ...] = ()
    tokens: int = 0
    unverified: bool = False


def work_on(request: RunRequest, files: Mapping[str, bytes], settings: Settings, model: Connect) -> Done:
    """`files` are all that their root holds."""
    with TemporaryDirectory(prefix="orkeon-") as folder:
        for path, data in files.items():
            file = Path(folder, path.lstrip("/"))
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(data)
        own = {mount.root: True for mount in request.mounts if mount.root in output_roots(request.crew)}
        own |= {root_of(path): False for path in files}
        mounts = [Mount(Path(folder, root.lstrip("/")), root, writable) for root, writable in own.items()]
        kept = [mount for mount in request.mounts if mount.root not in own]
        # The other inputs' results may lie within a folder that this run reads.
        results = [mount.folder for mount in request.mounts if own.get(mount.root)]
        request = evolve(request, mounts=(*kept, *mounts), hidden=(*request.hidden, *results))
        try:
            outcome = carry_out(request, settings, lambda: capped(model(), request, settings))
        except OrkeonError as error:
            return Done(Exit.FAILED, error.message)
    log = outcome.run.log
    written = {path: data for path, data in outcome.run.deliverables.items() if root_of(path) in own}
    return Done(
        outcome.status,
        joined(outcome.problems),
        {row.id: row.result for row in outcome.verdict.criteria} if outcome.verdict else {},
        written or ({"/output/output.md": log.output.encode(errors="replace")} if log.success else {}),
        _json_result(log) if log.success else None,
        log.read,
        log.metrics["tokens"],
        outcome.unverified,
    )


def work_on_cluster(request: RunRequest, files: Mapping[str, bytes]) -> Done:
    try:
        return work_on(request, files, load_settings(), worker_model)
    except OrkeonError as error:
        return Done(Exit.FAILED, Wording("batch.on_worker", cause=error.message))


def _json_result(log: RunLog) -> Any:
    for text in (*reversed(list(log.deliverables.values())), log.output):
        with suppress(ValueError, RecursionError):
            if isinstance(value := json.loads(text), dict | list):
                return value
    return None
