"""Turns a SmolLM model in safetensors into a quantised GGUF file, a tensor at a time."""

import json
import math
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  (teaches numpy bfloat16)
import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from ..calls import ServiceUnusable
from .source import OnProgress

Quantisation = gguf.GGMLQuantizationType

# By architecture and the tokenizer's steps. Both architectures have the same tensors.
PRE_TOKENIZERS: dict[str, dict[tuple[str, ...], str]] = {
    "llama": {("Digits", "ByteLevel"): "smollm", ("ByteLevel",): "gpt-2"},
    "smollm3": {("Split", "ByteLevel"): "llama-bpe"},
}
# SmolLM3's own template thinks aloud first and prints today's date, so a run could not be repeated.
WITHOUT_THINKING = (
    "{% for message in messages %}<|im_start|>{{ message.role }}\n"
    "{% if message.role == 'assistant' %}<think>\n\n</think>\n{% endif %}{{ message.content }}<|im_end|>\n"
    "{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant\n<think>\n\n</think>\n{% endif %}"
)
# Smaller models lose too much at four bits, and are quick at eight.
FOUR_BITS_FROM_PARAMETERS = 1e9
BLOCK = 32


@dataclass(frozen=True)
class Description:
    name: str
    config: dict[str, Any]
    tokenizer: dict[str, Any]
    pre_tokenizer: str
    chat_template: str
    adds_bos: bool


@dataclass(frozen=True)
class Tensor:
    file: Path
    name: str
    shape: tuple[int, ...]


def read_description(name: str, files: Mapping[str, Path]) -> Description:
    def refusal(cause: str) -> ServiceUnusable:
        return ServiceUnusable(f"{name} cannot be converted because {cause}; name a GGUF version of it.")

    def read(file: str) -> Any:
        try:
            return json.loads(files[file].read_bytes())
        except (KeyError, ValueError) as error:
            raise refusal(f"it has no readable {file}") from error

    config = read("config.json")
    architecture = config.get("model_type")
    if architecture not in PRE_TOKENIZERS:
        raise refusal(f"its architecture is {architecture}, not {' or '.join(PRE_TOKENIZERS)}")
    if _rope(config).get("rope_type", _rope(config).get("type", "default")) != "default":
        raise refusal("it uses scaled position embeddings")
    if config.get("quantization_config"):
        raise refusal("its weights are already quantised")

    tokenizer, settings = read("tokenizer.json"), read("tokenizer_config.json")
    splitter = tokenizer.get("pre_tokenizer") or {}
    steps = tuple(step.get("type") for step in splitter.get("pretokenizers", [splitter]))
    if steps not in PRE_TOKENIZERS[architecture]:
        raise refusal("its tokenizer is not of the SmolLM or GPT-2 kind")

    template_file = files.get("chat_template.jinja")
    template = template_file.read_text(encoding="utf-8") if template_file else settings.get("chat_template")
    if not isinstance(template, str):
        raise ServiceUnusable(f"{name} has no chat template; name an instruction-tuned model.")
    if architecture == "smollm3":
        template = WITHOUT_THINKING
    adds_bos = bool(settings.get("add_bos_token"))
    return Description(name, config, tokenizer, PRE_TOKENIZERS[architecture][steps], template, adds_bos)


def convert(model: Description, weights: Sequence[Path], target: Path, on_progress: OnProgress) -> None:
    try:
        with closing(gguf.GGUFWriter(target, model.config["model_type"])) as writer:
            _add_shape(writer, model.config)
            _add_tokenizer(writer, model)
            _write_tensors(writer, model, [each for file in weights for each in _tensors(file)], on_progress)
    except (SafetensorError, KeyError, ValueError) as error:
        raise ServiceUnusable(
            f"{model.name} could not be converted ({error}); delete {weights[0].parents[2]} to download it "
            "again, or name a GGUF version of it."
        ) from error


