"""How a capable judge is briefed on several scores at once, and the shape of its answer for each."""

from collections.abc import Sequence
from typing import Any

from ....tree.brief import Criterion, estimate_of, unknown_estimate
from ....tree.estimates import Estimate
from ....tree.tree import Branch, Tree
from ....tree.words import shortened
from ...reply_schemas import (
    QUANTITY,
    number_within,
    one_of,
    optional_words,
    or_null,
    shape,
    usually_null,
    words,
)
from ..cells import Cell
from ..prompt_text import branch_with_ancestors, score_in_words, title_and_description
from .prompts import anchors_of, criterion_definition, excerpts, score_with_reason, typed_values, with_scores

MOST_RIVALS_SHOWN = 12
LONGEST_RIVAL = 400  # characters

_FACTS = """\
- Judge this criterion alone, as these people mean it and for their situation. The others are judged \
separately, so keep out your overall liking for an option, and its fame.
- Rely first on what they state and on their documents, including their own findings about an option, even \
where your general impression differs: a weakness that they report on this criterion must show plainly in \
the answer, and a strength that they only hope for is not yet one. Then use what you know. What is said of \
one option says nothing about another, and a description's promises are not proof.
- Judge each as it would have to be to do the whole job that the problem states. If it does only part, count \
the missing part, or what they would have to build, buy or agree to get it, against it here.
- Write the reason first: the facts that decide it, and what sets this option apart from the others. It is \
shown alone beside the answer, so call options by name, never by number, and do not repeat the answer."""
_UNRESEARCHED = """
- Their research has brought out the drawbacks of the options that it covers. An option that it does not \
cover has such drawbacks too, in their setting, so name the likeliest and score it as it would probably \
stand after the same research, not as it is advertised."""
_SCORE = """\
- Then score it on the scale. {steps} Scores are absolute: all the options may be good, or all poor. Read \
them all before you score the first, so that one that is really better on this gets a higher score, and \
equals get the same. They will check each gap against what they know, so leave one only for a real \
difference on this criterion: not for a guess, nor for a drawback that another criterion counts.
- Give low and high only if a fact that you lack could move the score by a quarter of the scale or more.
- Give null only if you have nothing to go on, as with a private supplier that no document describes. \
General knowledge of well-known products and methods is enough to score on."""
_BREAK_TIES = "\n- They asked for a strict order: part near-equals by a small step, and tie only true equals."
_QUANTITY = """\
- Then give the likeliest value{unit}, for their scale of use. If you work it out, show the sum in the reason.
- Give low and high for the plausible range, unless the figure is stated.
- Give null only if you cannot even estimate it, as with a private quote that no document gives."""
_ANSWER = """\
- Then answer. Say yes if their documents or sound general knowledge show that it has this, and no if they \
show that it does not. A no rules the option out, so where you cannot tell, or it turns on a plan or a \
contract that you have not seen, say unknown. Silence in a document is not a no."""
_DOUBT = "\n- The doubt is the one thing to check that would most change your answer."
_DOUBT_TYPED = " If a value that they set for the option looks wrong, say so there."
_QUOTE = (
    "\n- For the quote, copy word for word the one sentence or phrase in the documents that bears most on "
    "your answer, from text about that option. Code checks it, and the answer is then shown as cited, so "
    "leave it empty unless the words themselves speak to this criterion."
)
_THOUGHTS = """\
Check each line's facts, logic and arithmetic yourself, and write what you find as the reason. Then score \
it from {low:g} (wrong, or a dead end) to {high:g} (certainly right). {steps} All may be good, or all poor."""
_VARIANT = """\
For each, first give the reason: what this one change does to that criterion, for these people. Then give \
the variant's own score or quantity, measured from the original's. Move it by as much as the change really \
matters, and weigh what it gives up as hard as what it gains. {steps} A gain counts only if the original, \
done competently, would not have it too: if you doubt the gain, give the original's number and say so. Give \
low and high only if a fact that you lack could move it a long way."""


def cells_by_field(cells: Sequence[Cell]) -> dict[str, Cell]:
    """Each cell under the name of the field in which the reply scores it."""
    stem = "criterion" if cells[0].baseline else "line" if cells[0].is_thought else "option"
    return {f"{stem}_{number}": cell for number, cell in enumerate(cells, 1)}


