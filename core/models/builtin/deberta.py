"""A DeBERTa-v3 classifier's forward pass (He et al., 2021), in NumPy so that nobody has to install torch."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

Floats = NDArray[np.float32]
WORDS = "deberta.embeddings.word_embeddings.weight"


class Deberta:
    def __init__(self, folder: Path) -> None:
        self._config = json.loads((folder / "config.json").read_bytes())
        self._path = folder / "model.safetensors"
        with safe_open(self._path, "numpy") as file:
            names = file.keys()
        self._weights = {name: self._tensor(name) for name in names if name != WORDS}
        distances = self._weights["deberta.encoder.rel_embeddings.weight"]
        distances = self._norm(distances, "deberta.encoder.LayerNorm")
        layers = (f"deberta.encoder.layer.{number}" for number in range(self._config["num_hidden_layers"]))
        self._layers = {
            layer: (self._heads(distances, layer, "query"), self._heads(distances, layer, "key"))
            for layer in layers
        }

    def logits(self, tokens: Sequence[int]) -> Floats:
        state = self._norm(self._words(tokens), "deberta.embeddings.LayerNorm")
        buckets = self._distance_buckets(len(tokens))
        for layer in self._layers:
            state = self._added(state, self._attend(state, layer, buckets), f"{layer}.attention.output")
            state = self._added(
                state, _gelu(self._dense(state, f"{layer}.intermediate.dense")), f"{layer}.output"
            )
        return self._dense(_gelu(self._dense(state[0], "pooler.dense")), "classifier")

    def _tensor(self, name: str) -> Floats:
        # Opened for each one, or the whole mapped file would sit in memory beside its copy.
        with safe_open(self._path, "numpy") as file:
            tensor: Floats = file.get_tensor(name).astype(np.float32)
        return tensor

    def _words(self, tokens: Sequence[int]) -> Floats:
        """The vocabulary is a third of the model and little of it is read, so it stays on disk."""
        with safe_open(self._path, "numpy") as file:
            rows = file.get_slice(WORDS)
            return np.concatenate([rows[token : token + 1] for token in tokens], dtype=np.float32)

    def _attend(self, state: Floats, layer: str, buckets: NDArray[np.intp]) -> Floats:
        query, key, value = (self._heads(state, layer, part) for part in ("query", "key", "value"))
        used = slice(buckets.min(), buckets.max() + 1)
        distance_query, distance_key = (table[:, used] for table in self._layers[layer])
        rows, columns = np.indices(buckets.shape)
        scores = query @ key.mT
        scores += (query @ distance_key.mT)[:, rows, buckets - used.start]
        scores += (key @ distance_query.mT)[:, columns, buckets - used.start]
        scores /= (3 * query.shape[-1]) ** 0.5
        shares = np.exp(scores - scores.max(-1, keepdims=True))
        mixed: Floats = (shares / shares.sum(-1, keepdims=True)) @ value
        return mixed.swapaxes(0, 1).reshape(state.shape)

    def _distance_buckets(self, length: int) -> NDArray[np.intp]:
        """Near tokens have a bucket each; far ones share buckets that widen logarithmically."""
        span, longest = self._config["position_buckets"], self._config["max_position_embeddings"]
        near = span // 2
        distance = np.subtract.outer(np.arange(length), np.arange(length))
        growth = np.log(np.maximum(abs(distance), near) / near) / np.log((longest - 1) / near)
        far = np.sign(distance) * (near + np.ceil(growth * (near - 1)))
        buckets: NDArray[np.intp] = np.where(abs(distance) <= near, distance, far).astype(np.intp) + span
        return buckets.clip(0, 2 * span - 1)

    def _heads(self, state: Floats, layer: str, part: str) -> Floats:
        projected = self._dense(state, f"{layer}.attention.self.{part}_proj")
        return projected.reshape(len(state), self._config["num_attention_heads"], -1).swapaxes(0, 1)

    def _added(self, state: Floats, change: Floats, name: str) -> Floats:
        return self._norm(state + self._dense(change, f"{name}.dense"), f"{name}.LayerNorm")

    def _dense(self, state: Floats, name: str) -> Floats:
        result: Floats = state @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]
        return result

    def _norm(self, state: Floats, name: str) -> Floats:
        spread = np.sqrt(state.var(-1, keepdims=True) + self._config["layer_norm_eps"])
        standard = (state - state.mean(-1, keepdims=True)) / spread
        result: Floats = standard * self._weights[f"{name}.weight"] + self._weights[f"{name}.bias"]
        return result


def _gelu(x: Floats) -> Floats:
    """The usual tanh approximation: NumPy has no erf."""
    result: Floats = 0.5 * x * (1 + np.tanh(0.7978846 * (x + 0.044715 * x * x * x)))
    return result
