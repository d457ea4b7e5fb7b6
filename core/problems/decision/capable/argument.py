"""The closing argument: why the leader, why not each rival, the case against, and when to think again."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ....analysis.summary import Analysis
from ....models.calls import CallFailed
from ....models.profiles import Profile
from ....tree.events import Recommended
from ....tree.grounds import MOST_ARGUED, MOST_SIDE_BY_SIDE, passes, rivals, seen, trailing_suggestions
from ....tree.ranking import Standing
from ....tree.tree import Branch
from ....tree.words import as_sentence, folded
from ...kind import Worker
from ...reply_schemas import list_of_roughly, one_of, shape, step, usually_null, words
from ..plans import current_sections
from .figures import GivenFigures, flag_figures
from .overview import bullets, challenge_in_words, overview, sections
from .prompts import prompt

NEAR_RIVALS = 1
MOST_FACTS = 60  # cells; a larger table reads better as bare scores

_TASK = """## What to do
Write the record that recommends {name}. It is all that most people will read: a team lead should grasp it \
at one reading, be able to act on it, and find a sceptical colleague's objection answered. They know the \
problem, and see your fields in the order below. They have not seen the scores' reasons, the challenge, the \
plan or this message.

They could have asked an expert for a quick answer. Give them all that such an answer would, as clearly, \
and then what it would miss: here each option has been examined, and the leader attacked and planned.
- Argue from their constraints, their numbers and their documents, in their terms. A score is no reason. \
Keep apart what they told you and what you know or assume, and attribute to them nothing that they did not \
say.
- Your colleagues' notes hold guesses and slips. Pass on only what you are sure is true and matters here. \
Give no estimate of time or cost that their facts do not support.
- Write as you would speak to a respected colleague, in whole, natural sentences that need no second \
reading. To be brief, leave out a lesser point; never squeeze one into shorthand. Make each point once, \
and keep the whole in proportion to what is at stake. Name things: a product, a setting, an example.

"why": It follows the option's name. Say what decides it, so that they could repeat the logic: the need that \
matters most, and the facts that put this option ahead of the best other that they listed. If the choice is \
clear, say so plainly. If it is close, or rests on accepting a weakness, say on what condition it is right.
{facts}{rivals}{other_idea}"against": What they give up, and the strongest honest objection. Face each \
drawback that their own documents give for it, and say how to contain it or why it is worth accepting.
"verify": The cheapest real test or question to settle before committing, and what result would change the \
choice. Give a second only if it is as decisive. Ask for no more effort than the decision deserves.
"steps": What they must get right to make it work, in order. Cover what any expert would insist on for an \
organisation like theirs, above all for the needs and worries that they state, and include the one or two \
traps that only experience of this option reveals, each with its reason.
"fallback": {fallback}
"reopen": A different change in their situation that should reopen the decision. It follows "Revisit:", so \
begin with "If" or "When".
"context": The problem in one sentence, in the present tense, for someone who finds this record in a year.

The ranking follows from their own weights, and stands: argue for {name}, recommend nothing else, and claim \
no more certainty than there is. If it leads only because the criteria leave out something that matters, \
such as the work of adopting it, say so in "why", with what to choose if that counts. If they did not list \
it themselves, say what it is, and what it offers over the best that they did.

