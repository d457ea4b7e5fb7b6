"""One colour for each option, on every page and in every report."""

from colorsys import hls_to_rgb
from itertools import chain, count

from ..tree.tree import Tree

# Okabe and Ito's colours for colour-blind readers, then two of Paul Tol's in place of their yellow and
# black, which vanish on a light or a dark page.
PALETTE = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#999933", "#AA4499")


def branch_colours(tree: Tree) -> dict[str, str]:
    """By branch id. Whatever develops an approach takes its colour; a hybrid has its own."""
    unused = chain(PALETTE, map(_further_colour, count()))
    colours: dict[str, str] = {}
    for branch in tree.branches.values():
        colours[branch.id] = colours[branch.parent] if branch.parent else next(unused)
    return colours


def _further_colour(number: int) -> str:
    """Hues a golden angle apart, muted so that none is taken for one of the palette."""
    channels = hls_to_rgb((0.7 + number * 0.381966) % 1, (0.58, 0.42, 0.5)[number % 3], 0.38)
    return "#" + "".join(f"{round(255 * channel):02X}" for channel in channels)
