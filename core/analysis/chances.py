"""Each branch's chance of being the leader, by seeded Monte Carlo over scores and weights (SMAA)."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np

from ..tree.pruning import Flags, Floats, Indices, decide, matrix_of
from ..tree.settings import Settings
from ..tree.tree import Tree
from .uncertainty import SHARED_VARIANCE, beliefs_of

Weights = Literal["as set", "with play", "any"]

WEIGHT_PLAY = 0.25  # each weight is multiplied by a log-normal factor with this sigma
INHERITED = 0.9  # the correlation between the errors of an approach and of its only plan
MOST_DRAWS, FEWEST_DRAWS = 20_000, 300
MOST_VALUES = 1_200_000  # large trees get fewer draws, to keep up with a slider


@dataclass(frozen=True, eq=False)
class Draws:
    """Branch × criterion × draw. They do not depend on the sliders, so moving one reuses them."""

    noise: Floats
    scores: Floats
    over_limit: Flags


def win_chances(tree: Tree, settings: Settings, score_error: float, weights: Weights = "with play") -> Floats:
    """In the order of the tree's branches. They fall short of 1 by the chance that nothing survives."""
    chances: Floats = wins(tree, settings, draws_of(tree, score_error), weights).mean(axis=1)
    return chances


def wins(tree: Tree, settings: Settings, draws: Draws, weights: Weights) -> Floats:
    """Branch × draw: 1 for the leader, shared among ties."""
    matrix = matrix_of(tree)
    drawn = matrix.weights(settings)[:, None]
    if weights != "as set":
        factors = _weight_factors(weights, len(matrix.criteria), _count(tree))[
            _by_name(list(matrix.criteria))
        ]
        drawn = factors if weights == "any" else drawn * factors
    leaders = decide(
        matrix, settings, scores=draws.scores, weights=drawn, over_limit=draws.over_limit
    ).leaders
    shares: Floats = leaders / np.maximum(leaders.sum(axis=0), 1)
    return shares


@lru_cache(maxsize=2)
def draws_of(tree: Tree, score_error: float, shared: float = SHARED_VARIANCE) -> Draws:
    matrix, beliefs = matrix_of(tree), beliefs_of(tree)
    errors = beliefs.errors(score_error, shared)
    if not errors.any():
        return Draws(np.zeros((*errors.shape, 1)), matrix.scores[:, :, None], matrix.over_limit[:, :, None])
    paths = ["\n".join(step.name for step in tree.path(branch)) for branch in tree.branches.values()]
    noise = _normals(*errors.shape, _count(tree))[np.ix_(_by_name(paths), _by_name(list(matrix.criteria)))]
    if shared:  # what a plan inherits is a blind spot, and settling draws none
        _inherit_errors(tree, noise)
    values = noise * errors[:, :, None]
    values += beliefs.values[:, :, None]
    return Draws(noise, beliefs.scores(values), values < beliefs.limits[:, None])


def _inherit_errors(tree: Tree, noise: Floats) -> None:
    """A judge that is wrong about an approach is wrong about its only plan in the same way. With errors of
    its own, a developed option would have to be lucky twice, and an undeveloped one only once."""
    rows = {id: row for row, id in enumerate(tree.branches)}
    for row, branch in enumerate(tree.branches.values()):  # a parent comes before its children
        if branch.role == "plan" and branch.parent and len(tree.children(branch.parent)) == 1:
            noise[row] = INHERITED * noise[rows[branch.parent]] + (1 - INHERITED**2) ** 0.5 * noise[row]


def _count(tree: Tree) -> int:
    per_draw = len(tree.branches) * (len(tree.criteria) if beliefs_of(tree).judgements.any() else 2)
    return int(np.clip(MOST_VALUES // max(per_draw, 1), FEWEST_DRAWS, MOST_DRAWS)) // 2 * 2


def _by_name(names: list[str]) -> Indices:
    """Random numbers are dealt by name, so the order of options or criteria changes nothing."""
    return np.argsort(sorted(range(len(names)), key=names.__getitem__))


@lru_cache(maxsize=2)
def _normals(branches: int, criteria: int, draws: int) -> Floats:
    half = np.random.default_rng(1).standard_normal((branches, criteria, draws // 2))
    return np.concatenate([half, -half], axis=2)  # mirrored draws halve the work and steady the estimate


@lru_cache(maxsize=4)
def _weight_factors(weights: Weights, criteria: int, draws: int) -> Floats:
    chance = np.random.default_rng(2)
    if weights == "any":
        return chance.exponential(size=(criteria, draws))  # once normalised, uniform on the simplex
    return chance.lognormal(sigma=WEIGHT_PLAY, size=(criteria, draws))
