import json

import numpy as np
import pytest
from safetensors.numpy import save_file

from core.models.builtin.deberta import WORDS, Deberta

CONFIG = {
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "position_buckets": 8,
    "max_position_embeddings": 32,
    "layer_norm_eps": 1e-7,
}
TOKENS = [number * 7 % 20 for number in range(24)]  # long enough for far tokens to share buckets


def write_tiny_model(folder):
    shapes = {WORDS: (20, 8), "deberta.encoder.rel_embeddings.weight": (16, 8)}
    parts = {"deberta.embeddings.LayerNorm": (8,), "deberta.encoder.LayerNorm": (8,)}
    parts |= {"pooler.dense": (8, 8), "classifier": (3, 8)}
    for layer in ("deberta.encoder.layer.0", "deberta.encoder.layer.1"):
        parts |= {f"{layer}.attention.self.{part}_proj": (8, 8) for part in ("query", "key", "value")}
        parts |= {f"{layer}.{part}.dense": (8, 8) for part in ("attention.output", "intermediate", "output")}
        parts |= {f"{layer}.{part}.LayerNorm": (8,) for part in ("attention.output", "output")}
    for name, shape in parts.items():
        shapes |= {f"{name}.weight": shape, f"{name}.bias": shape[:1]}
    chance = np.random.RandomState(0)
    weights = {name: chance.normal(0, 0.7, shape).astype(np.float16) for name, shape in shapes.items()}
    save_file(weights, folder / "model.safetensors")
    (folder / "config.json").write_text(json.dumps(CONFIG))


def test_it_gives_the_logits_that_transformers_gives_for_the_same_weights(tmp_path):
    write_tiny_model(tmp_path)
    assert Deberta(tmp_path).logits(TOKENS) == pytest.approx([3.8631, -5.4599, 0.8991], abs=2e-3)
