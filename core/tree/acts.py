"""What each of the person's acts does to the tree, and how it is put in words."""

from dataclasses import replace

from . import events as e
from .brief import Criterion
from .settings import Settings
from .tree import Act, Branch, Decision, Score, Tree

_MARKS = {"pinned": "Pinned", "pruned": "Pruned", None: "Cleared the pin or pruning of"}
_REQUESTS = {
    "alternatives": "Asked for alternatives to",
    "develop": "Asked to develop",
    "revise": "Asked to revise",
    "combine": "Asked to combine",
}


def apply_act(tree: Tree, entry: e.Entry) -> None:
    summary = None
    match event := entry.event:
        case e.OptionAdded():
            branch = Branch(
                f"b{tree.branches_named}", event.name, description=event.description, by_person=True
            )
            tree.branches[branch.id] = branch
            summary = f"Added the option {event.name}"
        case e.Edited() if event.branch in tree.branches:
            summary = _edit(tree, event, entry.number)
        case e.Marked() if event.branch in tree.branches:
            branch = tree.branches[event.branch]
            if branch.duplicate_of and event.mark == "pinned":  # the person says that it is no duplicate
                branch = replace(branch, rejected=None, duplicate_of=None)
            tree.branches[branch.id] = replace(branch, mark=event.mark)
            summary = f"{_MARKS[event.mark]} {tree.branches[event.branch].name}"
        case e.Overruled() if event.branch in tree.branches:
            summary = _overrule(tree, event)
        case e.Requested() if all(branch in tree.branches for branch in event.branches):
            summary = _request(tree, event, entry.number)
        case e.CriterionChanged():
            summary = _change_criterion(tree, event, entry.number)
        case e.Decided() if event.branch in tree.branches:
            tree.decision = Decision(event.branch, event.why, entry.at, entry.number)
            summary = f"Decided on {tree.branches[event.branch].name}"
        case e.EvidenceAdded():
            summary = _add_evidence(tree, event, entry.number)
    if summary:
        tree.acts.append(Act(entry.number, entry.at, summary, isinstance(event, e.CriterionChanged)))


def _edit(tree: Tree, event: e.Edited, number: int) -> str:
    old = tree.branches[event.branch]
    tree.branches[old.id] = replace(
        old,
        name=event.name,
        description=event.description,
        assumption=event.assumption,
        sections=event.sections,
        scores={name: score for name, score in old.scores.items() if score.source == "typed"},
        edited=True,
        rejected=None,
        duplicate_of=None,
        revision=number,
    )
    return f"Edited {old.name}" + (f", now {event.name}" if event.name != old.name else "")


def _overrule(tree: Tree, event: e.Overruled) -> str | None:
    branch, criterion = tree.branches[event.branch], tree.criterion(event.criterion)
    # Undoing a change to the criterion can leave a quantity where a score belongs, or the reverse.
    if not criterion or criterion.is_measured != event.is_quantity:
        return None
    old = branch.scores.get(criterion.name)
    new = Score.typed(criterion, event.value, tree.brief.scale, event.note)
    tree.branches[branch.id] = replace(branch, scores={**branch.scores, criterion.name: new})
    was = f" (was {old.shown(criterion)})" if old else ""
    note = f": {event.note}" if event.note else ""
    return f"Set {criterion.name} of {branch.name} to {new.shown(criterion)}{was}{note}"


def _add_evidence(tree: Tree, event: e.EvidenceAdded, number: int) -> str:
    tree.evidence = (*tree.evidence, event.document)
    for id, criteria in event.affects.items():
        if branch := tree.branches.get(id):
            tree.branches[id] = replace(
                branch,
                scores={name: s for name, s in branch.scores.items() if s.is_exact or name not in criteria},
                score_revisions={**branch.score_revisions, **dict.fromkeys(criteria, number)},
            )
    return f"Added the evidence {event.document.name}"


def _request(tree: Tree, event: e.Requested, number: int) -> str | None:
    tree.requests[number] = event
    if event.action not in _REQUESTS:
        return None
    names = " and ".join(tree.branches[branch].name for branch in event.branches) or "the options"
    return f"{_REQUESTS[event.action]} {names}" + (f": {event.instruction}" if event.instruction else "")


def _change_criterion(tree: Tree, event: e.CriterionChanged, number: int) -> str | None:
    old, new = tree.criterion(event.name) if event.name else None, event.criterion
    clash = new and tree.criterion(new.name) not in (None, old)
    if clash or (event.name and not old) or (not new and len(tree.criteria) == 1):
        return None
    if old and new:
        tree.criteria = tuple(new if criterion is old else criterion for criterion in tree.criteria)
        summary = f"Changed the criterion {old.name}" + (f" to {new.name}" if new.name != old.name else "")
    elif old:
        tree.criteria = tuple(criterion for criterion in tree.criteria if criterion is not old)
        summary = f"Removed the criterion {old.name}"
    elif new:
        tree.criteria = (*tree.criteria, new)
        summary = f"Added the criterion {new.name}"
    else:
        return None
    if new and not (old and _asks_the_same(old, new)):
        tree.criterion_revisions[new.name] = number
    if old:
        for branch in list(tree.branches.values()):
            tree.branches[branch.id] = _carry_scores(tree, branch, old, new)
    if old and new:
        for name, weights in tree.weight_sets.items():
            tree.weight_sets[name] = {new.name if key == old.name else key: w for key, w in weights.items()}
    tree.settings = _carry_settings(tree, tree.settings, new)
    tree.starting_settings = _carry_settings(tree, tree.starting_settings, new)
    return summary


def _asks_the_same(old: Criterion, new: Criterion) -> bool:
    return (old.name, old.meaning, old.unit, old.is_measured) == (
        new.name,
        new.meaning,
        new.unit,
        new.is_measured,
    )


def _carry_scores(tree: Tree, branch: Branch, old: Criterion, new: Criterion | None) -> Branch:
    scores = dict(branch.scores)
    score = scores.pop(old.name, None)
    comparable = new and old.is_measured == new.is_measured
    if score and new and comparable and (_asks_the_same(old, new) or score.source == "typed"):
        value = score.value if score.quantity is None else new.score_of(score.quantity, tree.brief.scale)
        scores[new.name] = replace(score, value=value)
    return replace(branch, scores=scores)


def _carry_settings(tree: Tree, settings: Settings, new: Criterion | None) -> Settings:
    """The changed criterion's sliders start where it says; the others stay."""
    others = tuple(criterion for criterion in tree.criteria if criterion is not new)
    return settings.fitted_to(others).fitted_to(tree.criteria)
