"""Whole runs with a scripted server in the built-in model's place."""

import asyncio
import re

from core.models import builtin
from core.models.services import builtin_service
from core.problems.decision.small import variant_trades
from core.search.runner import run
from core.store.library import library
from harness.scripted_server import Reply, ScriptedServer
from harness.trees import reminder_brief


def standing_in(monkeypatch):
    with ScriptedServer() as server:
        monkeypatch.setattr(builtin, "start", lambda *_: builtin.Endpoint(server.url, "key", "scripted"))
        yield server


def forking(request, gain="Reach", loss="Cost"):
    """Answers the calls that fork an option, and no others. Every variant makes this trade."""
    if request.schema_name == "Variants":
        lead = re.match(r"\^([\w ]+)", request.schema["properties"]["usual"]["pattern"])[1]
        others = [
            {"name": lead + choice, "advantage": "It gains.", "drawback": "It loses."}
            for choice in ("in bulk", "by hand", "at night")[
                : request.schema["properties"]["others"]["minItems"]
            ]
        ]
        return {"usual": f"{lead}as it comes", "others": others}
    if variant_trades.SORTING in request.text:
        asked = request.body["messages"][-1]["content"]
        letter = re.search(rf"^(\w)\. {gain if 'It gains.' in asked else loss}", asked, re.MULTILINE)[1]
        return _choosing(request, letter)
    if variant_trades.CONFIRMING in request.text:
        return _choosing(request, "yes")
    return None


def _choosing(request, choice):
    """A service that gives no probabilities is asked again, with a schema."""
    return {"answer": choice} if request.schema_name else Reply(choice, probabilities={choice: 1.0})


def explored(**changes):
    exploration = library().create(reminder_brief(**changes))
    assert asyncio.run(run(exploration, builtin_service())).outcome == "finished"
    assert exploration.tree.failures == {}
    return exploration.tree
