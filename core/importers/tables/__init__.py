"""A decision matrix, as people keep it in a spreadsheet, becomes a brief that needs no model."""

from .choices import Ambiguous, Choices
from .grid import MAX_BYTES, SUFFIXES
from .reading import Reading, read_matrix, sheet_names

__all__ = ["MAX_BYTES", "SUFFIXES", "Ambiguous", "Choices", "Reading", "read_matrix", "sheet_names"]
