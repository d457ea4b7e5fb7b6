"""Prints a ranking, as JSON or as a readable tree."""

from rich.text import Text
from rich.tree import Tree as Outline

from ..tree.outcome import nothing_survives, recommendation
from ..tree.ranking import Ranking, Standing
from .terminal import inert, out, print_json


def print_ranking(id: str, ranking: Ranking, *, as_json: bool) -> None:
    if as_json:
        print_json(_as_json(id, ranking))
        return
    out.print(_outline(ranking))
    for line in _conclusion(ranking):
        out.print(inert(line))


def _as_json(id: str, ranking: Ranking) -> dict[str, object]:
    names = [criterion.name for criterion in ranking.tree.criteria]
    branches = [
        {
            "id": branch.id,
            "parents": branch.parents,
            "name": branch.name,
            "depth": branch.depth,
            "state": standing.state,
            "scores": {name: branch.scores[name].value if name in branch.scores else None for name in names},
            "total": standing.total,
            "rank": standing.rank,
            "win_chance": None,
            "why": standing.why or None,
        }
        for standing in ranking.standings.values()
        for branch in [standing.branch]
    ]
    leader = ranking.leader.branch.id if ranking.leader else None
    return {"id": id, "leader": leader, "branches": branches, "leader_holds": None}


def _outline(ranking: Ranking) -> Outline:
    root = Outline(inert(ranking.tree.title, "bold"), guide_style="dim")
    nodes: dict[str | None, Outline] = {None: root}
    for standing in sorted(ranking.best_first, key=lambda standing: standing.branch.depth):
        nodes[standing.branch.id] = nodes[standing.branch.parent].add(_line(ranking, standing))
    return root


def _line(ranking: Ranking, standing: Standing) -> Text:
    branch, is_leader = standing.branch, standing is ranking.leader
    total = "" if standing.total is None else f"  {standing.total:.2f}"
    state = "leader" if is_leader else "finalist" if standing.finalist else standing.state
    style = "bold green" if is_leader else "" if standing.state == "surviving" else "dim"
    scores = ", ".join(
        f"{c.name} {branch.scores[c.name].shown(c)}" for c in ranking.tree.criteria if c.name in branch.scores
    )
    details = "".join(f"\n{line}" for line in (scores, standing.why) if line)
    return inert(f"{branch.name}{total}  ({state})", style) + inert(details, "dim")


def _conclusion(ranking: Ranking) -> list[str]:
    usage, advice = ranking.tree.usage, recommendation(ranking)
    lines = nothing_survives(ranking)
    if advice:
        assumption = advice.assumption and f"It depends most on this: {advice.assumption}"
        lines = [advice.verdict, advice.why, assumption, advice.out_of_date]
    cost = "" if usage.cost is None else f", ${usage.cost:.4f}"
    spent = f"{usage.calls:,} calls, {usage.tokens:,} tokens{cost}." if usage.calls else ""
    return ["", *filter(None, [*lines, spent])]
