"""Whole runs against a scripted server."""

import asyncio
import re
import time

from core.models.services import Service
from core.search.runner import run
from harness.judging import bearing, judging, proposing, questions, task_of
from harness.scripted_server import error
from harness.trees import WEIGHTS, WORKED_EXAMPLE
from pages.shared.workspace import workspace

# At its best SMS has 4.30, and its other variant 3.90. Email's have 3.85 and 3.80, so it stands as it is.
SMS_AT_ITS_BEST = "SMS only to those without the app"
VARIANTS = {
    "SMS": {
        SMS_AT_ITS_BEST: {"Cost": 5, "Effort": 3, "Reliability": 3.5},
        "SMS through two gateways": {"Reliability": 5, "Cost": 2},
    },
    "Email": {
        "Email with a calendar invite": {"Reach": 2.5, "Effort": 4},
        "Email through a paid relay": {"Reliability": 5, "Cost": 4},
    },
}


def worked_example_model(request):
    """Proposes, forks and scores the worked example. Any other variant loses a little more than it gains."""
    if request.schema_name == "Options" and "left_out" in request.schema["properties"]:
        unused = [name for name in WORKED_EXAMPLE if name not in task_of(request)]
        count = request.schema["properties"]["options"]["minItems"]
        return proposing(request, unused[:count]) if len(unused) >= count else None
    if request.schema_name == "Variants":
        return {"variants": _variants(request)}
    if request.schema_name == "Advice" and "SMS" in request.schema["properties"]["choice"].get("enum", ()):
        return {"advice": "Send texts.", "choice": "SMS"}
    return bearing(request, "SMS") or judging(request, _score)


def without_score(option, criterion):
    """The worked example, but that score is unusable, and a call for it alone is refused."""

    def script(request):
        spoilt = [
            f for f, one in questions(request).items() if (one.option, one.criterion) == (option, criterion)
        ]
        if spoilt and len(questions(request)) == 1:
            return error(400, "The gateway is down")
        answer = worked_example_model(request)
        return answer | dict.fromkeys(spoilt, "no idea") if spoilt else answer

    return script


def _variants(request):
    """Those above, as far as their trade-offs are on offer; then "Push, version 1" and so on."""
    parent, listed = (
        re.search(r"Option: ([^:\n]+)", request.text)[1],
        request.schema["properties"]["variants"],
    )
    fields = listed["items"]["properties"]
    trades, changes = fields["trade_off"]["enum"], fields["also"]["anyOf"][1]["items"]["enum"]
    found = []
    for name, (gain, loss, *more) in VARIANTS.get(parent, {}).items():
        also = [f"Worse on {criterion}" for criterion in more if f"Worse on {criterion}" in changes]
        found.append((name, f"Better on {gain}, worse on {loss}", also))
    found += [(f"{parent}, version {n}", trades[-n % len(trades)], None) for n in range(1, 60)]
    return [
        {
            "name": name,
            "description": "It differs.",
            "assumption": "It works.",
            "trade_off": trade,
            "also": also,
        }
        for name, trade, also in found
        if trade in trades and name not in request.text
    ][: listed["minItems"]]


def _score(question):
    if "score" not in question.schema:
        return None
    if question.direction:
        least, most = question.bounds
        usual = least + 0.25 if question.direction == "better" else most - 0.5
        scores = next((each[question.option] for each in VARIANTS.values() if question.option in each), {})
        return min(most, max(least, scores.get(question.criterion, usual)))
    scores = dict(zip(WEIGHTS, WORKED_EXAMPLE.get(question.option.split()[0], ()), strict=False))
    return scores.get(question.criterion)


def run_to_end(exploration, server, **options):
    return asyncio.run(run(exploration, Service(server.url, "scripted"), **options))


def use_server(monkeypatch, server):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("BRANCHWISE_MODEL", "scripted")


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


def settled(exploration, seconds=60):
    """The tree once the background run is over."""
    wait_until(lambda: not workspace().runs.status(exploration).running, seconds)
    return exploration.tree