Scores, totals, weights and what would flip the ranking are printed by code: leave them out, and call no \
rival third or fourth. Show the working of any sum, as in "40 seats at $12 is $480 a month". A price or rate \
that is not given above, or worked out from what is, gets marked as unverified, so give one only if the \
choice needs it. Invent no threshold or deadline.
"""
_QUICK_ANSWER = (
    "An expert's quick answer, given without the scores. Keep whatever is right and useful in it, in words "
    "as direct, and meet any objection that it raises to the leader"
)
_FACTS = (
    '"facts": The cells of a table. Code rates each from its score, and you add the one fact behind that, in '
    'two to five plain words: "no reviewer limit", "$30 a seat". Use their own facts where there are any, '
    'and begin an assumption with "probably". Your other words need not repeat the table.\n'
)
_RIVALS = (
    '"why_not": For each rival, what decides against it for these people, and for a near one what is best '
    "about it. If it is ruled out, name the requirement that it fails. If they did not list it, first say "
    "what it is. Its name is printed before your words.\n"
)
_OTHER_IDEA = (
    '"other_idea": The record leaves out {names}, which they did not list and which trail. If they would '
    "thank you for hearing of one, because it remedies the leader's main weakness or suits a likely turn of "
    "events, say what it is and when to use it. Otherwise give null. Name none of them in any other field "
    'but its own "why_not".\n'
)
_FALLBACK = (
    "The option to turn to if the main risk of {name} comes true: when, and why it would then be better. "
    "Write whole sentences that name it exactly."
)
_NO_FALLBACK = "No other option meets the requirements, so say what to do if {name} fails, and when."


@dataclass(frozen=True)
class _Argument:
    analysis: Analysis
    leader: Branch
    profile: Profile

    @cached_property
    def rivals(self) -> dict[str, Standing]:
        """By field of the reply."""
        return {f"rival_{n}": one for n, one in enumerate(rivals(self.analysis.ranking, MOST_ARGUED), 1)}

    @cached_property
    def fallbacks(self) -> list[str]:
        only_named = trailing_suggestions(self.analysis.ranking)
        shown = (rival for rival in self.rivals.values() if passes(rival) and rival not in only_named)
        return list(dict.fromkeys(rival.branch.title for rival in shown))

    @cached_property
    def left_out(self) -> str:
        """The names of the suggestions that the short record does not show."""
        return "; ".join(one.branch.title for one in trailing_suggestions(self.analysis.ranking))

    @cached_property
    def tabled(self) -> dict[str, Branch]:
        """The options that the short record sets side by side, by field of the reply."""
        only_named = trailing_suggestions(self.analysis.ranking)
        shown = [self.leader, *(one.branch for one in self.rivals.values() if one not in only_named)]
        rows, columns = len(shown), len(self.criteria)
        fits = min(rows, columns) <= MOST_SIDE_BY_SIDE and rows * columns <= MOST_FACTS
        return {f"option_{n}": branch for n, branch in enumerate(shown, 1)} if fits and self.criteria else {}

    @cached_property
    def criteria(self) -> dict[str, str]:
        """Those whose score needs a fact beside it: a quantity or a yes is one already."""
        names = (c.name for c in self.analysis.ranking.tree.criteria if c.holds == "score")
        return {f"criterion_{n}": name for n, name in enumerate(names, 1)}

    @cached_property
    def figures(self) -> GivenFigures:
        return GivenFigures(self.analysis)

    @property
    def task(self) -> str:
        tree, name = self.analysis.ranking.tree, self.leader.title
        plan = (f"{title}: {' '.join(lines)}" for title, lines in current_sections(self.leader).items())
        challenge = tree.challenge_of(self.leader)
        found = {
            "What a colleague found by attacking the leader": challenge_in_words(tree, self.leader),
            "A colleague's plan for the leader": bullets(plan),
            _QUICK_ANSWER: challenge.quick_answer if challenge else "",
        }
        fallback = (_FALLBACK if self.fallbacks else _NO_FALLBACK).format(name=name)
        parts = {
            "facts": _FACTS * bool(self.tabled),
            "rivals": _RIVALS * bool(self.rivals),
            "other_idea": self.left_out and _OTHER_IDEA.format(names=self.left_out),
        }
        task = _TASK.format(name=name, fallback=fallback, **parts)
        return overview(self.analysis, self.leader, self.profile) + sections(found) + task

    @property
    def schema(self) -> Any:
        why_not = {
            field: words(25 if place < NEAR_RIVALS else 12, f"why not {one.branch.title}")
            for place, (field, one) in enumerate(self.rivals.items())
        }
        option = {"option": one_of(self.fallbacks)} if self.fallbacks else {}
        facts = {
            field: shape("Facts", **{f: words(4, f"{branch.title} on {c}") for f, c in self.criteria.items()})
            for field, branch in self.tabled.items()
        }
        other_idea = usually_null(words(30), "an option that they did not list and should know of")
        return shape(
            "Recommendation",
            why=words(65, "what decides it"),
            **({"facts": shape("Table", **facts)} if facts else {}),
            **({"why_not": shape("WhyNot", **why_not)} if why_not else {}),
            **({"other_idea": other_idea} if self.left_out else {}),
            against=words(40, "the strongest case against it"),
            verify=list_of_roughly(1, 2, step(30)),
            steps=list_of_roughly(3, 5, step(20)),
            fallback=shape("Fallback", **option, when=words(25, "when to choose it instead, and why")),
            reopen=list_of_roughly(1, 1, step(14)),
            context=words(18, "the problem in one sentence"),
        )

    def event(self, reply: Mapping[str, Any], *, is_draft: bool) -> Recommended:
        ranking, leader, flag_miscalculated = self.analysis.ranking, self.leader, self.figures.flagged

        def claim(text: str) -> str:
            return flag_figures(ranking.tree, flag_miscalculated(text), self.figures.percentages)

        fallback, all_text = reply.get("fallback", {}), text_of(reply)
        # A trigger's threshold is a proposal and no claim of fact, so it is not marked as a guess.
        option, when = fallback.get("option", ""), flag_miscalculated(fallback.get("when", ""))
        turn_to = [when] if folded(option) in folded(when) else [option, when]
        return Recommended(
            leader=leader.id,
            basis=leader.revision,
            scores=leader.values,
            matrix=seen(ranking, self.figures.totals_in(all_text)),
            settings=ranking.settings if self.figures.depends_on_sliders(all_text) else None,
            why=claim(reply["why"]),
            rivals={self.rivals[f].option.id: claim(text) for f, text in reply.get("why_not", {}).items()},
            facts={
                self.tabled[field].id: {self.criteria[of]: claim(fact) for of, fact in cells.items()}
                for field, cells in reply.get("facts", {}).items()
            },
            other_idea=claim(reply.get("other_idea") or ""),
            against=claim(reply.get("against", "")),
            fallback=" ".join(map(as_sentence, filter(None, turn_to))),
            reopen=tuple(map(flag_miscalculated, reply.get("reopen", ()))),
            to_verify=tuple(map(flag_miscalculated, reply.get("verify", ()))),
            steps=tuple(map(flag_miscalculated, reply.get("steps", ()))),
            context=claim(reply.get("context", "")),
            is_draft=is_draft,
        )


async def argue(analysis: Analysis, leader: Branch, profile: Profile, worker: Worker) -> None:
    argument = _Argument(analysis, leader, profile)
    drafted: set[str] = set()
    with_wrong_figures: list[Any] = []

    def draft(so_far: dict[str, Any]) -> None:
        """Once the opening is there, and again when the reasons and the rivals are whole."""
        reached = so_far.keys() & {"why", "why_not", "against"}
        if "why" in so_far and not reached <= drafted:
            drafted.update(reached)
            worker.emit(argument.event(so_far, is_draft=True))

    def check(reply: Any) -> None:
        wrong = argument.figures.wrong_in(text_of(reply.model_dump()))
        if wrong and not with_wrong_figures:
            with_wrong_figures.append(reply)
            raise ValueError(
                f"it states figures that are not those given ({'; '.join(wrong)}): correct or drop them"
            )

    asked = prompt(analysis.ranking.tree, argument.task, 4000)
    try:
        reply = await worker.ask(asked, argument.schema, check=check, on_partial=draft)
    except CallFailed:
        if not with_wrong_figures:
            raise
        (reply,) = with_wrong_figures
    worker.emit(argument.event(reply.model_dump(), is_draft=False))


def text_of(value: Any) -> str:
    """All the text of a reply, a line for each piece."""
    if isinstance(value, str | None):
        return value or ""
    return "\n".join(map(text_of, value.values() if isinstance(value, Mapping) else value))
