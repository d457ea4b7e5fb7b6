"""Where a branch or a score came from, in the same words on every page and in every report."""

from ..tree.tree import Branch, Score, Tree
from ..tree.words import listed

SOURCES = {
    "typed": "typed by you",
    "checked": "checked by code",
    "cited": "cited from evidence",
    "guessed": "guessed by the model",
}


def lineage(tree: Tree, branch: Branch) -> list[str]:
    """What it grew from."""
    parents = [tree.branches[parent].name for parent in branch.parents]
    facts = []
    if branch.is_hybrid:
        facts.append(f"Combines {listed(parents, most=len(parents))}")
    elif parents:
        verb = {"plan": "Plan for", "step": "After", "answer": "After"}.get(branch.role, "Develops")
        facts.append(f"{verb} {parents[0]}")
    if branch.revises:
        facts.append(f"Revision of {tree.branches[branch.revises].name}")
    return facts


def own_marks(branch: Branch) -> list[str]:
    """What the person did to it. Their pruning is not here: that is its reason for being pruned."""
    marks = {
        "Your own option": branch.by_person,
        "Edited by you": branch.edited,
        "Pinned by you": branch.mark == "pinned",
    }
    return [mark for mark, applies in marks.items() if applies]


def source(score: Score) -> str:
    return "; ".join(filter(None, [SOURCES[score.source], score.spread]))


def first_weights(tree: Tree) -> dict[str, float]:
    """The brief's. A criterion that came later has the weight that it came with."""
    briefed = {criterion.name: criterion.weight for criterion in tree.brief.criteria}
    return {criterion.name: briefed.get(criterion.name, criterion.weight) for criterion in tree.criteria}


def near_duplicates(tree: Tree) -> list[Branch]:
    return [branch for branch in tree.branches.values() if is_set_aside(branch)]


def is_set_aside(branch: Branch) -> bool:
    """A near-duplicate stays out of the graph and the ranking, unless the person has marked it."""
    return bool(branch.duplicate_of) and not branch.mark