def judging_task(cells: Sequence[Cell], *, backwards: bool) -> str:
    """The task for several options on one criterion, or one variant on several criteria.

    `backwards` lists the rivals in reverse.
    """
    first = cells[0]
    if first.baseline:
        task = _on_a_variant(cells, first.baseline.parent)
    else:
        task = _on_thoughts(cells) if first.is_thought else _on_options(cells, backwards)
    return (
        task + _DOUBT + ("" if first.is_thought else _DOUBT_TYPED) + (_QUOTE if first.tree.evidence else "")
    )


def _on_options(cells: Sequence[Cell], backwards: bool) -> str:
    tree, criterion = cells[0].tree, cells[0].criterion
    others = _rivals(cells)[:: -1 if backwards else 1]
    rivals = "".join(_rival(tree, one, criterion) for one in others)
    listed = "".join(f"{field}) {_entry(cell)}" for field, cell in cells_by_field(cells).items())
    if rivals:
        is_scored = any(criterion.name in one.scores for one in others)
        fit = ". Any score here stands, so fit yours to it" * is_scored
        rivals = f"\nOther options, for comparison only{fit}:\n{rivals}"
    return (
        f'Judge each option below on "{criterion.name}".\n\n{_criterion(tree, criterion)}\n\n'
        f"The options, in no particular order:\n{listed}{rivals}\n"
        f"How to judge:\n{_FACTS}{_UNRESEARCHED * bool(tree.evidence)}\n{_how_to_answer(tree, criterion)}"
    )


def _on_thoughts(cells: Sequence[Cell]) -> str:
    tree, criterion, (low, high) = cells[0].tree, cells[0].criterion, cells[0].tree.brief.scale
    listed = "".join(f"{field}) {_entry(cell)}" for field, cell in cells_by_field(cells).items())
    return (
        f'Judge each line of reasoning below on "{criterion.name}".\n\n'
        f"{criterion_definition(criterion)}\n\n{listed}\n"
        + _THOUGHTS.format(low=low, high=high, steps=_steps(tree))
    )


def _on_a_variant(cells: Sequence[Cell], parent: Branch) -> str:
    tree, variant = cells[0].tree, cells[0].branch
    passages = list(dict.fromkeys(passage for cell in cells for passage in cell.passages))
    listed = "".join(f"{field}) {_from_the_parent(cell)}\n" for field, cell in cells_by_field(cells).items())
    return (
        "Judge a variant: an option with one real choice made differently. First the original.\n"
        f"{with_scores(tree, parent)}\nVariant: {title_and_description(variant)}\n"
        f"{excerpts(tree, passages)}\n"
        f"It keeps the original's scores, except these:\n{listed}\n{_VARIANT.format(steps=_steps(tree))}"
    )


def _criterion(tree: Tree, criterion: Criterion) -> str:
    _, _, anchors = anchors_of(tree, criterion).partition("\n")
    return f"{criterion_definition(criterion)}\n{anchors}".strip()


def _steps(tree: Tree) -> str:
    low, high = tree.brief.scale
    return "Half points are allowed." if high - low >= 2 else "Decimals are allowed."


def _how_to_answer(tree: Tree, criterion: Criterion) -> str:
    if criterion.must:
        return _ANSWER
    if criterion.is_measured:
        return _QUANTITY.format(unit=f", in {criterion.unit}" if criterion.unit else "")
    return _SCORE.format(steps=_steps(tree)) + (_BREAK_TIES if tree.brief.judging == "comparative" else "")


def _entry(cell: Cell) -> str:
    typed = typed_values(cell.tree, cell.branch, cell.tree.criteria)
    return (
        f"{branch_with_ancestors(cell.tree, cell.branch)}{_revisions(cell)}\n"
        + (f"  They set: {typed}\n" if typed else "")
        + excerpts(cell.tree, cell.passages)
    )


def _revisions(cell: Cell) -> str:
    reasons = dict.fromkeys(judgement.why for judgement in (cell.score.judgements if cell.score else ()))
    return "".join(f"\n  An earlier score was revised: {why}" for why in reasons if why)


