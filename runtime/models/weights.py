"""The GGUF file of an embedded model: found, downloaded, or converted once into the user's cache."""

import hashlib
import os
from pathlib import Path

from orkeon.grammar.errors import system_cause
from orkeon.grammar.texts import Wording
from orkeon.runtime.events import Emit
from orkeon.runtime.models import hub
from orkeon.runtime.models.base import ModelError

CACHE_VARIABLE = "ORKEON_CACHE_DIR"
# Raised whenever the conversion or a chat template changes, so that older files are not used.
_CONVERSION = 1


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get(CACHE_VARIABLE) or user_cache_path("orkeon", appauthor=False))


def prepared(name: str, emit: Emit) -> Path:
    target = _converted_path(name)
    # A converted model outlives its download, which the user may delete to free the disk.
    if target.is_file():
        return target
    source = hub.on_disk(name) or hub.download(name, emit)
    if source.is_file():
        return source
    try:
        _convert_once(name, source, target, emit)
    except OSError as error:
        raise ModelError(
            Wording(
                "models.cannot_prepare",
                name=name,
                folder=target.parent,
                cause=system_cause(error),
                variable=CACHE_VARIABLE,
            )
        ) from None
    except (ValueError, KeyError, TypeError) as error:
        raise ModelError(Wording("models.damaged", folder=source, cause=error)) from None
    return target


def _converted_path(name: str) -> Path:
    identity: list[object] = [name, _CONVERSION]
    if Path(name).is_absolute():  # the user may put other weights in the same folder
        identity += [file.stat().st_mtime_ns for file in sorted(Path(name).glob("*.safetensors"))]
    digest = hashlib.sha256(repr(identity).encode()).hexdigest()[:12]
    return cache_folder() / "models" / f"{Path(name).name.partition(':')[0]}-{digest}.gguf"


def _convert_once(name: str, folder: Path, target: Path, emit: Emit) -> None:
    from filelock import FileLock

    from orkeon.runtime.models.conversion import convert

    text = Wording("models.preparing", name=name)
    emit("progress", text=text)
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_suffix(".partial")
    with FileLock(target.with_name(".lock")):
        if target.is_file():
            return
        try:
            convert(folder, partial, lambda share: emit("progress", text=text, done=share, total=100))
            with partial.open("rb+") as file:
                os.fsync(file.fileno())
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
