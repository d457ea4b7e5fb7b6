"""What Branchwise's own logs always satisfy, and so what a log from a file must."""

from collections.abc import Iterator, Sequence

from ..problems.registry import kind_of
from ..search.agenda import due_jobs
from ..tree import events as e
from ..tree.brief import MAX_CRITERIA, MAX_DOCUMENTS, Scale, require_on_scale
from ..tree.errors import InputError
from ..tree.fold import fold
from ..tree.pruning import TOLERANCE

MAX_BRANCHES = 20_000
MAX_DEPTH = 500
MAX_SAMPLES = 1_000
MAX_CRITERION_CHANGES = 200

_UNDOABLE = (
    e.OptionAdded
    | e.Edited
    | e.Marked
    | e.Overruled
    | e.Requested
    | e.CriterionChanged
    | e.Decided
    | e.EvidenceAdded
)


def check_log(log: Sequence[e.Entry]) -> None:
    if not isinstance(first := log[0].event, e.Started):
        raise InputError("the log does not start with a brief")
    brief, kind = first.brief, kind_of(first.brief)
    changes = [entry.event.criterion for entry in log if isinstance(entry.event, e.CriterionChanged)]
    if changes and not brief.criteria:
        raise InputError(f'a "{brief.kind}" problem has no criteria to change')
    proposals = sum(isinstance(entry.event, e.Proposed | e.OptionAdded) for entry in log)
    _require_at_most("branches", len(brief.options) + proposals, MAX_BRANCHES)
    _require_at_most("changes to its criteria", len(changes), MAX_CRITERION_CHANGES)

    measured = {c.name for c in (*brief.criteria, *changes) if c and c.is_measured}
    for entry in log[1:]:
        try:
            _check_shape(entry, log)
            _check_scale(entry.event, brief.scale, measured)
        except InputError as error:
            raise InputError(f"event {entry.number}, {error}") from None

    tree = fold(log)
    _require_at_most("criteria", len(tree.criteria), MAX_CRITERIA)
    _require_at_most("documents", len(tree.evidence), MAX_DOCUMENTS)
    _require_at_most("levels", max((b.depth for b in tree.branches.values()), default=0), MAX_DEPTH)
    try:
        due_jobs(kind, tree)  # only the kind can read its own data; this plans work and starts none
    except (LookupError, TypeError, ValueError, ArithmeticError) as error:
        raise InputError(f'its branches do not fit a "{brief.kind}" problem') from error


def _require_at_most(what: str, count: int, limit: int) -> None:
    if count > limit:
        raise InputError(f"it has {count:,} {what}; the limit is {limit:,}")


def _check_shape(entry: e.Entry, log: Sequence[e.Entry]) -> None:
    match event := entry.event:
        case e.Started():
            raise InputError("brief: there can be only one")
        case e.Undone() if not (
            0 < event.act < entry.number and isinstance(log[event.act - 1].event, _UNDOABLE)
        ):
            raise InputError("act: is not an earlier act of the person")
        case e.Called() if min(event.seconds, event.input_tokens, event.output_tokens, event.cost or 0) < 0:
            raise InputError("call: its time, tokens and cost cannot be negative")
        case e.Judged() if not 0 <= event.sample < MAX_SAMPLES:
            raise InputError(f"sample: must be between 0 and {MAX_SAMPLES - 1}")
        case e.Proposed() if len(set(event.parents)) < len(event.parents):
            raise InputError("parents: one is named twice")
        case e.Requested() if not _has_its_branches(event):
            raise InputError(f"branches: these are too many or too few to {event.action}")


def _has_its_branches(request: e.Requested) -> bool:
    count = len(request.branches)
    if request.action == "combine":
        return len(set(request.branches)) == count > 1
    return count == 1 if request.action in ("develop", "revise") else count <= 1


def _check_scale(event: e.Event, scale: Scale, measured: set[str]) -> None:
    for field, value in _scores_in(event, measured):
        if value is not None and not scale[0] - TOLERANCE <= value <= scale[1] + TOLERANCE:
            require_on_scale(field, value, scale)


def _scores_in(event: e.Event, measured: set[str]) -> Iterator[tuple[str, float | None]]:
    match event:
        case e.Judged() if event.criterion not in measured:
            yield "score", event.value
        case e.Overruled() if not event.is_quantity:
            yield "score", event.value
        case e.SettingsChanged():
            yield "threshold", event.settings.threshold
            yield from (("minimum", minimum) for minimum in event.settings.minimums.values())
        case e.CriterionChanged() if event.criterion:
            yield "minimum", event.criterion.minimum
