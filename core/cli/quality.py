"""The check-judge command."""

import asyncio
from argparse import Namespace

from ..models.builtin import download_notice
from ..models.services import current_service
from ..quality.benchmark import decisions_to_check, measure, score_count
from ..quality.results import ACCURACY, remember
from .terminal import err, inert, note, out, print_json

# Without a terminal to redraw, progress is a line for each of these parts of the work.
LOGGED_STEPS = 10


def check_judge(arguments: Namespace) -> int:
    service = current_service()
    note(f"Asking {service.label} for {score_count(decisions_to_check(arguments.quick))} scores.")
    if service.is_builtin and (notice := download_notice(service.model)):
        note(notice)
    logged = None
    with err.status("Starting") as status:

        def show(doing: str, share: float | None) -> None:
            nonlocal logged
            status.update(inert(doing))
            step = int((share or 0) * LOGGED_STEPS)
            if doing and not err.is_terminal and step != logged:
                logged = step
                note(doing)

        accuracy = asyncio.run(measure(service, arguments.quick, show))
    if arguments.json:
        print_json(ACCURACY.dump_python(accuracy, mode="json"))
    else:
        out.print(accuracy.summary)
    if not remember(accuracy):
        note("The full check's result stays in use: a quick check does not replace it.")
    return 0
