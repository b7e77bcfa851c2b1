"""Finding an embedded model's files: in a folder, in the Hugging Face cache, or by download."""

import io
import json
import os
import re
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from orkeon.grammar.texts import Wording
from orkeon.runtime.events import Emit
from orkeon.runtime.models.base import ModelError

# Repositories also hold other formats and training logs, often larger than the model.
_NEEDED = (
    "config.json", "generation_config.json", "tokenizer.json", "tokenizer_config.json",
    "special_tokens_map.json", "chat_template.*", "model*.safetensors", "model.safetensors.index.json",
)  # fmt: skip
# Among the files of a GGUF repository, the quickest on a CPU comes first.
_QUANTISATIONS = ("Q4_0", "Q4_K_M", "Q8_0")


def on_disk(name: str) -> Path | None:
    """The model's GGUF file, or its folder of safetensors, if all of it is here. Makes no network call."""
    if (path := Path(name)).is_absolute():
        return path if path.is_file() else _complete_folder(path)
    repository, wanted = _split(name)
    for folder in _snapshots(repository):
        if file := _chosen_gguf([file.name for file in folder.iterdir()], wanted):
            return folder / file
        if not wanted and not _missing(folder):
            return folder.resolve()
    return None


def download(name: str, emit: Emit) -> Path:
    hub = _hub()
    repository, wanted = _split(name)
    try:
        offered = [file.rfilename for file in hub.model_info(repository, timeout=30).siblings]
        gguf = _chosen_gguf(offered, wanted)
        files = [gguf] if gguf else [file for file in offered if _is_needed(file)]
        if not gguf and (wanted or not any(file.endswith(".safetensors") for file in files)):
            raise ModelError(
                Wording("models.no_weights", name=repository, kind=wanted or Wording("models.any_weights"))
            )
        # The weights come last, so that their presence means a finished download.
        for file in sorted(files, key=lambda file: file.endswith(".safetensors")):
            progress = _progress(Wording("models.downloading", name=repository, file=file), emit)
            path = Path(hub.hf_hub_download(repository, file, tqdm_class=progress))
    except ModelError:
        raise
    except Exception as error:  # the hub's client raises the errors of whichever HTTP library it uses
        raise _download_failed(name, error) from None
    return path if gguf else _complete_folder(path.parent)


def _split(name: str) -> tuple[str, str]:
    """`OWNER/MODEL:Q8_0` is a repository and the quantisation to take from it."""
    if not (parts := re.fullmatch(r"([\w.-]+/[\w.-]+)(?::([\w.-]+))?", name)):
        raise ModelError(Wording("models.bad_name", name=name))
    return parts[1], parts[2] or ""


def _snapshots(repository: str) -> list[Path]:
    cache = Path(_hub().constants.HF_HUB_CACHE, f"models--{repository.replace('/', '--')}")
    return sorted(cache.glob("snapshots/*/"), key=lambda folder: -folder.stat().st_mtime)


def _chosen_gguf(files: list[str], wanted: str) -> str | None:
    # A projector for images, or one piece of a split model, is not a model.
    whole = sorted(
        file for file in files if file.endswith(".gguf") and not re.search(r"/|mmproj|-of-\d", file)
    )
    for quantisation in [wanted] if wanted else [*_QUANTISATIONS, ""]:
        for file in whole:
            if file.lower().endswith(f"{quantisation.lower().removesuffix('.gguf')}.gguf"):
                return file
    return None


def _hub() -> Any:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    import huggingface_hub.constants

    return huggingface_hub


def _is_needed(file: str) -> bool:
    return "/" not in file and any(fnmatch(file, pattern) for pattern in _NEEDED)


def _missing(folder: Path) -> list[str]:
    weights = {"model.safetensors"}
    if (index := folder / "model.safetensors.index.json").is_file():
        try:
            weights = set(json.loads(index.read_bytes())["weight_map"].values())
        except (ValueError, KeyError, TypeError):
            raise ModelError(Wording("models.index_damaged", file=index)) from None
    wanted = ["config.json", "tokenizer.json", "tokenizer_config.json", *sorted(weights)]
    return [file for file in wanted if not (folder / file).is_file()]


def _complete_folder(folder: Path) -> Path:
    if not folder.is_dir():
        raise ModelError(Wording("models.no_folder", folder=folder))
    if missing := _missing(folder):
        raise ModelError(Wording("models.incomplete", folder=folder, files=", ".join(missing)))
    return folder.resolve()


def _download_failed(name: str, error: Exception) -> ModelError:
    cause = str(error).strip().partition("\n")[0][:200].rstrip(".")
    return ModelError(Wording("models.download_failed", name=name, cause=cause))


def _progress(text: str, emit: Emit) -> type:
    from tqdm import tqdm

    class Progress(tqdm):  # type: ignore[misc]
        def __init__(self, **options: Any) -> None:
            sizes = {name: options[name] for name in ("total", "initial") if name in options}
            super().__init__(**sizes, file=io.StringIO(), mininterval=0.5)

        def display(self, *_: Any, **__: Any) -> None:
            if self.total and self.total >= 10**7:
                emit(
                    "progress",
                    text=Wording("models.in_megabytes", text=text),
                    done=int(self.n) // 10**6,
                    total=self.total // 10**6,
                )

    return Progress
