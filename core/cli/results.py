"""Prints a ranking, as JSON or as a readable tree."""

from rich.text import Text
from rich.tree import Tree as Outline

from ..analysis.summary import Analysis, in_words
from ..quality.trust import analyse
from ..tree.outcome import hybrid_results, nothing_survives, recommendation
from ..tree.ranking import Ranking, Standing
from .terminal import inert, out, print_json


def print_ranking(id: str, ranking: Ranking, *, as_json: bool, any_weights: bool = False) -> None:
    analysis = analyse(ranking, any_weights=any_weights)
    if as_json:
        print_json(_as_json(id, analysis))
        return
    out.print(_outline(analysis))
    for line in _conclusion(analysis):
        out.print(inert(line))


def _as_json(id: str, analysis: Analysis) -> dict[str, object]:
    ranking = analysis.ranking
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
            "win_chance": analysis.chances.get(branch.id),
            "why": standing.why or None,
        }
        for standing in ranking.standings.values()
        for branch in [standing.branch]
    ]
    leader = ranking.leader.branch.id if ranking.leader else None
    holds = {name: [hold.low, hold.high] for name, hold in analysis.holds.items()} if leader else None
    return {
        "id": id,
        "leader": leader,
        "branches": branches,
        "leader_holds": holds,
        "headline": analysis.headline or None,
    }


def _outline(analysis: Analysis) -> Outline:
    ranking = analysis.ranking
    root = Outline(inert(ranking.tree.title, "bold"), guide_style="dim")
    nodes: dict[str | None, Outline] = {None: root}
    for standing in sorted(ranking.best_first, key=lambda standing: standing.branch.depth):
        nodes[standing.branch.id] = nodes[standing.branch.parent].add(_line(analysis, standing))
    return root


def _line(analysis: Analysis, standing: Standing) -> Text:
    ranking = analysis.ranking
    branch, is_leader = standing.branch, standing is ranking.leader
    total = "" if standing.total is None else f"  {standing.total:.2f}"
    state: str = "leader" if is_leader else "finalist" if standing.finalist else standing.state
    if chance := analysis.chances.get(branch.id):
        state += f", chance of being best {in_words(chance, analysis.any_weights)}"
    style = "bold green" if is_leader else "" if standing.state == "surviving" else "dim"
    scores = ", ".join(
        f"{c.name} {branch.scores[c.name].shown(c)}" for c in ranking.tree.criteria if c.name in branch.scores
    )
    details = "".join(f"\n{line}" for line in (scores, standing.why) if line)
    return inert(f"{branch.name}{total}  ({state})", style) + inert(details, "dim")


def _conclusion(analysis: Analysis) -> list[str]:
    ranking = analysis.ranking
    usage, advice = ranking.tree.usage, recommendation(ranking)
    lines = nothing_survives(ranking)
    if advice:
        assumption = advice.assumption and f"It depends most on this: {advice.assumption}"
        lines = [analysis.headline, *hybrid_results(ranking), advice.why, assumption, advice.out_of_date]
        lines.append(analysis.smallest_score_flip)
    spent = f"{usage}." if usage.calls else ""
    return ["", *filter(None, [*lines, spent])]
