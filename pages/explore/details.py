"""One branch in full: its text, its scores and their reasons, and what became of it."""

import streamlit as st

from core.reports.disagreement import judges_disagree
from core.reports.graph import appearances, current_changes
from core.reports.provenance import (
    PLAN_OUT_OF_DATE,
    anchor_lines,
    changes_in_brief,
    direction,
    gains_and_losses,
    has_old_plan,
    history,
    lineage,
    own_marks,
    quotation,
    source_on,
)
from core.store.exploration import Exploration
from core.tree.branch import Change
from core.tree.brief import Criterion
from core.tree.outcome import hybrid_result
from core.tree.ranking import Ranking, Standing
from core.tree.shortfalls import risks
from core.tree.tree import Branch, Tree
from core.workspace.work_left import undeveloped
from pages.explore.board import select_branch
from pages.explore.branch_steering import branch_actions
from pages.explore.calls import model_calls
from pages.explore.evidence import citation_button
from pages.shared.refusals import or_say_why
from pages.shared.roles import can_edit
from pages.shared.text import plain
from pages.shared.workspace import workspace

_CHANGE_MARKS = {"Better": ":green[▲]", "Worse": ":red[▼]", "Changed": ":gray[◆]"}


def branch_details(
    exploration: Exploration, ranking: Ranking, selected: Branch | None, *, running: bool
) -> None:
    """With nothing selected, the leader."""
    standing = ranking.standings[selected.id] if selected else ranking.leader
    with st.container(gap="xsmall", key="details"):
        if not selected and ranking.tree.branches:
            sliders = "" if ranking.tree.brief.is_checked else " Sliders never call the model."
            st.caption(f"Click any branch to read it.{sliders}")
        if not standing:
            return
        with st.container(horizontal=True, wrap=False):
            with st.container(gap="xsmall"):
                _heading(ranking, standing)
            if selected:
                st.button(
                    "Close",
                    key="close-details",
                    type="tertiary",
                    icon=":material/close:",
                    on_click=select_branch,
                    args=[exploration, None],
                )
        if can_edit(exploration):
            branch_actions(exploration, ranking, standing.branch)
        _fate(ranking, standing)
        _risks(ranking, standing.branch)
        _next_steps(exploration, ranking, standing.branch)
        if selected:  # the leader's path is in the verdict
            _earlier_steps(ranking.tree, selected)
        changes = current_changes(ranking.tree, standing.branch)
        _changes(changes)
        _text(standing.branch, changes)
        _family(exploration, ranking, standing.branch)
        _scores(exploration, ranking.tree, standing.branch, changes)
        _anchors(ranking.tree)
        _plan(exploration, standing, running=running)
        _doubts(ranking.tree, standing.branch)
        model_calls(exploration, selected.id if selected else None)


def _heading(ranking: Ranking, standing: Standing) -> None:
    tree, branch = ranking.tree, standing.branch
    look = appearances(ranking, [standing])[branch.id]
    facts = [look["status"]]
    if look["total"]:
        word = "total" if tree.brief.criteria else "support" if standing.paths > 1 else "score"
        facts.append(f"{word} {look['total']} of {tree.brief.scale[1]:g}")
    facts += [*lineage(tree, branch), *own_marks(branch)]
    st.subheader(plain(branch.name), anchor=False)
    st.caption(plain(" · ".join(facts)))


def _fate(ranking: Ranking, standing: Standing) -> None:
    if result := hybrid_result(ranking, standing):
        st.caption(plain(result))
    if standing.state == "pruned":
        st.info(plain(standing.why), icon=":material/content_cut:")
    elif standing.why:
        st.caption(plain(standing.why))


def _risks(ranking: Ranking, branch: Branch) -> None:
    if found := risks(ranking.tree, ranking.settings, branch):
        st.warning("\n\n".join(map(plain, found.values())), icon=":material/help:")


def _next_steps(exploration: Exploration, ranking: Ranking, branch: Branch) -> None:
    if failures := ranking.tree.failures_of(branch.id):
        st.error("\n\n".join(map(plain, failures[:3])))
    if not can_edit(exploration):
        return
    if failures:
        st.button(
            "Retry",
            icon=":material/refresh:",
            on_click=or_say_why(workspace().steering.retry),
            args=[exploration, branch.id],
        )
    if branch in undeveloped(ranking):
        st.button(
            "Develop",
            type="primary",
            help="Asks the model to work this out further",
            on_click=or_say_why(workspace().steering.develop),
            args=[exploration, [branch.id]],
        )


def _earlier_steps(tree: Tree, branch: Branch) -> None:
    if branch.role in ("step", "answer"):
        _list("The steps before it", [step.description for step in tree.path(branch)[:-1]])


