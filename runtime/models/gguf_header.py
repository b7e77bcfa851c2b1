"""What a GGUF file says about its model. The `gguf` package's reader takes ten seconds over a vocabulary."""

import math
import mmap
import struct
from pathlib import Path
from typing import Any

from orkeon.grammar.frozen import frozen
from orkeon.grammar.texts import Wording
from orkeon.runtime.models.base import ModelError

_STRING, _ARRAY = 8, 9
_NUMBERS = dict(zip((0, 1, 2, 3, 4, 5, 6, 7, 10, 11, 12), "BbHhIif?Qqd", strict=True))
_CONTROL_TOKEN = 3


@frozen
class Header:
    context_tokens: int
    weights: int
    # Such as `<|im_end|>`, which llama.cpp obeys wherever it stands in a prompt.
    control_tokens: tuple[str, ...]


def read_header(path: Path) -> Header:
    try:
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            return _header(data)
    except (OSError, ValueError, KeyError, OverflowError, struct.error):
        raise ModelError(Wording("models.not_gguf", file=path)) from None


def _header(data: mmap.mmap) -> Header:
    if data.read(4) != b"GGUF":
        raise ValueError
    _version, tensors, keys = struct.unpack("<IQQ", data.read(20))
    fields = {_value(data, _STRING): _value(data, _number(data, "I")) for _ in range(keys)}
    weights = 0
    for _ in range(tensors):
        _value(data, _STRING)
        weights += math.prod(_number(data, "Q") for _ in range(_number(data, "I")))
        data.read(12)  # its format and its offset
    tokens = zip(fields["tokenizer.ggml.tokens"], fields["tokenizer.ggml.token_type"], strict=True)
    controls = tuple(text for text, kind in tokens if kind == _CONTROL_TOKEN)
    return Header(fields[f"{fields['general.architecture']}.context_length"], weights, controls)


def _number(data: mmap.mmap, code: str) -> Any:
    return struct.unpack(f"<{code}", data.read(struct.calcsize(code)))[0]


def _value(data: mmap.mmap, kind: int) -> Any:
    if kind == _STRING:
        return data.read(_number(data, "Q")).decode(errors="replace")
    if kind == _ARRAY:
        item = _number(data, "I")
        return [_value(data, item) for _ in range(_number(data, "Q"))]
    return _number(data, _NUMBERS[kind])
