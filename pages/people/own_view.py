"""One person gives their weights, scores and comment, and sees their own ranking. It shows nobody else's."""

import math
from collections.abc import Callable
from typing import Any

import streamlit as st

from core.analysis.track import Track
from core.reports.blocks import Entry, Table, column
from core.reports.provenance import anchor_lines
from core.reports.together import own_scores
from core.store.exploration import Exploration
from core.tree.brief import Criterion
from core.tree.errors import InputError
from core.tree.grounds import passes
from core.tree.group import as_seen_by
from core.tree.outcome import incomplete, who_leads
from core.tree.people import view_of
from core.tree.ranking import Ranking, rank
from core.tree.scores import as_given
from core.tree.tree import Branch, Tree
from core.tree.typed_values import as_typed_text, read_typed
from core.tree.view import View
from pages.compare import report_view
from pages.shared.refusals import or_say_why
from pages.shared.text import plain
from pages.shared.workspace import workspace

MOST_OPTIONS = 10
FIELDS_IN_A_ROW = 2


def own_view(exploration: Exploration, person: str, *, can_accept: bool = True) -> None:
    """Each change is saved at once. The person need not have a view yet."""
    tree = exploration.tree.shared
    given = view_of(tree, person)
    view = given or View(person, tree.settings.weights)
    weights, scores, result = st.columns(3, gap="large")
    with weights:
        st.subheader("1. What matters", anchor=False)
        with st.container(gap="xxsmall"):
            for criterion in (criterion for criterion in tree.criteria if not criterion.must):
                _weight(exploration, tree, view, criterion)
        if can_accept and not given:
            give = or_say_why(workspace().people.give)
            st.button("These weights are mine", type="primary", on_click=give, args=[exploration, person])
    with scores:
        st.subheader("2. Scores and a comment", anchor=False)
        _scores(exploration, tree, view)
        _comment(exploration, view)
    with result, st.container(key="own-ranking"):
        _ranking(view, rank(as_seen_by(tree, view)))


def colleagues_view(tree: Tree, view: View) -> None:
    """One that may be read and not changed."""
    given, result = st.columns(2, gap="large")
    with given:
        st.subheader("What matters to them", anchor=False)
        shares = [[Entry(name), Entry(f"{share:.0%}")] for name, share in view.shares.items() if share]
        report_view.blocks([Table([column("Criterion"), column("Weight")], shares)])
        if view.comment:
            st.markdown(plain(f"“{view.comment}”"))
    with result:
        _ranking(view, rank(as_seen_by(tree, view)))


def _saved(
    exploration: Exploration, view: View, field: str, value: object, save: Callable[[Any], object]
) -> dict[str, Any]:
    """A widget's arguments, so that it saves each change and follows an undo or another tab."""
    key = f"view-{exploration.id}-{view.name!r}-{field}"
    arguments = {"key": key, "on_change": or_say_why(lambda: save(st.session_state[key]))}
    if st.session_state.get(key, value) != value:  # setting it needlessly would wipe what is being typed
        st.session_state[key] = value
        return arguments
    # The session's value reaches the browser once only. If that draw is cut short, the widget starts from
    # its default, which the next change would save.
    return arguments | {"value": value}


def _weight(exploration: Exploration, tree: Tree, view: View, criterion: Criterion) -> None:
    name, track = criterion.name, Track.of(criterion.name, tree.criteria)

    def save(weight: float) -> None:
        workspace().people.give(exploration, view.name, weights={name: weight})

    st.slider(
        f"{plain(name)} · **{view.shares.get(name, 0):.0%}**",
        0.0,
        track.knee * math.ceil(max(track.knee, *view.weights.values()) / track.knee),
        step=track.step,
        format="%.3g",
        help=plain(criterion.meaning) or None,
        **_saved(exploration, view, f"weight-{name}", float(view.weights[name]), save),
    )


def _scores(exploration: Exploration, tree: Tree, view: View) -> None:
    branches = {
        branch.id: branch
        for standing in rank(tree).options
        for branch in (standing.branch, *tree.family(standing.option))
        if branch is standing.branch or branch.is_live
    }
    if not branches:
        st.caption("There are no options to score yet.")
        return
    titles = [branch.title for branch in branches.values()]
    id = st.selectbox(
        "Score an option differently (optional)",
        branches,
        format_func=lambda id: branches[id].title + f" ({id})" * (titles.count(branches[id].title) > 1),
        key=f"view-{exploration.id}-option",
    )
    for first in range(0, len(tree.criteria), FIELDS_IN_A_ROW):
        for place, criterion in zip(st.columns(FIELDS_IN_A_ROW), tree.criteria[first:], strict=False):
            with place:
                _score(exploration, tree, view, branches[id], criterion)
    st.caption("An empty box accepts the shared score. Type a number, a range such as 2-4, or ?.")


def _score(exploration: Exploration, tree: Tree, view: View, branch: Branch, criterion: Criterion) -> None:
    name, scale = criterion.name, tree.brief.scale
    # A variant's inherited score is its parent's, so it is changed there.
    owner = branch if (branch.id, name) in view.scores else tree.where_set(branch, name)
    own, shared = view.scores.get((owner.id, name)), branch.scores.get(name)

    def save(text: str) -> None:
        try:
            value = read_typed(text, criterion, scale) if text.strip() else None
        except InputError as error:
            raise InputError(f"“{text[:40]}” was not saved. {error}") from None
        workspace().people.give(exploration, view.name, scores={owner.id: {name: value}})

    takes = (
        "yes or no"
        if criterion.must
        else criterion.unit or "{:g} to {:g}".format(*scale) * (not criterion.is_measured)
    )
    about = [
        criterion.meaning,
        *anchor_lines(tree, criterion),
        f"Shared: {shared.shown(criterion)}. {shared.reason}" if shared else "",
        f"It is the same score as for {owner.title}." if owner.id != branch.id else "",
    ]
    st.text_input(
        plain(f"{name} ({takes})" if takes else name),
        placeholder=f"Shared: {shared.likeliest(criterion)}" if shared else "Not scored",
        help=plain("\n".join(filter(None, about))) or None,
        **_saved(
            exploration,
            view,
            f"score-{owner.id}-{name}",
            as_typed_text(as_given(own, criterion, scale)) if own else "",
            save,
        ),
    )


def _comment(exploration: Exploration, view: View) -> None:
    def save(text: str) -> None:
        workspace().people.give(exploration, view.name, comment=text)

    st.text_area(
        "Comment (optional)",
        placeholder="What the figures miss. Reports quote it.",
        height=80,
        **_saved(exploration, view, "comment", view.comment, save),
    )


def _ranking(view: View, ranking: Ranking) -> None:
    st.subheader(plain(f"For {view.name}, {who_leads(ranking)}"), anchor=False)
    if warning := incomplete(ranking):
        st.warning(plain(warning), icon=":material/warning:")
    rows = [
        [
            Entry(
                one.branch.title, [one.why] * bool(one.why and not passes(one)), strong=one is ranking.leader
            ),
            Entry("–" if one.total is None else f"{one.total:.2f}"),
        ]
        for one in ranking.options[:MOST_OPTIONS]
    ]
    if rows:
        report_view.blocks([Table([column("Option"), column("Total")], rows)])
    if view.scores:
        st.caption(plain("\n".join(["Own scores:", *own_scores(ranking.tree, view, 30)])))
