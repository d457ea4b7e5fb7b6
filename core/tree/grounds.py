"""What a closing argument rests on, and whether that still holds."""

from collections.abc import Container

from .events import Recommended, Seen
from .pruning import TOLERANCE, Fate
from .ranking import Ranking, Standing

MOST_ARGUED = 9  # rivals that each get a why not
MOST_ABOVE = 3  # of them, those that are ruled out despite a higher total
MOST_SEEN = 12  # rivals whose scores the writer sees
MOST_SIDE_BY_SIDE = 6  # options, as the columns of a table with words in its cells
SHORTLIST = 3  # options
CLOSE = 0.05  # of the scale's width: a lead that a reader should not take for a clear one


def passes(standing: Standing) -> bool:
    """It meets every requirement, though it may rank too low to be a finalist."""
    return standing.fate in (Fate.SURVIVES, Fate.KEEP)


def how_it_is_out(standing: Standing) -> str:
    """For one that does not pass. A suggestion that the model took back has failed no requirement."""
    return "withdrawn" if standing.branch.withdrawn and standing.branch.mark != "pruned" else "ruled out"


def rivals(ranking: Ranking, most: int | None = None) -> list[Standing]:
    """The other options by total. Those that are ruled out never crowd out the best that pass."""
    if not (leader := ranking.leader):
        return []
    others = [
        standing
        for standing in ranking.options
        if standing.option is not leader.option and (standing.total is not None or standing.state == "pruned")
    ]
    first_passing = next((place for place, standing in enumerate(others) if passes(standing)), 0)
    if most is not None and len(others) > most:
        del others[MOST_ABOVE:first_passing]
    return others[:most]


def runner_up(ranking: Ranking) -> Standing | None:
    return next(filter(passes, rivals(ranking)), None)


def trailing_suggestions(ranking: Ranking) -> list[Standing]:
    """Where the person brought a shortlist, the model's suggestions behind the leader. A short record
    leaves them out, unless the person has typed a value for one, pinned it or chosen it."""
    tree = ranking.tree
    if sum(standing.option.is_listed for standing in ranking.options) < SHORTLIST:
        return []
    marked = (
        b for b in tree.branches.values() if b.mark or b.edited or any(r.typed for r in b.records.values())
    )
    theirs = {branch.option for branch in marked}
    theirs |= {tree.branches[tree.decision.branch].option} if tree.decision else set()
    theirs |= {standing.option.id for standing in ranking.tied}
    others = rivals(ranking)
    passing = list(filter(passes, others))
    if passing and not any(one.option.is_listed for one in passing):
        theirs.add(passing[0].option.id)  # the runner-up, since none of theirs could be the fallback
    return [one for one in others if not (one.option.is_listed or one.option.id in theirs)]


def position_in_words(ranking: Ranking, standing: Standing) -> str:
    """Where a branch stands, in words and with no figures, as the writer of an argument is told.

    These words are stored with an argument, so rewording one puts every saved argument out of date.
    """
    assert ranking.leader
    if standing is ranking.leader:
        return "the leader, but only because it is pinned" if standing.why else "the leader"
    if not standing.is_best:
        return "not its option's best"
    gap = (ranking.leader.total or 0) - (standing.total or 0)
    if not passes(standing):
        return "ruled out, despite a higher total" if gap < -TOLERANCE else "ruled out"
    low, high = ranking.tree.brief.scale
    is_close = gap <= max(ranking.settings.margin, CLOSE * (high - low)) + TOLERANCE
    behind = "just behind on total" if is_close else "behind on total"
    distance = "tied with the leader" if gap <= TOLERANCE else behind
    return f"the runner-up, {distance}" if standing is runner_up(ranking) else distance


def branches_to_argue_from(ranking: Ranking) -> list[Standing]:
    """The leader and its rivals, each followed by the rest of its family."""
    shown = [ranking.leader, *rivals(ranking, MOST_SEEN)] if ranking.leader else []
    families = ([best.branch, *ranking.tree.family(best.option)] for best in shown)
    ids = (b.id for family in families for b in family if b is family[0] or not (b.outdated or b.rejected))
    return [ranking.standings[id] for id in dict.fromkeys(ids)]


def seen(ranking: Ranking, totals_stated: Container[str] = ()) -> dict[str, Seen]:
    return {
        s.branch.id: _seen(ranking, s, s.branch.id in totals_stated) for s in branches_to_argue_from(ranking)
    }


def current_recommendation(ranking: Ranking) -> Recommended | None:
    written = reversed(ranking.tree.recommendations)
    return next((one for one in written if not what_changed(ranking, one)), None)


def what_changed(ranking: Ranking, written: Recommended) -> str:
    """Why it is out of date. Empty if it is not."""
    tree, leader = ranking.tree, ranking.leader
    if not leader or leader.branch.id != written.leader:
        return f"it was written when {tree.branches[written.leader].title} led"
    if not leader.branch.is_as_seen(written.basis, written.scores):
        return "the leader's text or scores have changed since"
    if written.matrix is None:
        return ""
    if not written.matrix.keys() <= tree.branches.keys():
        return "an option that it weighs is gone"
    pairs = [
        (was, _seen(ranking, ranking.standings[id], was.total is not None))
        for id, was in written.matrix.items()
    ]
    if any((was.basis, was.scores) != (now.basis, now.scores) for was, now in pairs):
        return "text or scores that it was written from have changed since"
    second = runner_up(ranking)
    is_new = second and second.branch.id not in written.matrix
    if is_new or any(was.position != now.position for was, now in pairs):
        return "the options no longer stand as they did"
    if any(was.total != now.total for was, now in pairs) or written.settings not in (None, ranking.settings):
        return "figures that it states have changed since"
    return ""


def _seen(ranking: Ranking, standing: Standing, with_total: bool) -> Seen:
    scores = standing.branch.scores
    return Seen(
        basis=standing.branch.revision,
        scores={c.name: scores[c.name].shown(c) for c in ranking.tree.criteria if c.name in scores},
        position=position_in_words(ranking, standing),
        total=round(standing.total, 2) if with_total and standing.total is not None else None,
    )
