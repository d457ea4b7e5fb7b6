"""Think through a hard decision with a language model. See docs/python.md."""

# This becomes the installed package's __init__.py. It loads the API on first use, so that the command,
# which lives in the same package, starts at once.

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .core.api import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        return getattr(import_module(".core.api", __name__), name)

    def __dir__() -> list[str]:
        return import_module(".core.api", __name__).__all__
