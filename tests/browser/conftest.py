"""The real app in a subprocess, a real browser, and a scripted model service."""

import os
import shutil
import socket
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from core.store.library import Library
from tests.support.scripted_server import ScriptedServer

APP = Path(__file__).parents[2] / "app.py"
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")

expect.set_options(timeout=20_000)


@dataclass(frozen=True)
class App:
    url: str
    home: Path
    library: Library

    def address(self, page, exploration=None):
        return f"{self.url}/{page}" + (f"?id={exploration.id}" if exploration else "")


@pytest.fixture(scope="session")
def browser():
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "Browser tests need Chromium or Chrome on PATH."
        )
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="session")
def service():
    with ScriptedServer() as server:
        yield server


@pytest.fixture
def model(service):
    """The app's model service, as new. Set its `script` or `delay`; read its `requests`."""
    service.script, service.delay = None, 0.0
    service.requests.clear()
    return service


@pytest.fixture(scope="session")
def app(browser, service, tmp_path_factory):
    home = tmp_path_factory.mktemp("app")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = {
        "BRANCHWISE_HOME": str(home),
        "OPENAI_BASE_URL": service.url,
        "OPENAI_API_KEY": "test-key",
        "BRANCHWISE_MODEL": "scripted",
    }
    command = [
        sys.executable,
        "-m",
        "streamlit",
        "run",
        APP,
        f"--server.port={port}",
        "--server.headless=true",
    ]
    with subprocess.Popen(command, cwd=home, env={**os.environ, **settings}) as process:
        try:
            _wait_until_listening(process, port)
            yield App(f"http://127.0.0.1:{port}", home, Library(home))
        finally:
            process.kill()


@pytest.fixture
def page(browser, app, model):
    """Fails the test on a script error, an exception on the page, or a request that would leave loopback."""
    faults = []

    def refuse(route):
        faults.append(f"A request left loopback: {route.request.url}")
        route.abort()

    context = browser.new_context(viewport={"width": 1366, "height": 768}, base_url=app.url)
    context.route(lambda url: urlsplit(url).hostname not in ("127.0.0.1", None), refuse)
    context.expose_function("reportFault", lambda fault: faults.append(fault))
    context.add_init_script(
        "addEventListener('securitypolicyviolation', (event) =>"
        " reportFault(`The policy blocked ${event.blockedURI} (${event.violatedDirective})`))"
    )
    page = context.new_page()
    page.on("pageerror", lambda error: faults.append(f"Script error: {error}"))
    yield page
    faults += page.get_by_test_id("stException").all_inner_texts()
    context.close()
    assert not faults


def _wait_until_listening(process, port):
    deadline = time.monotonic() + 60
    while process.poll() is None and time.monotonic() < deadline:
        try:
            return socket.create_connection(("127.0.0.1", port)).close()
        except OSError:
            time.sleep(0.1)
    pytest.fail("The app did not start.")
