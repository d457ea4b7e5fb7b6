"""A run in a process of its own. A fork server imports this once, so each process starts at once."""

import asyncio

import core.models.connect
import core.models.transport  # noqa: F401
from core.models.services import Service
from core.search.runner import run
from core.store.library import Library


def resume(home, id, url):
    asyncio.run(run(Library(home).open(id), Service(url, "scripted")))
