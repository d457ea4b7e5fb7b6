"""Downloads from Hugging Face."""

import io
import re
from pathlib import Path
from typing import Any

import httpx2
from huggingface_hub import HfApi, errors, hf_hub_download
from tqdm import tqdm

from ..calls import ServiceUnusable
from .convert import convert, read_description
from .source import OnProgress

DESCRIPTION_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "chat_template.jinja")
PREFERRED_QUANTISATIONS = ("q4_0", "q4_k_m", "q8_0")
LOOKUP_SECONDS = 30


def fetch(source: str, workspace: Path, on_progress: OnProgress) -> Path:
    """Leaves a GGUF file for `repository` or `repository:file` in the workspace."""
    repository, _, wanted = source.partition(":")
    try:
        return _fetch(repository, wanted, workspace, on_progress)
    except errors.GatedRepoError as error:
        raise ServiceUnusable(
            f"{repository} is gated: accept its terms on Hugging Face and set HF_TOKEN."
        ) from error
    except (errors.RepositoryNotFoundError, errors.HFValidationError) as error:
        raise ServiceUnusable(f"Hugging Face has no public model named {repository}.") from error
    except (httpx2.HTTPError, errors.LocalEntryNotFoundError, errors.OfflineModeIsEnabled) as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise ServiceUnusable(
            f"{repository} could not be downloaded ({cause}); check the name and the connection, "
            "then start again."
        ) from error


def _fetch(repository: str, wanted: str, workspace: Path, on_progress: OnProgress) -> Path:
    listing = HfApi().model_info(repository, timeout=LOOKUP_SECONDS)
    files = [sibling.rfilename for sibling in listing.siblings or ()]

    def download(file: str, folder: Path | None = None) -> Path:
        bar = progress_bar(f"Downloading {file}", on_progress)
        return Path(hf_hub_download(repository, file, revision=listing.sha, local_dir=folder, tqdm_class=bar))

    if gguf := choose_gguf(repository, files, wanted):
        return download(gguf, workspace)

    weights = [file for file in files if re.fullmatch(r"model(-\d+-of-\d+)?\.safetensors", file)]
    if not weights:
        raise ServiceUnusable(f"{repository} has neither a single-file GGUF model nor safetensors weights.")
    # Read first, so that a model that cannot be converted is refused before its weights are downloaded.
    description = read_description(
        repository, {file: download(file) for file in DESCRIPTION_FILES if file in files}
    )
    converted = workspace / "model.gguf"
    convert(description, [download(file) for file in weights], converted, on_progress)
    return converted


def choose_gguf(repository: str, files: list[str], wanted: str) -> str | None:
    whole = sorted(
        file
        for file in files
        if file.lower().endswith(".gguf") and not re.search(r"mmproj|-\d{5}-of-\d{5}", file)
    )
    if wanted and wanted not in whole:
        choices = f"; it has {', '.join(whole)}" if whole else ""
        raise ServiceUnusable(f"{repository} has no single-file GGUF model named {wanted}{choices}.")
    preferred = [
        file for kind in PREFERRED_QUANTISATIONS for file in whole if file.lower().endswith(f"{kind}.gguf")
    ]
    return wanted or next(iter(preferred + whole), None)


def progress_bar(label: str, on_progress: OnProgress) -> Any:
    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, **options: Any) -> None:
            super().__init__(**{**options, "file": io.StringIO(), "disable": False, "mininterval": 0.25})

        def display(self, *_: Any, **__: Any) -> None:
            if self.total:
                on_progress(f"{label} ({self.total / 1e6:,.0f} MB)", min(self.n / self.total, 1.0))
            else:
                on_progress(label, None)

    return Bar
