"""Depth-first: follow the best branch down, back up when it dies, stop once one goes all the way."""

from ..problems.kind import Expansion
from .frontier import Frontier


def depth_first(frontier: Frontier) -> list[Expansion]:
    if root := frontier.of_root():
        return [root]
    if frontier.waiting:
        return []
    tree, totals = frontier.tree, frontier.sure
    survivors = [tree.branches[id] for id in totals]
    if any(branch.role == "answer" or branch.depth >= tree.brief.depth for branch in survivors):
        return []
    stack = [branch for branch in survivors if branch.parent not in totals]
    stack = sorted(stack, key=lambda branch: -totals[branch.id])[::-1]
    while stack:
        branch = stack.pop()
        if expansion := frontier.of_branch(branch):
            return [expansion]
        children = [child for child in tree.children(branch.id) if child.id in totals]
        stack += sorted(children, key=lambda child: -totals[child.id])[::-1]
    return []
