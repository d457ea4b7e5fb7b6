"""The real built-in model: time until every first-level score is in, beside one call at a time, and memory.

python -m benchmarks.builtin
"""

import argparse
import asyncio
import resource
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.baselines import PlainCalls
from core.importers.briefs import EXAMPLES, read_brief
from core.models import builtin
from core.models.services import builtin_service
from core.search.runner import run
from core.search.runs import stop
from core.store.library import Library
from core.tree.ranking import rank


async def baseline(brief, endpoint):
    calls, started = PlainCalls(brief, endpoint.base_url, endpoint.model, endpoint.key), time.monotonic()
    for branch in await calls.propose():
        await calls.judge(branch)
    seconds = time.monotonic() - started
    await calls.client.close()
    return seconds


async def branchwise(brief, library):
    exploration, started = library.create(brief.model_copy(update={"depth": 1})), time.monotonic()
    running = asyncio.create_task(run(exploration, builtin_service()))
    while sum(s.total is not None for s in rank(exploration.tree).standings.values()) < brief.breadth:
        assert not running.done(), "the run ended before every approach was scored"
        await asyncio.sleep(0.25)
    seconds = time.monotonic() - started
    stop(exploration)
    await running
    return seconds


def main(argv=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "briefs",
        nargs="*",
        type=Path,
        default=[EXAMPLES / "class-reminders.toml", EXAMPLES / "database.toml"],
    )
    endpoint = builtin.start(builtin.DEFAULT_MODEL, lambda *_: None)
    print("| Brief | One at a time | Branchwise | Speed |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        for path in parser.parse_args(argv).briefs:
            brief = read_brief(path)
            theirs, ours = (
                asyncio.run(baseline(brief, endpoint)),
                asyncio.run(branchwise(brief, Library(Path(folder)))),
            )
            print(f"| {path.stem} | {theirs:.0f} s | {ours:.0f} s | {theirs / ours:.2f}× |", flush=True)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"\nPeak memory: {peak / 1e9:.2f} GB")


if __name__ == "__main__":
    main()
