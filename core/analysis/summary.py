"""The whole analysis of a ranking, each part worked out when first asked for, and the same in plain words."""

from dataclasses import dataclass
from functools import cached_property

from ..tree.outcome import checked_verdict
from ..tree.ranking import Ranking
from ..tree.tree import Branch
from ..tree.words import listed
from .chances import win_chances
from .rivals import dominated
from .single_scores import Check, ScoreFlip, smallest_flip, worth_checking
from .weights import Hold, leader_holds

CLOSE_CHANCE = 0.5  # a rival with this much of the leader's chance is too close to call


@dataclass(frozen=True)
class Analysis:
    ranking: Ranking
    score_error: float  # of one model judgement, as a share of the scale's width
    any_weights: bool = False

    @cached_property
    def chances(self) -> dict[str, float]:
        """By branch, for those that have a total."""
        tree, settings, standings = self.ranking.tree, self.ranking.settings, self.ranking.standings
        if all(standing.total is None for standing in standings.values()):
            return {}
        chances = win_chances(tree, settings, self.score_error, "any" if self.any_weights else "with play")
        pairs = zip(standings.items(), chances.tolist(), strict=True)
        return {id: chance for (id, standing), chance in pairs if standing.total is not None}

    @cached_property
    def likeliest(self) -> list[Branch]:
        """The finalists and whatever else has a chance to speak of, most likely first."""
        standings, chances = self.ranking.best_first, self.chances
        branches = [s.branch for s in standings if s.finalist or chances.get(s.branch.id, 0) >= 0.005]
        return sorted(branches, key=lambda branch: -chances[branch.id])

    @cached_property
    def holds(self) -> dict[str, Hold]:
        return leader_holds(self.ranking)

    @cached_property
    def score_flip(self) -> ScoreFlip | None:
        return smallest_flip(self.ranking)

    @cached_property
    def checks(self) -> list[Check]:
        """The three scores most worth verifying."""
        return worth_checking(self.ranking, self.score_error)[:3]

    @cached_property
    def dominated(self) -> dict[str, Branch]:
        return dominated(self.ranking)

    @cached_property
    def close_rivals(self) -> list[Branch]:
        """Within the margin of the leader, or nearly as likely to be best."""
        if not (leader := self.ranking.leader):
            return []
        own = self._leaders_path
        bar = max(CLOSE_CHANCE * self.chances[leader.branch.id], 0.05)
        likely = (
            [] if self.any_weights else [id for id, p in self.chances.items() if p >= bar and id not in own]
        )
        ids = dict.fromkeys([standing.branch.id for standing in self.ranking.too_close] + likely)
        rivals = [self.ranking.tree.branches[id] for id in sorted(ids, key=lambda id: -self.chances[id])]
        return [rival for rival in rivals if not _same_answer(rival, leader.branch)]

    @property
    def agreeing(self) -> int:
        """How many scored paths reach the leader's answer, if several do and none reaches another."""
        leader, standings = self.ranking.leader, self.ranking.standings.values()
        answers = [s.branch for s in standings if s.branch.role == "answer" and s.total is not None]
        agreed = leader and len(answers) > 1 and all(_same_answer(a, leader.branch) for a in answers)
        return len(answers) if agreed else 0

    @property
    def is_unopposed(self) -> bool:
        """Nothing has a total but the leader and the steps that lead to it."""
        return all(id in self._leaders_path or s.total is None for id, s in self.ranking.standings.items())

    @property
    def headline(self) -> str:
        if not (leader := self.ranking.leader):
            return ""
        if plain_case := self._plain_case(leader.branch):
            return plain_case
        name, chance = leader.branch.name, self._chance_of(leader.branch)
        if self.any_weights:
            lead = f"{name} leads, and is best under {chance} of all possible priorities."
        elif rivals := self.close_rivals:
            names = listed(map(self._rival_name, rivals), most=3)
            lead = f"{name} leads, but {names} {'is' if len(rivals) == 1 else 'are'} too close to call."
        else:
            lead = f"{name} leads; its chance of being best is {chance}."
        return self._with_advice(lead)

    @property
    def after_verdict(self) -> str:
        """The headline for someone who has just read who leads."""
        if not (leader := self.ranking.leader):
            return ""
        if plain_case := self._plain_case(leader.branch):
            return plain_case
        return self._with_advice(f"Its {self.odds(leader.branch, most_rivals=1)}")

    def odds(self, leader: Branch, most_rivals: int) -> str:
        """The leader's chance beside its rivals', to follow "Its"."""
        own = self._leaders_path
        rivals = self.close_rivals or [branch for branch in self.likeliest if branch.id not in own][:1]
        theirs = [f"{self._chance_of(rival)} for {self._rival_name(rival)}" for rival in rivals[:most_rivals]]
        against = f", against {listed(theirs)}" if theirs else ""
        return f"chance of being best is {self._chance_of(leader)}{against}."

    @cached_property
    def _leaders_path(self) -> set[str]:
        leader = self.ranking.leader
        return {step.id for step in self.ranking.tree.path(leader.branch)} if leader else set()

    def _plain_case(self, leader: Branch) -> str:
        if leader.is_checked:
            return checked_verdict(leader)
        if self.is_unopposed:
            return f"{leader.name} has no scored rival, so there is nothing to compare it with."
        if self.agreeing:
            return f"{leader.name} leads, and all {self.agreeing} paths that reach an answer agree."
        return ""

    def _chance_of(self, branch: Branch) -> str:
        return in_words(self.chances[branch.id], self.any_weights)

    def _rival_name(self, rival: Branch) -> str:
        is_pruned = self.ranking.standings[rival.id].state == "pruned"
        return f"{rival.name} (pruned)" if is_pruned else rival.name

    def _with_advice(self, lead: str) -> str:
        # A line of reasoning has only the one score, whose name would mean nothing here.
        advice = (
            "Check {criterion} for {branch} first."
            if self.ranking.tree.brief.criteria
            else "Check “{branch}” first."
        )
        check = "".join(
            advice.format(criterion=c.criterion.name, branch=c.branch.name) for c in self.checks[:1]
        )
        return " ".join(filter(None, [lead, self.nearest_weight_flip, check]))

    @property
    def nearest_weight_flip(self) -> str:
        flips = [flip for hold in self.holds.values() for flip in weight_flips(hold)]
        if flips:
            return min(flips)[1]
        return "No single weight can change that." if len(self.holds) > 1 else ""

    @property
    def smallest_score_flip(self) -> str:
        if self.agreeing:
            return "No change to a score can favour another answer."
        if not (flip := self.score_flip):
            return "No change to a single score can change the leader." if self.ranking.leader else ""
        criterion, now = flip.criterion, flip.branch.scores[flip.criterion.name].shown(flip.criterion)
        to = criterion.amount(float(f"{flip.to:.4g}")) if criterion.is_measured else f"{round(flip.to, 2):g}"
        way = "rises" if flip.rises else "falls"
        change = f"{way} at all from {now}" if to == now else f"{way} from {now} past {to}"
        return f"{_who(flip.successor)} if {criterion.name} for {flip.branch.name} {change}."


