"""One colour for each option, on every page and in every report."""

from itertools import cycle

from ..tree.tree import Tree

# Okabe and Ito's colours for colour-blind readers, then two of Paul Tol's in place of their yellow and
# black, which vanish on a light or a dark page.
PALETTE = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#999933", "#AA4499")


def branch_colours(tree: Tree) -> dict[str, str]:
    """By branch id. Whatever develops an approach takes its colour; a hybrid has its own."""
    unused = cycle(PALETTE)
    colours: dict[str, str] = {}
    for branch in tree.branches.values():
        colours[branch.id] = colours[branch.parent] if branch.parent else next(unused)
    return colours
