"""The built-in model: llama.cpp inside this process, speaking the same protocol as any other service."""

from .server import Endpoint, start
from .source import DEFAULT_MODEL, download_notice

__all__ = ["DEFAULT_MODEL", "Endpoint", "download_notice", "start"]
