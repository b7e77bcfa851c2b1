"""Finding an embedded model's files: in a folder, in the Hugging Face cache, or by download."""

import io
import json
import os
import re
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from orkeon.runtime.events import Emit
from orkeon.runtime.models.base import ModelError

# Repositories also hold other formats and training logs, often larger than the model.
_NEEDED = (
    "config.json", "generation_config.json", "tokenizer.json", "tokenizer_config.json",
    "special_tokens_map.json", "chat_template.*", "model*.safetensors", "model.safetensors.index.json",
)  # fmt: skip


def on_disk(name: str) -> Path | None:
    """The model's folder if all of it is here. Makes no network call."""
    if Path(name).is_absolute():
        return _complete_folder(Path(name))
    if not re.fullmatch(r"[\w.-]+/[\w.-]+", name):
        raise ModelError(f"`{name}` is neither a folder nor a hub name such as OWNER/MODEL; correct --model")
    with suppress(ValueError):  # a name that the hub forbids, which the download will report
        config = _hub().try_to_load_from_cache(name, "config.json")
        if isinstance(config, str) and not _missing(Path(config).parent):
            return Path(config).parent
    return None


def download(name: str, emit: Emit) -> Path:
    hub = _hub()
    try:
        repository = hub.model_info(name, timeout=30)
        files = [file.rfilename for file in repository.siblings if _is_needed(file.rfilename)]
        if not any(file.endswith(".safetensors") for file in files):
            raise ModelError(f"{name} has no safetensors weights; choose another model with --model")
        # The weights come last, so that their presence means a finished download.
        for file in sorted(files, key=lambda file: file.endswith(".safetensors")):
            path = hub.hf_hub_download(name, file, tqdm_class=_progress(f"downloading {name}: {file}", emit))
    except ModelError:
        raise
    except Exception as error:  # the hub's client raises the errors of whichever HTTP library it uses
        raise _download_failed(name, error) from None
    return _complete_folder(Path(path).parent)


def context_size(name: str) -> int:
    """Fetches only the model's small description when it is not here yet."""
    if folder := on_disk(name):
        file = folder / "config.json"
    else:
        try:
            file = Path(_hub().hf_hub_download(name, "config.json"))
        except Exception as error:
            raise _download_failed(name, error) from None
    try:
        config = json.loads(file.read_bytes())
        return int(config.get("text_config", config)["max_position_embeddings"])
    except (ValueError, KeyError, TypeError, AttributeError):
        raise ModelError(f"{file} gives no `max_position_embeddings`; choose a chat model") from None


def _hub() -> Any:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    import huggingface_hub

    return huggingface_hub


def _is_needed(file: str) -> bool:
    return "/" not in file and any(fnmatch(file, pattern) for pattern in _NEEDED)


def _missing(folder: Path) -> list[str]:
    weights = {"model.safetensors"}
    if (index := folder / "model.safetensors.index.json").is_file():
        try:
            weights = set(json.loads(index.read_bytes())["weight_map"].values())
        except (ValueError, KeyError, TypeError):
            raise ModelError(f"{index} is damaged; download the model again") from None
    wanted = ["config.json", "tokenizer.json", "tokenizer_config.json", *sorted(weights)]
    return [file for file in wanted if not (folder / file).is_file()]


def _complete_folder(folder: Path) -> Path:
    if not folder.is_dir():
        raise ModelError(f"the model folder {folder} does not exist; correct --model")
    if missing := _missing(folder):
        raise ModelError(f"the model folder {folder} lacks {', '.join(missing)}")
    return folder.resolve()


def _download_failed(name: str, error: Exception) -> ModelError:
    cause = str(error).strip().partition("\n")[0][:200].rstrip(".")
    return ModelError(
        f"cannot download {name} ({cause}); check the name and the network, or pass a folder as --model"
    )


def _progress(text: str, emit: Emit) -> type:
    from tqdm import tqdm

    class Progress(tqdm):  # type: ignore[misc]
        def __init__(self, **options: Any) -> None:
            sizes = {name: options[name] for name in ("total", "initial") if name in options}
            super().__init__(**sizes, file=io.StringIO(), mininterval=0.5)

        def display(self, *_: Any, **__: Any) -> None:
            if self.total and self.total >= 10**7:
                emit("progress", text=f"{text}, in MB", done=int(self.n) // 10**6, total=self.total // 10**6)

    return Progress