def weight_flips(hold: Hold) -> list[tuple[float, str]]:
    """Each end of the range at which the leader changes: how far away it is, and the change in words."""
    flips = []
    if hold.low > 0 or hold.below:
        words = f"{_who(hold.below)} if {hold.criterion} falls below {hold.low:.0%} of the weight."
        flips.append((round(hold.share - hold.low, 9), words))
    if hold.high < 1 or hold.above:
        words = f"{_who(hold.above)} if {hold.criterion} rises above {hold.high:.0%} of the weight."
        flips.append((round(hold.high - hold.share, 9), words))
    return flips


def hold_in_words(hold: Hold, leader: Branch) -> str:
    if not (flips := weight_flips(hold)):
        return f"{leader.name} leads at any weight."
    span = f"{leader.name} leads from {hold.low:.0%} to {hold.high:.0%}."
    return " ".join([span, *(words for _, words in flips)])


def hold_in_brief(hold: Hold) -> str:
    """Short enough to stand under a slider."""
    ends = [("below", hold.low, hold.below, 0), ("above", hold.high, hold.above, 1)]
    flips = [(f"{side} {at:.0%}", who) for side, at, who, end in ends if who or at != end]
    if not flips:
        return "The leader holds at any weight"
    room = 26 if len(flips) == 1 else 10
    names = [who.name if who else "Nothing" for _, who in flips]
    names = [name if len(name) <= room else name[:room].rsplit(" ", 1)[0] + "…" for name in names]
    verb = " wins" if len(flips) == 1 else ""
    return ", ".join(f"{name}{verb} {where}" for name, (where, _) in zip(names, flips, strict=True))


def in_words(chance: float, precise: bool = False) -> str:
    """A chance rests on a rough idea of the errors, so it is given to the nearest 5%."""
    step = 1 if precise else 5
    percent = round(100 * chance / step) * step
    if percent <= 0:
        return f"under {step}%"
    if percent >= 100:
        return f"over {100 - step}%"
    return f"{percent}%" if precise else f"about {percent}%"


def _same_answer(one: Branch, other: Branch) -> bool:
    return one.role == other.role == "answer" and one.name.casefold() == other.name.casefold()


def _who(successor: Branch | None) -> str:
    return f"{successor.name} wins" if successor else "Nothing survives"
