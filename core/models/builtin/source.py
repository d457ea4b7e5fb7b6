"""From what a person names to a GGUF file on this machine."""

import hashlib
import shutil
from collections.abc import Callable
from pathlib import Path

from ...home import model_cache
from ..calls import ServiceUnusable

OnProgress = Callable[[str, float | None], None]

DEFAULT_MODEL = "HuggingFaceTB/SmolLM3-3B"
DOWNLOAD_AND_CONVERTED_SIZES = {
    DEFAULT_MODEL: ("6.2 GB", "1.9 GB"),
    "HuggingFaceTB/SmolLM2-1.7B-Instruct": ("3.4 GB", "1.0 GB"),
    "HuggingFaceTB/SmolLM2-135M-Instruct": ("270 MB", "140 MB"),
}


def download_notice(source: str) -> str | None:
    """What the first start will download, or None when it downloads nothing. Uses no network."""
    if _names_a_file(source) or _cached(source).is_file():
        return None
    if source not in DOWNLOAD_AND_CONVERTED_SIZES:
        return f"The first run downloads {source} from Hugging Face, which can be several gigabytes."
    download, converted = DOWNLOAD_AND_CONVERTED_SIZES[source]
    return (
        f"The first run downloads {source} from Hugging Face ({download}) "
        f"and converts it, which takes another {converted} of disk."
    )


def model_file(source: str, on_progress: OnProgress) -> Path:
    try:
        path = Path(source).expanduser() if _names_a_file(source) else _fetched(source, on_progress)
        if not path.is_file():
            raise ServiceUnusable(f"There is no model file at {path}.")
        if not _is_gguf(path):
            raise ServiceUnusable(f"{path} is not a GGUF model file.")
    except OSError as error:
        raise ServiceUnusable(f"The model {source} could not be prepared: {error}.") from error
    return path.resolve()


def _names_a_file(source: str) -> bool:
    repository, _, file = source.partition(":")
    if file and repository.count("/") == 1:
        return False
    return source.count("/") != 1 or source.lower().endswith(".gguf") or source.startswith(("/", ".", "~"))


def _cached(source: str) -> Path:
    readable = "".join(letter if letter.isalnum() or letter in ".-" else "_" for letter in source[-80:])
    return model_cache() / f"{readable}-{hashlib.sha256(source.encode()).hexdigest()[:8]}.gguf"


def _is_gguf(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"GGUF"


def _fetched(source: str, on_progress: OnProgress) -> Path:
    target = _cached(source)
    if target.is_file():
        return target

    from filelock import FileLock

    from .hub import fetch

    on_progress(f"Looking up {source}", None)
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.with_suffix(".lock")):
        if target.is_file():  # another process made it while this one waited
            return target
        # Only a finished file gets the target's name, so an interruption leaves no broken model in use.
        workspace = target.with_suffix(".partial")
        workspace.mkdir(exist_ok=True)
        try:
            finished = fetch(source, workspace, on_progress)
            if not _is_gguf(finished):
                raise ServiceUnusable(f"The file downloaded for {source} is not a GGUF model file.")
            finished.replace(target)
        finally:
            shutil.rmtree(workspace, ignore_errors=True)
    return target
