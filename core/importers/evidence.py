"""A file of evidence, as the text that the proposer and the judge can be shown."""

import io
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from pathlib import PurePath

from ..tree.brief import MAX_EVIDENCE_LENGTH, Document
from ..tree.errors import InputError
from ..tree.fields import MAX_NAME_LENGTH
from .delimited import read_table
from .files import MEGABYTE, decode, require_size

MAX_BYTES = 10 * MEGABYTE
MAX_PAGES = 300

_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}


def read_evidence(name: str, data: bytes) -> Document:
    reader = READERS.get(PurePath(name).suffix.lower())
    if not reader:
        raise InputError(f"{name} is not a kind of file that can be read. Use {', '.join(READERS)}.")
    require_size(name, data, MAX_BYTES)
    text = "\n\n".join(_within_limit(name, reader(name, data)))
    if not text.strip():
        raise InputError(f"{name} is empty.")
    return Document.parse({"name": name[-MAX_NAME_LENGTH:], "text": unicodedata.normalize("NFC", text)})


def _within_limit(name: str, parts: Iterable[str]) -> Iterator[str]:
    length = -2
    for part in parts:
        length += len(part) + 2
        if length > MAX_EVIDENCE_LENGTH:
            raise InputError(f"{name} holds more text than the limit of {MAX_EVIDENCE_LENGTH:,} characters.")
        yield part


def _text(name: str, data: bytes) -> Iterator[str]:
    yield "\n".join(line.rstrip() for line in decode(name, data).splitlines())


def _table(name: str, data: bytes) -> Iterator[str]:
    """A row is retrieved alone, so each one carries the header's words."""
    require_size(name, data, MAX_EVIDENCE_LENGTH)
    table = read_table(name, data)
    for row in table.titles if table.rows else [*table.titles, table.header]:
        yield ", ".join(filter(None, row.cells))
    for row in table.rows:
        cells = zip(table.header.cells, row.cells, strict=True)
        yield "; ".join(f"{label}: {value}" if label else value for label, value in cells if value)


def _pdf(name: str, data: bytes) -> Iterator[str]:
    from pypdf import PdfReader
    from pypdf.errors import FileNotDecryptedError

    has_text = False
    try:
        pages = PdfReader(io.BytesIO(data)).pages
        if len(pages) > MAX_PAGES:
            raise InputError(f"{name} has {len(pages):,} pages; the limit is {MAX_PAGES}.")
        for page in pages:
            if text := page.extract_text().strip():
                has_text = True
                # A broken font map yields lone surrogates, which could not be saved.
                yield text.translate(_LIGATURES).encode(errors="replace").decode()
    except InputError:
        raise
    except FileNotDecryptedError:
        raise InputError(f"{name} is encrypted. Save a copy without its password.") from None
    except Exception:  # pypdf lets almost any error out of a damaged file
        raise InputError(f"{name} is damaged or is not a PDF. Export it again.") from None
    if not has_text:
        raise InputError(
            f"{name} has no text: it looks like a scan. Run text recognition (OCR) on it, or paste its words."
        )


READERS: dict[str, Callable[[str, bytes], Iterator[str]]] = {
    ".txt": _text,
    ".md": _text,
    ".markdown": _text,
    ".pdf": _pdf,
    ".csv": _table,
    ".tsv": _table,
}
