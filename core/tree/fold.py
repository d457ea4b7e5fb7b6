"""Turns the log into a tree. An event about something that is gone (undone, removed) is passed over."""

from collections.abc import Sequence
from copy import copy
from dataclasses import fields, replace
from statistics import fmean
from typing import Any

from . import events as e
from .acts import apply_act
from .brief import Criterion, Scale
from .settings import Settings
from .tree import Branch, Failure, Run, Score, Tree, Usage


def fold(log: Sequence[e.Entry], earlier: Tree | None = None) -> Tree:
    """The tree after the whole log. An earlier tree of the same log saves work, and is left as it was."""
    if earlier and not any(isinstance(entry.event, e.Undone) for entry in log[earlier.version :]):
        tree = Tree(**{field.name: _shallow_copy(getattr(earlier, field.name)) for field in fields(Tree)})
    else:
        tree = _seed(log[0])
        tree.undone = {entry.event.act for entry in log if isinstance(entry.event, e.Undone)}
    for entry in log[tree.version :]:
        if isinstance(entry.event, e.Proposed | e.OptionAdded):
            tree.branches_named += 1
        if entry.number not in tree.undone:
            _apply(tree, entry)
    tree.version = len(log)
    return tree


def _shallow_copy(value: Any) -> Any:
    return copy(value) if isinstance(value, dict | set | list) else value


def _seed(entry: e.Entry) -> Tree:
    assert isinstance(entry.event, e.Started)
    brief = entry.event.brief
    settings = Settings.of(brief)
    tree = Tree(brief, entry.at, brief.scored_criteria, settings, settings, brief.evidence)
    tree.branches_named = len(brief.options)
    for number, option in enumerate(brief.options, 1):
        scores = {
            c.name: Score.typed(c, option.scores[c.name], brief.scale)
            for c in brief.criteria
            if c.name in option.scores
        }
        tree.branches[f"b{number}"] = Branch(
            f"b{number}", option.name, description=option.description, scores=scores, by_person=True
        )
    return tree


def _apply(tree: Tree, entry: e.Entry) -> None:
    match event := entry.event:
        case e.Called():
            tree.usage = _add_call(tree.usage, event)
        case e.Judged() | e.Explained():
            _score(tree, event)
        case e.Proposed():
            _add_branch(tree, event)
        case e.Written():
            _write(tree, event)
        case e.Screened() if event.branch in tree.branches:
            tree.branches[event.branch] = replace(tree.branches[event.branch], screened=True)
        case e.Expanded():
            tree.expanded.add(event.origin)
            if event.merits:
                tree.merits[event.origin] = event.merits
        case e.Rejected() if event.branch in tree.branches:
            branch = tree.branches[event.branch]
            tree.branches[branch.id] = replace(branch, rejected=event.why, duplicate_of=event.duplicate_of)
        case e.Recommended() if event.leader in tree.branches:
            if event.basis == tree.branches[event.leader].revision:
                tree.recommendation = event
        case e.Failed() if event.branch is None or event.branch in tree.branches:
            tree.failures[event.job] = Failure(event.branch, event.message)
        case e.Retried():
            tree.failures = {k: f for k, f in tree.failures.items() if event.branch not in (None, f.branch)}
        case e.SettingsChanged():
            tree.settings = event.settings.fitted_to(tree.criteria)
        case e.WeightsSaved():
            tree.weight_sets.pop(event.name, None)
            if event.weights is not None:
                tree.weight_sets[event.name] = event.weights
        case e.Retitled():
            tree.given_title = event.title
        case e.RunStarted():
            tree.runs.append(Run(event.model, event.small_model))
            if event.afresh:
                tree.starting_settings, tree.failures = tree.settings, {}
        case e.StopRequested() if tree.runs:
            tree.runs[-1] = replace(tree.runs[-1], stop_requested=True)
        case e.RunEnded() if tree.runs:
            tree.runs[-1] = replace(tree.runs[-1], outcome=event.outcome, message=event.message)
        case _:
            apply_act(tree, entry)


def _add_call(usage: Usage, call: e.Called) -> Usage:
    return Usage(
        usage.calls + 1,
        usage.input_tokens + call.input_tokens,
        usage.output_tokens + call.output_tokens,
        usage.cost if call.cost is None else (usage.cost or 0) + call.cost,
        usage.all_priced and call.cost is not None,
    )


def _add_branch(tree: Tree, event: e.Proposed) -> None:
    if event.request in tree.undone or any(parent not in tree.branches for parent in event.parents):
        return
    deepest = max((tree.branches[parent].depth for parent in event.parents), default=0)
    branch = Branch(
        id=f"b{tree.branches_named}",
        name=event.name,
        role=event.role,
        parents=event.parents,
        depth=deepest if len(event.parents) > 1 else deepest + 1,
        description=event.description,
        assumption=event.assumption,
        data=event.data,
        origin=event.origin,
        revises=event.revises if event.revises in tree.branches else None,
    )
    tree.branches[branch.id] = branch


def _write(tree: Tree, event: e.Written) -> None:
    branch = tree.branches.get(event.branch)
    if branch and branch.revision == event.basis:
        sections = {**event.sections, **branch.sections}
        tree.branches[branch.id] = replace(
            branch,
            description=branch.description or event.description,
            assumption=branch.assumption or event.assumption,
            sections={title: sections[title] for title in event.outline if title in sections} | sections,
        )


def _score(tree: Tree, event: e.Judged | e.Explained) -> None:
    branch, criterion = tree.branches.get(event.branch), tree.criterion(event.criterion)
    if not branch or not criterion or event.basis != tree.basis(branch, criterion.name):
        return
    known = branch.scores.get(criterion.name)
    if known and known.source == "typed":
        return
    scores = {name: score for name, score in branch.scores.items() if name != criterion.name}
    if isinstance(event, e.Explained) and known:
        scores[criterion.name] = _explained(known, event)
    elif isinstance(event, e.Judged) and event.value is not None:
        samples = {**(known.samples if known else {}), event.sample: event.value}
        scores[criterion.name] = _judged(criterion, tree.brief.scale, samples, event.checked, known)
    tree.branches[branch.id] = replace(branch, scores=scores)


def _judged(
    criterion: Criterion, scale: Scale, samples: dict[int, float], checked: bool, known: Score | None
) -> Score:
    mean = fmean(samples.values())
    value, quantity = criterion.score_of(mean, scale), mean if criterion.is_measured else None
    # A reason stays only while it still agrees with the score: within half a point in five.
    agrees = (
        known and known.explained is not None and abs(known.explained - value) < (scale[1] - scale[0]) / 8
    )
    if known and agrees and quantity == known.quantity:
        return replace(known, value=value, samples=samples)
    return Score(value, "checked" if checked else "guessed", quantity, samples)


def _explained(score: Score, event: e.Explained) -> Score:
    source = "cited" if event.citation and event.citation.gives_value else score.source
    return replace(
        score,
        reason=event.reason,
        doubt=event.doubt,
        citation=event.citation,
        source=source,
        explained=score.value,
    )
