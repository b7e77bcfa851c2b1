"""What each input of a batch came to, kept on disk beside the outputs."""

import json
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from hashlib import file_digest, sha256
from pathlib import Path
from typing import Any

from orkeon.driver.links import is_link, unlinked
from orkeon.driver.transaction import commit
from orkeon.grammar.errors import Exit, OrkeonError
from orkeon.grammar.ir import QueryStep
from orkeon.grammar.paths import OUTPUT, is_virtual, root_of
from orkeon.grammar.texts import translated
from orkeon.runtime.engine.preflight import output_roots
from orkeon.runtime.sandbox.locations import files_at
from orkeon.runtime.sandbox.mounts import Mount, Mounts
from orkeon.runtime.service.batch.batch_inputs import Item
from orkeon.runtime.service.batch.work import Done
from orkeon.runtime.service.keeping import delivery
from orkeon.runtime.service.request import RunRequest
from orkeon.runtime.service.state import STATE, STATUS, read_state, state_bytes

Entry = dict[str, Any]


class Ledger:
    def __init__(self, request: RunRequest, inputs: Mounts, model: str) -> None:
        self._outputs = {m.root: m.folder for m in request.mounts if m.root in output_roots(request.crew)}
        self.folder = self._outputs[OUTPUT]
        self._inputs, self._language = inputs, request.language
        self._shared_roots = set(inputs.roots) - set(self._outputs)
        # A query may depend on the date.
        today = request.today if any(isinstance(step, QueryStep) for step in request.crew.steps) else None
        self._team = repr((request.crew, request.brief, request.initial_context, model, today))
        self._digest: Callable[[str], str] = lru_cache(maxsize=256)(self._digest_of)

    def fingerprint(self, variables: Mapping[str, str], files: Mapping[str, bytes]) -> str:
        contents = {path: sha256(data).hexdigest() for path, data in files.items()}
        return sha256(json.dumps([self._team, variables, contents], sort_keys=True).encode()).hexdigest()

    def entry(self, item: Item) -> Entry:
        return read_state(self._file(item)) or {}

    def is_current(self, item: Item, fingerprint: str) -> bool:
        """Whether it conformed with this crew and this content, and its files are still there."""
        entry = self.entry(item)
        return (
            entry.get("status") == STATUS[Exit.OK]
            and entry["fingerprint"] == fingerprint
            and all(self._digest(path) == digest for path, digest in entry["shared"].items())
            and not any(is_link(folder / item.name) for folder in self._outputs.values())
            and all(map(self._mounts(item).exists, entry["files"]))
        )

    def record(self, item: Item, fingerprint: str, done: Done, shared: Iterable[str]) -> None:
        """`shared` names what the run read, or could have, beside its own input."""
        results = {self._mounts(item).write_bytes(path, data): data for path, data in done.files.items()}
        entry = {
            "status": STATUS[done.status],
            "problem": translated(done.problem, self._language),
            "unverified": done.unverified,
            # A page may have changed, so what read one is always run again.
            "fingerprint": fingerprint if all(map(is_virtual, done.read)) else "",
            "shared": {path: self._digest(path) for path in shared if root_of(path) in self._shared_roots},
            "files": list(done.files),
            "criteria": done.criteria,
            "value": done.value,
        }
        files = delivery(results, good=done.status is Exit.OK)
        commit(self.folder, files | {str(self._file(item)): state_bytes(entry)})

    def _file(self, item: Item) -> Path:
        return self.folder / STATE / "each" / f"{item.name}.json"

    def _mounts(self, item: Item) -> Mounts:
        return Mounts(
            Mount(unlinked(folder, item.name), root, True) for root, folder in self._outputs.items()
        )

    def _digest_of(self, path: str) -> str:
        digest = sha256()
        try:
            for file in files_at(path, self._inputs):
                with self._inputs.readable(file).open("rb") as stream:
                    digest.update(file.encode(errors="replace") + file_digest(stream, sha256).digest())
        except OrkeonError as error:
            digest.update(error.message.encode(errors="replace"))
        return digest.hexdigest()