def _changes(changes: list[Change]) -> None:
    if changes:
        marks = [_CHANGE_MARKS[direction(change)] for change in changes]
        lines = zip(marks, gains_and_losses(changes), strict=True)
        st.markdown("\n\n".join(f"{mark} {plain(line)}" for mark, line in lines))


def _family(exploration: Exploration, ranking: Ranking, branch: Branch) -> None:
    """The grid lists only the variant that stands for an option, so the keyboard reaches the others here."""
    tree = ranking.tree
    variants = [ranking.standings[id] for id in branch.variants if not tree.branches[id].is_set_aside]
    if not variants:
        return
    looks = appearances(ranking, variants)
    with st.container(gap=None, key="variants"):
        st.markdown("**Variants**")
        for variant in (standing.branch for standing in variants):
            st.button(
                plain(variant.name),
                key=f"variant-{variant.id}",
                type="tertiary",
                icon=":material/subdirectory_arrow_right:",
                on_click=select_branch,
                args=[exploration, variant.id],
            )
            look = looks[variant.id]
            facts = [look["status"], look["total"], changes_in_brief(current_changes(tree, variant))]
            st.caption(plain(" · ".join(filter(None, facts))))


def _text(branch: Branch, changes: list[Change]) -> None:
    # A small model's variant is described by nothing but the reasons for its changes.
    unsaid = branch.description
    for change in changes:
        unsaid = unsaid.replace(change.after.reason, "")
    if unsaid.strip() not in ("", branch.name):
        st.markdown(plain(branch.description))
    if branch.assumption:
        st.markdown(f"**Assumes:** {plain(branch.assumption)}")


def _scores(exploration: Exploration, tree: Tree, branch: Branch, changes: list[Change]) -> None:
    if tree.brief.is_checked:  # the number only orders the search
        st.markdown("\n\n".join(plain(score.reason) for score in branch.scores.values()))
        return
    # As few elements as can be, since the panel is redrawn at each move of a slider.
    waiting, explained = [], {change.criterion.name for change in changes}
    for criterion in tree.criteria:
        waiting.append(_score(tree, branch, criterion, with_reason=criterion.name not in explained))
        if (score := branch.scores.get(criterion.name)) and score.citation:
            with st.container(gap=None):
                st.markdown("\n\n".join(waiting))
                citation_button(exploration, branch, criterion.name, score.citation)
            waiting = []
    if waiting:
        st.markdown("\n\n".join(waiting))


def _score(tree: Tree, branch: Branch, criterion: Criterion, *, with_reason: bool) -> str:
    name = (
        f"**{plain(criterion.name) if tree.brief.criteria else 'This path'}**"
        + " :small[must-have]" * criterion.must
    )
    if not (score := branch.scores.get(criterion.name)):
        return f"{name} :gray-badge[{'unknown' if criterion.must else 'not scored'}]"
    is_plain = criterion.holds == "score" and score.estimate.low is None
    value = score.shown(criterion) + f" of {tree.brief.scale[1]:g}" * is_plain
    colour = "blue" if score.source == "typed" else "orange" if judges_disagree(score, criterion) else "gray"
    origin = f":{colour}[:small[{plain(source_on(tree, branch, criterion))}]]"
    reason, quote = score.reason if with_reason else "", quotation(score)
    lines = [
        f"{name} :gray-background[**{plain(value)}**] {origin}",
        plain(reason),
        plain(quote),
    ]
    lines += [f":gray[:small[{plain(' '.join(line.split()))}]]" for line in history(score, criterion)]
    return "  \n".join(filter(None, lines))


def _anchors(tree: Tree) -> None:
    anchored = {c.name: lines for c in tree.criteria if (lines := anchor_lines(tree, c))}
    if anchored:
        with st.expander("What the scores mean", key="anchors"):
            for name, lines in anchored.items():
                _list(name, lines)


def _plan(exploration: Exploration, standing: Standing, *, running: bool) -> None:
    branch = standing.branch
    if branch.sections:
        st.markdown("**The plan**")
    if has_old_plan(branch):
        st.warning(PLAN_OUT_OF_DATE, icon=":material/history:")
        if not standing.finalist:
            st.caption("Only a finalist's plan is rewritten.")
        elif not running and can_edit(exploration):
            st.button(
                "Rewrite the plan", on_click=or_say_why(workspace().steering.rewrite), args=[exploration]
            )
    for title, items in branch.sections.items():
        _list(title, list(items))


def _doubts(tree: Tree, branch: Branch) -> None:
    doubts = {name: score.doubt for name, score in branch.scores.items() if score.doubt}
    _list(
        "To verify", [f"{name}: {doubt}" if tree.brief.criteria else doubt for name, doubt in doubts.items()]
    )


def _list(title: str, items: list[str]) -> None:
    if items:
        st.markdown("\n".join([f"**{plain(title)}**", *(f"- {plain(item)}" for item in items)]))
