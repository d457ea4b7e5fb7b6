"""The closing argument: why the leader, why not each rival, the case against, and when to think again."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ....analysis.summary import Analysis
from ....models.calls import CallFailed
from ....models.profiles import Profile
from ....tree.errors import BranchwiseError
from ....tree.events import Recommended
from ....tree.grounds import MOST_ARGUED, MOST_SIDE_BY_SIDE, passes, rivals, seen, trailing_suggestions
from ....tree.ranking import Standing
from ....tree.tree import Branch
from ....tree.words import as_sentence, folded
from ...kind import Worker
from ...reply_schemas import list_of_roughly, one_of, or_null, shape, step, usually_null, words
from ..plans import current_sections
from .figures import GivenFigures, flag_figures
from .overview import bullets, challenge_in_words, overview, sections
from .prompts import prompt
from .quick_answer import wants_second_view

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

"why": It follows the option's name. Say what decides it, so that they could check the logic against the \
table: on which of their criteria it beats the best other option that they listed and on which it loses, and \
why the first matter more here. One concrete example often does the work of a paragraph. If the choice is \
clear, say so plainly. If it is close, or rests on accepting a weakness, say on what condition it is right.
{facts}{rivals}{other_idea}"against": What they give up, and the strongest honest objection. Face each \
drawback that their own documents give for it, and say how to contain it or why it is worth accepting. If \
nothing that they gave shows that it meets an important criterion, say so.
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
    "An expert's quick answer, given without the scores. Keep whatever is right and useful in it, above "
    "all its best argument and example, and meet any objection that it raises to the leader"
)
_FACTS = (
    '"facts": The cells of the table, which may be shown without the scores. Each says in one to five plain '
    'words how that option stands on that criterion, so that a glance shows which is better: "Yes, built '
    'in", "No", "Only with plug-ins", "$30 a seat". Follow their documents, in their strength of wording, '
    "and use the same words for the same fact. Where those are silent and you do not know, give null, "
    'which is shown as "Unconfirmed". Your other words must agree with the table, and need not repeat it.\n'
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
    "What to do if the likeliest obstacle to {name} turns out to be real: when, and why it would work. It is "
    "another option, named exactly, or a way round made from what they have, and it must be sure to meet the "
    "needs and dates that they state. Write whole sentences."
)
_NO_FALLBACK = "No other option meets the requirements, so say what to do if {name} fails, and when."
_REVIEW = """
## A draft, to improve
{draft}

Read this draft as the person deciding would, with their documents and the quick answer beside it. Under \
"faults", say frankly where the quick answer serves them better, and where the draft:
- states as fact what their documents do not establish, or contradicts them, its table or itself;
- buries the deciding argument, or does not tie it to the criteria that they weight most;
- has a fallback that is weak or uncertain, when their own options allow a better one;
- repeats itself, or spends words on set-up detail that has no bearing on whether the choice works.
Then write the record again with those mended. Keep the findings that the quick answer lacks, and make it no \
longer than the draft.
"""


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

    @cached_property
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

    def schema(self, **first: Any) -> Any:
        why_not = {
            field: words(25 if place < NEAR_RIVALS else 12, f"why not {one.branch.title}")
            for place, (field, one) in enumerate(self.rivals.items())
        }
        other = self.fallbacks and or_null(one_of(self.fallbacks), "null if it is not another option")
        option = {"option": other} if other else {}
        facts = {
            field: shape(
                "Facts",
                **{
                    f: or_null(words(4), f"{branch.title} on {c}, in about 4 words")
                    for f, c in self.criteria.items()
                },
            )
            for field, branch in self.tabled.items()
        }
        other_idea = usually_null(words(30), "an option that they did not list and should know of")
        return shape(
            "Recommendation",
            **first,
            why=words(70, "what decides it"),
            **({"facts": shape("Table", **facts)} if facts else {}),
            **({"why_not": shape("WhyNot", **why_not)} if why_not else {}),
            **({"other_idea": other_idea} if self.left_out else {}),
            against=words(40, "the strongest case against it"),
            verify=list_of_roughly(1, 2, step(30)),
            steps=list_of_roughly(3, 4, step(22)),
            fallback=shape("Fallback", **option, when=words(25, "when, what and why")),
            reopen=list_of_roughly(1, 1, step(14)),
            context=words(18, "the problem in one sentence"),
        )

    def event(self, reply: Mapping[str, Any], *, is_draft: bool) -> Recommended:
        ranking, leader, flag_miscalculated = self.analysis.ranking, self.leader, self.figures.flagged

        def claim(text: str) -> str:
            return flag_figures(ranking.tree, flag_miscalculated(text), self.figures.percentages)

        fallback, all_text = reply.get("fallback", {}), text_of(reply)
        # A trigger's threshold is a proposal and no claim of fact, so it is not marked as a guess.
        option, when = fallback.get("option") or "", flag_miscalculated(fallback.get("when", ""))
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
                self.tabled[field].id: {self.criteria[of]: claim(fact or "") for of, fact in cells.items()}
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

    def draft(so_far: dict[str, Any]) -> None:
        """Once the opening is there, and again when the table and the rivals are whole."""
        reached = so_far.keys() & {"why", "why_not", "against"}
        if "why" in so_far and not reached <= drafted:
            drafted.update(reached)
            worker.emit(argument.event(so_far, is_draft=True))

    reply = await _write(argument, argument.task, argument.schema(), worker, draft)
    if wants_second_view(analysis.ranking.tree.brief, profile):
        worker.emit(argument.event(reply.model_dump(), is_draft=True))
        task = argument.task + _REVIEW.format(draft=reply.model_dump_json())
        schema = argument.schema(faults=words(120, "what is wrong with the draft"))
        with suppress(BranchwiseError):  # the draft will do
            reply = await _write(argument, task, schema, worker)
    worker.emit(argument.event(reply.model_dump(exclude={"faults"}), is_draft=False))


async def _write(
    argument: _Argument,
    task: str,
    schema: Any,
    worker: Worker,
    on_partial: Callable[[dict[str, Any]], None] | None = None,
) -> Any:
    """A reply with a wrong figure is asked for once more."""
    with_wrong_figures: list[Any] = []

    def check(reply: Any) -> None:
        wrong = argument.figures.wrong_in(text_of(reply.model_dump(exclude={"faults"})))
        if wrong and not with_wrong_figures:
            with_wrong_figures.append(reply)
            raise ValueError(
                f"it states figures that are not those given ({'; '.join(wrong)}): correct or drop them"
            )

    asked = prompt(argument.analysis.ranking.tree, task, 4000)
    try:
        return await worker.ask(asked, schema, check=check, on_partial=on_partial)
    except CallFailed:
        if not with_wrong_figures:
            raise
        return with_wrong_figures[0]


def text_of(value: Any) -> str:
    """All the text of a reply, a line for each piece."""
    if isinstance(value, str | None):
        return value or ""
    return "\n".join(map(text_of, value.values() if isinstance(value, Mapping) else value))