def _rope(config: dict[str, Any]) -> dict[str, Any]:
    return config.get("rope_parameters") or config.get("rope_scaling") or {}


def _head_size(config: dict[str, Any]) -> int:
    return int(config.get("head_dim") or config["hidden_size"] // config["num_attention_heads"])


def _add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config.get("num_key_value_heads") or config["num_attention_heads"])
    writer.add_key_length(_head_size(config))
    writer.add_value_length(_head_size(config))
    writer.add_rope_dimension_count(_head_size(config))
    writer.add_rope_freq_base(_rope(config).get("rope_theta", config.get("rope_theta", 10_000)))
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def _add_tokenizer(writer: gguf.GGUFWriter, model: Description) -> None:
    kinds = gguf.TokenType
    tokens = {number: (text, kinds.NORMAL) for text, number in model.tokenizer["model"]["vocab"].items()}
    for added in model.tokenizer["added_tokens"]:
        tokens[added["id"]] = (added["content"], kinds.CONTROL if added["special"] else kinds.USER_DEFINED)
    listed = [tokens.get(n, (f"[PAD{n}]", kinds.UNUSED)) for n in range(model.config["vocab_size"])]
    merges = model.tokenizer["model"]["merges"]

    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(model.pre_tokenizer)
    writer.add_token_list([text for text, _ in listed])
    writer.add_token_types([kind for _, kind in listed])
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    writer.add_bos_token_id(model.config["bos_token_id"])
    writer.add_eos_token_id(int(np.ravel(model.config["eos_token_id"])[-1]))
    writer.add_add_bos_token(model.adds_bos)
    writer.add_chat_template(model.chat_template)


def _tensors(file: Path) -> list[Tensor]:
    with safe_open(file, "numpy") as opened:
        names = [name for name in opened.keys() if not name.endswith("inv_freq")]  # noqa: SIM118
        return [Tensor(file, name, tuple(opened.get_slice(name).get_shape())) for name in names]


def _write_tensors(
    writer: gguf.GGUFWriter, model: Description, tensors: list[Tensor], on_progress: OnProgress
) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, model.config["num_hidden_layers"])
    parameters = sum(math.prod(tensor.shape) for tensor in tensors)
    for tensor in tensors:
        name = names.get_name(tensor.name, try_suffixes=(".weight", ".bias"))
        if name is None:
            raise ValueError(f"unknown tensor {tensor.name}")
        kind = _quantisation(tensor, parameters)
        size = math.prod(gguf.quant_shape_to_byte_shape(tensor.shape, kind))
        writer.add_tensor_info(name, tensor.shape, np.dtype(np.float32), size, raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()

    done = 0
    for tensor in tensors:
        values = _values(tensor, _head_size(model.config))
        writer.write_tensor_data(gguf.quantize(values, _quantisation(tensor, parameters)))
        done += values.size
        on_progress(f"Converting {model.name}", done / parameters)


def _quantisation(tensor: Tensor, parameters: int) -> Quantisation:
    if len(tensor.shape) == 1 or tensor.shape[-1] % BLOCK:
        return Quantisation.F32
    # Scores are read from the output layer's probabilities, so it keeps eight bits.
    if parameters < FOUR_BITS_FROM_PARAMETERS or ".layers." not in tensor.name:
        return Quantisation.Q8_0
    return Quantisation.Q4_0


def _values(tensor: Tensor, head_size: int) -> NDArray[np.float32]:
    # Opened anew for each tensor, so that the pages already read stop counting as this process's memory.
    with safe_open(tensor.file, "numpy") as opened:
        values: NDArray[np.float32] = opened.get_tensor(tensor.name).astype(np.float32)
    if ".q_proj." in tensor.name or ".k_proj." in tensor.name:
        # llama.cpp rotates neighbouring rows of a head; these weights pair its two halves.
        return values.reshape(-1, 2, head_size // 2, *tensor.shape[1:]).swapaxes(1, 2).reshape(tensor.shape)
    return values