def _rivals(cells: Sequence[Cell]) -> list[Branch]:
    """The options that this call does not judge. Of many, some from each part of the scale."""
    tree, name, judged = cells[0].tree, cells[0].criterion.name, {cell.branch.id for cell in cells}
    rivals = [b for b in tree.branches.values() if b.role == "approach" and b.is_live and b.id not in judged]
    if len(rivals) <= MOST_RIVALS_SHOWN:
        return rivals
    scored = sorted((b for b in rivals if name in b.scores), key=lambda branch: branch.scores[name].value)
    if len(scored) <= MOST_RIVALS_SHOWN:
        return [*scored, *(b for b in rivals if name not in b.scores)][:MOST_RIVALS_SHOWN]
    return [scored[n * (len(scored) - 1) // (MOST_RIVALS_SHOWN - 1)] for n in range(MOST_RIVALS_SHOWN)]


def _rival(tree: Tree, branch: Branch, criterion: Criterion) -> str:
    judged = f"  {criterion.name}: {shortened(score_with_reason(tree, branch, criterion), LONGEST_RIVAL)}\n"
    return f"- {shortened(title_and_description(branch), LONGEST_RIVAL)}\n" + judged * (
        criterion.name in branch.scores
    )


def _from_the_parent(cell: Cell) -> str:
    baseline = cell.baseline
    assert baseline
    bounds = zip(("least", "most"), baseline.bounds_for_a_sceptic, strict=True)
    ends = " and ".join(f"at {end} {bound:,.12g}" for end, bound in bounds if bound is not None)
    return (
        f'"{cell.criterion.name}". '
        f"The original has {score_in_words(cell.tree, cell.criterion, baseline.score)}. "
        f"The variant is said to do {baseline.direction}, so answer {ends}.{_revisions(cell)}"
    )


def reason_fields(cell: Cell) -> dict[str, Any]:
    quote = optional_words(20, "the exact words in the documents that the reason rests on, or empty")
    reason = words(45, "the facts that decide it, in two or three sentences")
    return {**({"quote": quote} if cell.tree.evidence else {}), "reason": reason}


DOUBT = optional_words(15, "a question to check before relying on this, or empty if it is certain")


def answer_shape(cell: Cell) -> Any:
    """The reason comes before the number, so that the number follows from it."""
    criterion, fields = cell.criterion, reason_fields(cell)
    if criterion.must:
        return shape("Judgement", **fields, answer=one_of(["yes", "no", "unknown"]), doubt=DOUBT)
    field = "value" if criterion.is_measured else "score"
    number = QUANTITY if criterion.is_measured else number_within(*cell.tree.brief.scale)
    if cell.is_thought:
        return shape("Judgement", **fields, score=number, doubt=DOUBT)
    if cell.baseline:
        fields[field] = number_within(*cell.baseline.bounds_for_a_sceptic)
    else:
        fields[field] = or_null(number, "the likeliest; null only if there is nothing to go on")
    for end in ("low", "high"):
        what = f"the {end} end of its range"
        is_estimate = criterion.is_measured and not cell.baseline
        fields[end] = (
            or_null(number, f"{what}; null if stated") if is_estimate else usually_null(number, what)
        )
    return shape("Judgement", **fields, doubt=DOUBT)


def estimate_in(answer: Any, cell: Cell) -> Estimate:
    """The ends of a range are put in order, and stretched to hold the likeliest value."""
    criterion, scale, given = cell.criterion, cell.tree.brief.scale, dict(answer)
    if criterion.must:
        return estimate_of(
            "unknown" if answer.answer == "unknown" else answer.answer == "yes", criterion, scale
        )
    value = given["value" if criterion.is_measured else "score"]
    ends = [given[end] for end in ("low", "high") if given.get(end) is not None]
    if value is None:
        is_range = len(ends) == 2 and (criterion.is_measured or tuple(sorted(ends)) != scale)
        return Estimate.of(*sorted(ends)) if is_range else unknown_estimate(criterion, scale)
    return Estimate.of(min([value, *ends]), value, max([value, *ends]))
