"""What the person can ask of a search. Each act is an event, and starts a run if it needs the model."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..problems.evidence import scores_affected
from ..problems.registry import kind_of
from ..store.exploration import Exploration
from ..tree import events as e
from ..tree.brief import MAX_DOCUMENTS, Brief, Criterion, Document, require_on_scale
from ..tree.errors import InputError
from ..tree.fields import Shape, validated
from ..tree.ranking import Ranking, rank, weakest_criterion
from ..tree.tree import Branch, Tree
from ..tree.words import folded
from . import runs


def undeveloped(ranking: Ranking) -> list[Branch]:
    """Survivors that no run is about to develop, such as those that a slider brought back."""
    tree, kind = ranking.tree, kind_of(ranking.tree.brief)
    taken = {
        id for request in tree.requests.values() if request.action == "develop" for id in request.branches
    }
    if tree.last_run and tree.last_run.outcome != "finished":
        taken |= {branch.id for branch in rank(tree, tree.starting_settings).survivors}
    return [
        branch
        for branch in ranking.survivors
        if branch.depth < tree.brief.depth
        and kind.can_develop(tree, branch)
        and not tree.children(branch.id)
        and branch.id not in taken
        and branch.id not in tree.expanded
    ]


def develop(exploration: Exploration, branches: Sequence[str]) -> None:
    """Goes one level deeper under each branch, whatever the brief's depth."""
    tree = exploration.tree
    for branch in _branches(tree, branches):
        if not kind_of(tree.brief).can_develop(tree, branch):
            raise InputError(f"{branch.name} is complete; there is nothing below it.")
    wanted = {"action": "develop", "count": tree.brief.children}
    _ask(exploration, *(_event(e.Requested, branches=(id,), **wanted) for id in branches))


def more_alternatives(exploration: Exploration, branch: str | None, count: int = 2) -> None:
    """New siblings of a branch; with none, new approaches."""
    like = tuple(found.id for found in _branches(exploration.tree, [branch] if branch else []))
    _ask(exploration, _event(e.Requested, action="alternatives", branches=like, count=count))


def revise(exploration: Exploration, branch: str, instruction: str) -> None:
    """The revision is a new sibling, so the two can be compared."""
    _branches(exploration.tree, [branch])
    if not instruction.strip():
        raise InputError("instruction: say what to change.")
    _ask(exploration, _event(e.Requested, action="revise", branches=(branch,), instruction=instruction))


def fix_weakest(exploration: Exploration, branch: str) -> None:
    tree = exploration.tree
    (found,) = _branches(tree, [branch])
    weakest = weakest_criterion(tree, found)
    if not weakest:
        raise InputError(f"{found.name} has no weak score to fix.")
    aim = f" ({weakest.meaning})" if weakest.meaning else ""
    revise(exploration, branch, f"Make it better on {weakest.name}{aim}.")


def combine(exploration: Exploration, branches: Sequence[str], instruction: str = "") -> None:
    parents = tuple(branch.id for branch in _branches(exploration.tree, list(dict.fromkeys(branches))))
    if len(parents) < 2:
        raise InputError("Choose at least two branches to combine.")
    _ask(exploration, _event(e.Requested, action="combine", branches=parents, instruction=instruction))


def add_option(exploration: Exploration, name: str, description: str = "") -> None:
    added = _event(e.OptionAdded, name=name, description=description)
    _require_new(added.name, [branch.name for branch in exploration.tree.children(None)])
    _ask(exploration, added)


def edit(
    exploration: Exploration,
    branch: str,
    name: str,
    description: str,
    assumption: str = "",
    sections: Mapping[str, Sequence[str]] | None = None,
) -> None:
    """The model judges the new text afresh. Scores that the person set stay."""
    tree = exploration.tree
    (old,) = _branches(tree, [branch])
    text = {"name": name, "description": description, "assumption": assumption}
    edited = _event(e.Edited, branch=branch, sections=old.sections if sections is None else sections, **text)
    _require_new(edited.name, [b.name for b in tree.children(old.parent) if b is not old and not b.rejected])
    if any(getattr(edited, field) != getattr(old, field) for field in (*text, "sections")):
        _ask(exploration, edited)


def mark(exploration: Exploration, branch: str, mark: e.Mark | None) -> None:
    """Pins, prunes or (with None) hands the branch back to the sliders."""
    _branches(exploration.tree, [branch])
    exploration.append(e.Marked(branch=branch, mark=mark))


