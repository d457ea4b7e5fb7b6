"""Opens the app. Streamlit finds its settings beside app.py, whatever the working folder."""

import os
import subprocess
import sys
from argparse import Namespace
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[2]


def open_app(arguments: Namespace) -> int:
    # -P keeps the working folder off the import path, where a stray core/ would shadow ours.
    command = [sys.executable, "-P", "-m", "streamlit", "run", str(PACKAGE / "app.py")]
    if arguments.port is not None:
        command.append(f"--server.port={arguments.port}")
    if arguments.no_browser:
        command.append("--server.headless=true")
    if os.name == "posix":
        os.execv(sys.executable, command)
    return subprocess.call(command)
