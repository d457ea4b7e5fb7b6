"""Breadth-first: develop every survivor of a depth, each as soon as it is sure to survive."""

from ..problems.kind import Expansion
from .frontier import Frontier


def beam(frontier: Frontier) -> list[Expansion]:
    if root := frontier.of_root():
        return [root]
    branches = frontier.tree.branches
    due = [expansion for id in frontier.sure if (expansion := frontier.of_branch(branches[id]))]
    # A depth is contested across all parents, so it is not settled while anything above it is open.
    depths = [branches[id].depth for id in frontier.waiting] + [e.parents[0].depth for e in due]
    shallowest = min(depths, default=0)
    return [expansion for expansion in due if expansion.parents[0].depth == shallowest]
