"""Every command and its options. A handler is named as module:function within this package."""

from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError
from pathlib import Path


def parser() -> ArgumentParser:
    root = ArgumentParser(
        prog="branchwise",
        description="Think through a hard decision with a language model. With no command, opens the app.",
    )
    root.set_defaults(handler="app:open_app")
    root.add_argument("--port", type=count, help="the port for the app")
    root.add_argument("--no-browser", action="store_true", help="start the app without opening a browser")
    root.add_argument("--json", action="store_true", help=SUPPRESS)
    commands = root.add_subparsers(title="commands", metavar="COMMAND")

    def command(name: str, handler: str, help: str, *, calls_model: bool = False) -> ArgumentParser:
        added = commands.add_parser(name, help=help, description=f"{help[0].upper()}{help[1:]}.")
        added.set_defaults(handler=handler)
        added.add_argument("--json", action="store_true", default=SUPPRESS, help="print only JSON")
        if calls_model:
            added.add_argument("--max-calls", type=count, metavar="N", help="most requests, retries included")
        return added

    explore = command("explore", "explore:explore", "run and save an exploration", calls_model=True)
    explore.add_argument("brief", type=Path, metavar="BRIEF.toml")

    resume = command("resume", "explore:resume", "finish an interrupted exploration", calls_model=True)
    resume.add_argument("id", metavar="ID")

    command("list", "library:list_saved", "list saved explorations, newest first")

    report = command("report", "library:write_report", "write a report under the saved sliders")
    report.add_argument("id", metavar="ID")
    report.add_argument(
        "-o", "--output", type=Path, required=True, metavar="FILE", help="its extension picks the format"
    )

    check = command("check-judge", "quality:check_judge", "measure how well the current model judges")
    check.add_argument("--quick", action="store_true", help="use a third of the decisions")
    return root


def count(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError(f"{text!r} is not a whole number of 0 or more")
    return int(text)
