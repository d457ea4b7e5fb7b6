"""A file's bytes, within a limit, and their text, with failures in words."""

from pathlib import Path

from ..tree.errors import InputError

MEGABYTE = 1_000_000


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    require_size(str(path), data, limit)
    return data


def write_bytes(path: Path, data: bytes) -> None:
    try:
        path.write_bytes(data)
    except OSError as error:
        raise InputError(f"{path} could not be written: {error.strerror}.") from error


def require_size(name: str, data: bytes, limit: int) -> None:
    if len(data) > limit:
        raise InputError(f"{name} is larger than the limit of {limit // MEGABYTE} MB.")


def decode(name: str, data: bytes) -> str:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{name}, line {line}: this is not UTF-8 text. Save the file as UTF-8.") from None
    if "\0" in text:
        raise InputError(f"{name} is not UTF-8 text. Save the file as UTF-8.")
    return text