def overrule(exploration: Exploration, branch: str, criterion: str, value: float, note: str = "") -> None:
    """The value is a score or, for a measured criterion, a quantity."""
    tree = exploration.tree
    _branches(tree, [branch])
    is_quantity = _criterion(tree, criterion).is_measured
    overruled = _event(
        e.Overruled, branch=branch, criterion=criterion, value=value, is_quantity=is_quantity, note=note
    )
    if not is_quantity:
        require_on_scale("score", overruled.value, tree.brief.scale)
    exploration.append(overruled)


def change_criterion(exploration: Exploration, name: str | None, criterion: Criterion | None) -> None:
    """Adds (no name), rewords, or removes (no criterion). Only the scores that it affects are redone."""
    tree = exploration.tree
    if not tree.brief.criteria:
        raise InputError(f'A "{tree.brief.kind}" problem has no criteria to change.')
    old = _criterion(tree, name) if name else None
    if criterion == (old and tree.settings.applied_to(old)):
        return
    kept = [tree.settings.applied_to(other) for other in tree.criteria if other is not old]
    criteria = [c.model_dump() for c in [*kept, criterion] if c]
    Brief.parse({"problem": tree.brief.problem, "scale": tree.brief.scale, "criteria": criteria})
    _ask(exploration, e.CriterionChanged(name=name, criterion=criterion))


def add_evidence(exploration: Exploration, documents: Sequence[Document]) -> int:
    """Returns how many scores the documents bear on. Those are judged again, and no others."""
    tree = exploration.tree
    new = [document for document in dict.fromkeys(documents) if document not in tree.evidence]
    if len(tree.evidence) + len(new) > MAX_DOCUMENTS:
        raise InputError(f"evidence: the limit is {MAX_DOCUMENTS} documents.")
    events = []
    for document in new:
        before, tree = tree, replace(tree, evidence=(*tree.evidence, document))
        events.append(e.EvidenceAdded(document=document, affects=scores_affected(before, tree)))
    _ask(exploration, *events)
    return len({(id, name) for event in events for id, names in event.affects.items() for name in names})


def settle_close_calls(exploration: Exploration) -> None:
    """Spends a few more judgements, only on scores that could change the leader."""
    if exploration.tree.brief.judging == "comparative":
        raise InputError(
            "Comparative scores depend on each other, so they cannot be judged again one by one."
        )
    _ask(exploration, e.Requested(action="settle"))


def save_weights(exploration: Exploration, name: str, weights: Mapping[str, float] | None) -> None:
    """Keeps a named set of weights; None deletes it."""
    exploration.append(_event(e.WeightsSaved, name=name, weights=weights))


def record_decision(exploration: Exploration, branch: str, why: str = "") -> None:
    _branches(exploration.tree, [branch])
    exploration.append(_event(e.Decided, branch=branch, why=why))


def undo(exploration: Exploration, act: int | None = None) -> None:
    """Takes back one act, by default the last. Scores from before it count again, at no cost."""
    numbers = [done.number for done in exploration.tree.acts]
    if not numbers or act not in (None, *numbers):
        raise InputError("There is nothing to undo.")
    exploration.append(e.Undone(act=act or numbers[-1]))


def retry(exploration: Exploration, branch: str | None) -> None:
    _ask(exploration, e.Retried(branch=branch))


def rewrite_recommendation(exploration: Exploration) -> None:
    runs.start(exploration, afresh=False)


def _ask(exploration: Exploration, *events: e.Event) -> None:
    exploration.append(*events)
    tree = exploration.tree
    # A matrix that was typed in uses no model until the person asks for one.
    wants_model = tree.runs or any(isinstance(event, e.Requested | e.EvidenceAdded) for event in events)
    if wants_model and runs.jobs_due(tree):
        runs.start(exploration, afresh=False)


def _event(kind: type[Shape], **fields: object) -> Shape:
    return validated(kind, fields)


def _branches(tree: Tree, ids: Sequence[str]) -> list[Branch]:
    if any(id not in tree.branches for id in ids):
        raise InputError("That branch is no longer in the tree.")
    return [tree.branches[id] for id in ids]


def _criterion(tree: Tree, name: str) -> Criterion:
    if criterion := tree.criterion(name):
        return criterion
    raise InputError(f'There is no criterion "{name}".')


def _require_new(name: str, others: list[str]) -> None:
    if folded(name) in map(folded, others):
        raise InputError(f'name: "{name}" is already there.')
