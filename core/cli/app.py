"""Opens the app, with the same settings from any folder."""

import os
import subprocess
import sys
import tomllib
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).resolve().parents[2]


def open_app(arguments: Namespace) -> int:
    settings = tomllib.loads((PACKAGE / ".streamlit" / "config.toml").read_text(encoding="utf-8"))
    server = settings.setdefault("server", {})
    if arguments.port is not None:
        server["port"] = arguments.port
    if arguments.no_browser:
        server["headless"] = True
    # -P keeps the working folder off the import path, where a stray core/ would shadow ours.
    command = [sys.executable, "-P", "-m", "streamlit", "run", str(PACKAGE / "app.py"), *_flags(settings)]
    if os.name == "posix":
        os.execv(sys.executable, command)
    return subprocess.call(command)


def _flags(settings: dict[str, Any], prefix: str = "--") -> Iterator[str]:
    for key, value in settings.items():
        if isinstance(value, dict):
            yield from _flags(value, f"{prefix}{key}.")
        else:
            yield from (f"{prefix}{key}={item}" for item in (value if isinstance(value, list) else [value]))
