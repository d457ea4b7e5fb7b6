"""The tree as a pyvis graph, placed here and drawn by assets/tree.js in the app and in the HTML report."""

from collections.abc import Collection
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from jinja2.utils import htmlsafe_json_dumps

from ..tree.ranking import Ranking, Standing
from ..tree.tree import Branch, Tree
from .colours import branch_colours
from .provenance import is_set_aside

ASSETS = Path(__file__).parent / "assets"
ROOT = "root"
FOLD_ABOVE = 24  # smaller trees are shown whole, so that nothing moves under a slider
PRUNED_SIBLINGS_SHOWN = 1

_CARD_WIDTH, _ROOT_WIDTH, _COLUMN_GAP, _ROW = 216, 84, 48, 74

Json = dict[str, Any]


def graph(ranking: Ranking, opened: Collection[str] = ()) -> Json:
    """Nodes and edges, ready for JSON. `opened` names branches and folds that must not be folded away."""
    nodes, edges = _network(ranking.tree)
    below, folds = _fold(ranking, opened)
    places = _places(ranking.tree, below)
    shown = [{**nodes[ROOT], "state": "root", "width": _ROOT_WIDTH, **places[ROOT]}]
    links = [edge for edge in edges if edge["from"] in places and edge["to"] in places]
    for id, place in places.items():
        if standing := ranking.standings.get(id):
            look = {**nodes[id], **appearance(ranking, standing)}
            if id in folds:
                look |= {"folded": True, "note": f"{look['note']} · {folds[id]:,} folded"}
        elif id in folds:
            look = {"id": id, "label": f"{folds[id]:,} more pruned", "state": "fold", "shape": "custom"}
            links.append({"from": id.removeprefix("fold-"), "to": id})
        else:
            continue
        shown.append({**look, "width": _CARD_WIDTH, **place})
    return {"nodes": shown, "edges": links}


def appearance(ranking: Ranking, standing: Standing) -> Json:
    """A branch's state, the same in words, its total, and how far along the scale that total is."""
    tree, branch, total = ranking.tree, standing.branch, standing.total
    if standing is ranking.leader:
        state, note = "leader", "★ Leader"
    elif standing.state == "surviving":
        state, note = "scored", "✓ Finalist" if standing.finalist else "✓ Survives"
    elif standing.state == "pruned":
        state, note = "pruned", "✕ Pruned by you" if branch.mark == "pruned" else "✕ Pruned"
    elif standing.state == "failed":
        state, note = "failed", "! Failed"
    elif branch.scores:
        state, note = "waiting", f"{len(branch.scores)} of {len(tree.criteria)} scored"
    else:
        state, note = "waiting", "Waiting"
    low, high = tree.brief.scale
    return {
        "state": state,
        "status": note,
        "note": " · ".join([note, *_own_marks(branch)]),
        "total": "" if total is None else f"{total:.2f}",
        "fill": len(branch.scores) / len(tree.criteria) if total is None else (total - low) / (high - low),
    }


def _own_marks(branch: Branch) -> list[str]:
    """Short enough for a card."""
    marks = {
        "pinned": branch.mark == "pinned",
        "yours": branch.by_person,
        "edited": branch.edited,
        "your score": not branch.by_person and any(s.source == "typed" for s in branch.scores.values()),
    }
    return [mark for mark, applies in marks.items() if applies]


def graph_html(ranking: Ranking, height: int = 460) -> str:
    """The graph with its scripts inline, for one use in a page that loads nothing.

    It takes the page's text colour, and the CSS variable --tree-paper as its background. A click on a fold
    unfolds the tree; one on a branch raises a "branch" event that carries its id.
    """
    folded, whole = graph(ranking), graph(ranking, opened=ranking.standings)
    views = {"folded": folded, "whole": None if whole == folded else whole}
    return (
        f"<style>{asset('tree.css')}</style>"
        f'<div id="branchwise-tree" style="height: {height:d}px"></div>'
        f"<script>{vis_network().read_text(encoding='utf-8')}</script>"
        f"<script>{asset('tree.js')}\n{asset('standalone.js')}\n"
        f"showStandalone({htmlsafe_json_dumps(views)});</script>"
    )


def asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")


def vis_network() -> Path:
    """The drawing library that pyvis ships."""
    spec = find_spec("pyvis")
    assert spec and spec.origin
    return max(Path(spec.origin).parent.glob("lib/vis-*/vis-network.min.js"))


@lru_cache(maxsize=8)
def _network(tree: Tree) -> tuple[dict[str, Json], list[Json]]:
    """All that no slider changes."""
    from pyvis.network import Network

    network = Network(directed=True)
    network.add_node(ROOT, label="Problem", shape="custom", color=None)
    for id, colour in branch_colours(tree).items():
        branch = tree.branches[id]
        network.add_node(id, label=branch.name, shape="custom", color=colour)
        for parent in branch.parents or (ROOT,):
            network.add_edge(parent, id, dashes=branch.is_hybrid)
    return network.node_map, network.edges


def _fold(ranking: Ranking, opened: Collection[str]) -> tuple[dict[str, list[str]], dict[str, int]]:
    """What is shown under each node, and how many branches each node hides."""
    tree = ranking.tree
    below: dict[str, list[str]] = {id: [] for id in (ROOT, *tree.branches)}
    for branch in tree.branches.values():
        if not is_set_aside(branch):
            below[branch.parent or ROOT].append(branch.id)
    if len(tree.branches) <= FOLD_ABOVE:
        return below, {}

    needed = {id for id, s in ranking.standings.items() if s.state != "pruned" or id in opened}
    sizes: dict[str, int] = {}
    for branch in reversed(tree.branches.values()):
        sizes[branch.id] = 1 + sum(sizes[child] for child in below[branch.id])
        if branch.id in needed:
            needed.update(branch.parents)

    folds = {}
    for parent, children in below.items():
        spare = [child for child in children if child not in needed]
        fold = f"fold-{parent}"
        if parent != ROOT and parent not in needed:
            below[parent] = []
            if children:
                folds[parent] = sizes[parent] - 1
        elif len(spare) > PRUNED_SIBLINGS_SHOWN + 1 and fold not in opened:
            spare.sort(key=lambda id: -(ranking.standings[id].total or 0))
            hidden = set(spare[PRUNED_SIBLINGS_SHOWN:])
            below[parent] = [*(child for child in children if child not in hidden), fold]
            folds[fold] = sum(sizes[id] for id in hidden)
    return below, folds


def _places(tree: Tree, below: dict[str, list[str]]) -> dict[str, dict[str, float]]:
    """Left to right: every leaf has a row, and a parent sits midway along its children."""
    columns = {ROOT: 0}
    for branch in tree.branches.values():
        columns[branch.id] = 1 + max((columns[parent] for parent in branch.parents), default=0)
    order, waiting = [], [ROOT]
    while waiting:
        order.append(id := waiting.pop())
        for child in reversed(below.get(id, [])):
            columns.setdefault(child, columns[id] + 1)
            waiting.append(child)
    rows = {id: float(row) for row, id in enumerate(id for id in order if not below.get(id))}
    for id in reversed(order):
        if children := below.get(id):
            rows[id] = (rows[children[0]] + rows[children[-1]]) / 2
    places = {id: {"x": columns[id] * (_CARD_WIDTH + _COLUMN_GAP), "y": rows[id] * _ROW} for id in order}
    places[ROOT]["x"] = (_CARD_WIDTH - _ROOT_WIDTH) / 2
    return places
