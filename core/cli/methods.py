"""The compare-methods command."""

from argparse import Namespace
from contextlib import suppress

from rich import box
from rich.table import Column, Table

from ..importers.files import MEGABYTE, decode, read_bytes
from ..methods.case import Case
from ..methods.logic import generated_logic
from ..methods.plan import DEFAULT_COUNT, MAX_CALLS, METHODS, VOTES, Plan
from ..methods.puzzles import generated_puzzles, supplied_puzzles
from ..methods.table import as_json, footnote, rows
from ..methods.weeks import generated_weeks
from ..problems.puzzle.rules import CLASSIC_TARGET, read_target
from ..tree.errors import InputError
from ..workspace import local_workspace
from .running import announce_download, follow
from .terminal import complain, note, out, print_json


def compare_methods(arguments: Namespace) -> int:
    workspace = local_workspace()
    plan, service = _plan(arguments), workspace.models()
    note(f"{plan} {plan.cost(service.profile)}" + (f" Model: {service.label}." if plan.calling else ""))
    if plan.calling:
        announce_download(service)
    comparison = workspace.trials.compare_methods(plan)
    task = comparison.task
    assert task
    interrupted = False
    try:
        follow(task)
    except KeyboardInterrupt:
        interrupted = True
        with suppress(KeyboardInterrupt):  # a second Ctrl-C must not lose the finished cases
            task.stop()
            task.wait()
        note(comparison.results.shortfall)
    if arguments.json:
        print_json(as_json(comparison.results))
    elif table := rows(comparison.results):
        method, *figures = table[0].cells
        columns = [Column(name.replace(" ", "\n"), justify="right", no_wrap=True) for name in figures]
        shown = Table(
            method, *columns, box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 0, 0, 1), pad_edge=False
        )
        for row in table:
            shown.add_row(*row.cells.values())
        out.print(shown, footnote(table))
    if comparison.not_saved:
        complain(comparison.not_saved)
    if task.error:
        complain(str(task.error))
    return 130 if interrupted else 1 if task.error else 0


def _plan(arguments: Namespace) -> Plan:
    return Plan(
        *_cases(arguments),
        methods=tuple(method for method in METHODS if method in (arguments.methods or METHODS)),
        max_calls=MAX_CALLS if arguments.max_calls is None else arguments.max_calls,
        votes=VOTES if arguments.votes is None else arguments.votes,
        seed=arguments.seed,
    )


def _cases(arguments: Namespace) -> tuple[str, tuple[Case, ...]]:
    count, seed = DEFAULT_COUNT if arguments.count is None else arguments.count, arguments.seed
    if arguments.set != "puzzles":
        _refuse(arguments, ("file", "size", "target"), "is only for the puzzles set")
        if arguments.set == "weeks":
            return "Generated weeks", generated_weeks(count, seed)
        return "Logic puzzles", generated_logic(count, seed)
    target = CLASSIC_TARGET if arguments.target is None else read_target(arguments.target)
    if not arguments.file:
        size = 4 if arguments.size is None else arguments.size
        return "Generated puzzles", generated_puzzles(count, seed, size, target)
    _refuse(arguments, ("count", "size"), "is for generated puzzles, so it cannot go with --file")
    text = decode(str(arguments.file), read_bytes(arguments.file, MEGABYTE))
    return "Your puzzles", supplied_puzzles(text, target)


def _refuse(arguments: Namespace, options: tuple[str, ...], why: str) -> None:
    for option in options:
        if getattr(arguments, option) is not None:
            raise InputError(f"--{option} {why}.")
