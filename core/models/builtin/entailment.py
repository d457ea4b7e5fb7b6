"""A second small model that comes with the default one. It says whether a text bears a claim out."""

import threading
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from ...home import model_cache
from ..calls import ServiceUnusable
from .source import DEFAULT_MODEL, OnProgress

if TYPE_CHECKING:
    from tokenizers import CompiledTokenizer

    from .deberta import Deberta

REPOSITORY = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"
REVISION = "b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7"
FILES = ("config.json", "tokenizer.json", "model.safetensors")

_lock = threading.Lock()
_folder: Path | None = None


def accompany(source: str, on_progress: OnProgress) -> None:
    """Any other built-in model judges alone: the blend was measured only with the default one."""
    global _folder
    _folder = _downloaded(on_progress) if source == DEFAULT_MODEL else None


def support(text: str, claim: str) -> float | None:
    """The log-odds that the claim follows from the text rather than contradicts it. Blocks."""
    if (folder := _folder) is None:
        return None
    with _lock:
        tokenizer, network = _loaded(folder)
        # The tokenizer cuts the pair to 512 tokens, from the end of the longer text.
        tokens = tokenizer.encode((text, claim), encode_special_tokens=True).ids
        follows, _, contradicts = network.logits(tokens)
    return float(follows - contradicts)


def _downloaded(on_progress: OnProgress) -> Path:
    folder = model_cache() / Path(REPOSITORY).name
    for file in (file for file in FILES if not (folder / file).is_file()):
        from httpx2 import HTTPError
        from huggingface_hub import hf_hub_download

        from .hub import progress_bar

        bar = progress_bar(f"Downloading the judge's {file}", on_progress)
        try:
            hf_hub_download(REPOSITORY, file, revision=REVISION, local_dir=folder, tqdm_class=bar)
        except (HTTPError, OSError) as error:
            raise ServiceUnusable(
                f"{REPOSITORY}, which helps the built-in model judge, could not be downloaded "
                f"({type(error).__name__}); check the connection and the disk, then start again."
            ) from error
    return folder


@cache
def _loaded(folder: Path) -> tuple["CompiledTokenizer", "Deberta"]:
    from safetensors import SafetensorError
    from tokenizers import Tokenizer

    from .deberta import Deberta

    try:
        return Tokenizer.from_file(folder / "tokenizer.json").compile(), Deberta(folder)
    except (OSError, ValueError, SafetensorError) as error:
        raise ServiceUnusable(
            f"{folder} could not be loaded ({error}); delete it and start again."
        ) from error
