import json

import gguf
import numpy as np
from jinja2 import Template
from safetensors.numpy import save_file

from core.models.builtin.convert import convert, read_description

CONFIG = {
    "model_type": "smollm3",
    "vocab_size": 3,
    "max_position_embeddings": 64,
    "hidden_size": 4,
    "intermediate_size": 8,
    "num_hidden_layers": 1,
    "num_attention_heads": 1,
    "rms_norm_eps": 1e-6,
    "bos_token_id": 0,
    "eos_token_id": 0,
}
TOKENIZER = {
    "pre_tokenizer": {"type": "Sequence", "pretokenizers": [{"type": "Split"}, {"type": "ByteLevel"}]},
    "model": {"vocab": {"a": 1, "aa": 2}, "merges": [["a", "a"]]},
    "added_tokens": [{"id": 0, "content": "<|im_end|>", "special": True}],
}


def test_smollm3_keeps_its_architecture_and_answers_without_thinking(tmp_path):
    contents = {
        "config.json": CONFIG,
        "tokenizer.json": TOKENIZER,
        "tokenizer_config.json": {"chat_template": "Reasoning Mode: /think"},
    }
    for name, content in contents.items():
        (tmp_path / name).write_text(json.dumps(content))
    weights, target = tmp_path / "model.safetensors", tmp_path / "model.gguf"
    rows = np.repeat(np.arange(4, dtype=np.float32)[:, None], 4, axis=1)
    save_file({"model.layers.0.self_attn.q_proj.weight": rows}, weights)
    description = read_description("tiny", {name: tmp_path / name for name in contents})
    convert(description, [weights], target, lambda *_: None)

    converted = gguf.GGUFReader(target)
    said = {name: field.contents() for name, field in converted.fields.items()}
    assert (said["general.architecture"], said["tokenizer.ggml.pre"]) == ("smollm3", "llama-bpe")
    assert converted.tensors[0].data[:, 0].tolist() == [0, 2, 1, 3]
    chat = Template(said["tokenizer.chat_template"]).render(
        messages=[{"role": "user", "content": "Hi"}], add_generation_prompt=True
    )
    assert chat == "<|im_start|>user\nHi<|im_end|>\n<|im_start|>assistant\n<think>\n\n</think>\n"
