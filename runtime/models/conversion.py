"""Turning a model's safetensors into the quantised GGUF file that llama.cpp reads."""

import json
from collections.abc import Callable, Iterator
from importlib import resources
from pathlib import Path
from typing import Any

import gguf
import numpy

from orkeon.grammar.texts import Wording
from orkeon.runtime.models.base import ModelError

# A family is known by its architecture and vocabulary size, and gives llama.cpp's name for its pre-tokenizer.
_PRE_TOKENIZERS = {("smollm3", 128_256): "smaug-bpe", ("llama", 49_152): "smollm"}
_STORED_AS = {"BF16": "<u2", "F16": "<f2", "F32": "<f4"}
# Smaller models lose too much at 4 bits, and are quick enough at 8.
_FOUR_BITS_FROM = 2 * 10**9
_ROWS_AT_ONCE = 64


def convert(folder: Path, target: Path, progress: Callable[[int], None]) -> None:
    """`progress` is told the percentage that is done."""
    config = json.loads((folder / "config.json").read_bytes())
    architecture = config["model_type"]
    pre_tokenizer = _PRE_TOKENIZERS.get((architecture, config["vocab_size"]))
    if not pre_tokenizer or config.get("rope_scaling"):
        raise ModelError(Wording("models.not_convertible", folder=folder))
    writer = gguf.GGUFWriter(target, architecture)
    _describe(writer, config)
    _add_vocabulary(writer, folder, config["vocab_size"], pre_tokenizer)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH[architecture.upper()], config["num_hidden_layers"])
    tensors = {names.get_name(name, try_suffixes=(".weight",)): data for name, data in _tensors(folder)}
    total = sum(data.size for data in tensors.values())
    formats = {name: _format(name, data.ndim, total) for name, data in tensors.items()}
    for name, data in tensors.items():
        shape = gguf.quant_shape_to_byte_shape(data.shape, formats[name])
        writer.add_tensor_info(name, shape, numpy.dtype("u1"), int(numpy.prod(shape)), formats[name])
    try:
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        done = 0
        for name, data in tensors.items():
            writer.write_tensor_data(_quantised(_in_rotary_order(name, data, config), formats[name]))
            done += data.size
            progress(100 * done // total)
    finally:
        writer.close()


def _describe(writer: Any, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)


def _add_vocabulary(writer: Any, folder: Path, size: int, pre_tokenizer: str) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    tokens = {index: (text, gguf.TokenType.NORMAL) for text, index in tokenizer["model"]["vocab"].items()}
    for added in tokenizer["added_tokens"]:
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        tokens[added["id"]] = added["content"], kind
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(pre_tokenizer)
    writer.add_token_list([tokens[index][0] for index in range(size)])
    writer.add_token_types([tokens[index][1] for index in range(size)])
    special = gguf.SpecialVocab(folder, load_merges=True)
    if (template := resources.files(__package__) / "prompts" / f"{writer.arch}.jinja").is_file():
        special.chat_template = template.read_text(encoding="utf-8")
    special.add_to_gguf(writer, quiet=True)


def _tensors(folder: Path) -> Iterator[tuple[str, Any]]:
    for file in sorted(folder.glob("model*.safetensors")):
        content = numpy.memmap(file, mode="r").view(numpy.ndarray)
        start = 8 + int.from_bytes(content[:8].tobytes(), "little")
        if start > len(content):
            raise ValueError(f"{file.name} is not a safetensors file")
        for name, entry in json.loads(content[8:start].tobytes()).items():
            if name != "__metadata__":
                first, last = entry["data_offsets"]
                data = content[start + first : start + last].view(_STORED_AS[entry["dtype"]])
                yield name, data.reshape(entry["shape"])


def _format(name: str, dimensions: int, weights: int) -> Any:
    """Q4_0 is the format that llama.cpp repacks for both AVX2 and Arm, which makes prompts quick to read."""
    if dimensions == 1:
        return gguf.GGMLQuantizationType.F32
    # Errors in the first and last layers go straight into the choice of a token.
    if weights < _FOUR_BITS_FROM or name in ("token_embd.weight", "output.weight"):
        return gguf.GGMLQuantizationType.Q8_0
    return gguf.GGMLQuantizationType.Q4_0


def _in_rotary_order(name: str, data: Any, config: dict[str, Any]) -> Any:
    """Hugging Face keeps the two halves of each head apart, and llama.cpp interleaves them."""
    if name.endswith("attn_q.weight"):
        heads = config["num_attention_heads"]
    elif name.endswith("attn_k.weight"):
        heads = config["num_key_value_heads"]
    else:
        return data
    return data.reshape(heads, 2, -1, data.shape[1]).swapaxes(1, 2).reshape(data.shape)


def _quantised(data: Any, kind: Any) -> Any:
    rows = numpy.atleast_2d(data)
    pieces = (_floats(rows[row : row + _ROWS_AT_ONCE]) for row in range(0, len(rows), _ROWS_AT_ONCE))
    return numpy.concatenate([gguf.quantize(piece, kind) for piece in pieces])


def _floats(data: Any) -> Any:
    if data.dtype == "<u2":  # numpy has no bfloat16, which is the upper half of a float32
        return (data.astype("<u4") << 16).view("<f4")
    return data.astype("<f4")
