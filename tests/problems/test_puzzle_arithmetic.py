import random
from fractions import Fraction
from functools import cache
from itertools import permutations

import pytest

from core.problems.puzzle import Puzzle, check, generate, read_puzzle, solve
from core.problems.puzzle.arithmetic import Term, legal_moves
from core.tree.errors import InputError

EASY = Puzzle((4, 5, 6, 10))


@cache
def everything_made(values):
    """Brute force that shares nothing with the solver."""
    if len(values) == 1:
        return set(values)
    made = set()
    for i, j in permutations(range(len(values)), 2):
        a, b, rest = values[i], values[j], [v for k, v in enumerate(values) if k not in (i, j)]
        for value in {a + b, a - b, a * b, Fraction(a) / b if b else a + b}:
            made |= everything_made(tuple(sorted([*rest, value])))
    return made


def moves_reach(terms, target):
    if len(terms) == 1:
        return terms[0].value == target
    return any(moves_reach(move.leaves, target) for move in legal_moves(terms, target))


def test_the_solver_and_the_legal_moves_agree_with_brute_force():
    chance, outcomes = random.Random(1), set()
    for size in [1, 2, 3, 3, 4, 4] * 8:
        numbers = tuple(chance.randint(chance.choice([-4, 0, 0]), 9) for _ in range(size))
        for target in (0, chance.randint(-30, -1), chance.randint(1, 60)):
            puzzle, possible = Puzzle(numbers, target), target in everything_made(numbers)
            found = solve(puzzle)
            assert bool(found) == possible == moves_reach([Term.of(n) for n in numbers], target), puzzle
            assert not found or check(puzzle, found).is_solution
            outcomes.add(possible)
    assert outcomes == {True, False}


def test_the_solver_misses_nothing_with_five_numbers():
    numbers = (0, 1, 2, 2, 7)
    for target in range(20, 50):
        assert bool(solve(Puzzle(numbers, target))) == (target in everything_made(numbers))


@pytest.mark.parametrize(
    "puzzle", [Puzzle((3, 3, 8, 8)), Puzzle((1, 5, 5, 5)), Puzzle((25, 50, 75, 100, 3, 6), 952)]
)
def test_puzzles_known_to_be_hard_are_solved(puzzle):
    assert check(puzzle, solve(puzzle)).is_solution


@pytest.mark.parametrize(
    "text", ["4*5 + (10-6)", "4 5 * 10 6 - +", "4 5*10 6-+", " 4 × 5 + 10 − 6 = 24\n", "4 x 5 + 10 - 6"]
)
def test_both_notations_are_read(text):
    found = check(EASY, text)
    assert found.is_solution
    assert check(EASY, found.expression) == found


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("4 + 5 + 6 + 10 = 24", "It makes 25, which is 1 too high."),
        ("4 5 / 6 + 10 +", "It makes 84/5, which is 36/5 too low."),
        ("4 * 6", "It leaves out 5, 10."),
        ("4 * 6 * (5 / 5)", "It leaves out 10 and uses an extra 5."),
        ("-6 + 4 * 5 + 10", "It leaves out 6 and uses an extra -6."),
        ("10 / (6 - 6)", "divides by zero"),
        ("4 5 6 10 +", "ends with 3 values"),
        ("4 + 5 6 10 * *", "before there are two values"),
        ("10 ** 6 ** 5 ** 4", "does more than"),
        ("4 * 6 // (10 // 5)", "does more than"),
        ("4(5)(6)(10)", "does more than"),
        ("(4 * 5", "not a complete"),
        ("print(24)", "not made of"),
        ("4.0 * 5 + 10 - 6", "not made of"),
        ("", "not made of"),
        ("(" * 5_000, "longer than"),
    ],
    ids=lambda value: value[:20],
)
def test_a_wrong_equation_is_told_its_fault(text, fault):
    assert fault in check(EASY, text).fault


def test_no_jumble_breaks_the_checker():
    chance = random.Random(2)
    for _ in range(3_000):
        text = "".join(chance.choices([*"+-*/()= 0", "4", "5 ", "6 ", "10 "], k=chance.randint(1, 12)))
        found = check(EASY, text)
        assert found.fault or found.value == 24


def test_the_generator_repeats_itself_and_gives_different_solvable_puzzles():
    puzzles = generate(7, 10, size=3, target=15)
    assert puzzles[:4] == generate(7, 4, size=3, target=15) != generate(8, 4, size=3, target=15)
    assert len(set(puzzles)) == 10
    assert all(15 in everything_made(puzzle.numbers) for puzzle in puzzles)
    with pytest.raises(InputError, match="Too few sets of 2 numbers"):
        generate(0, size=2, target=1_000)


def test_numbers_are_read_as_people_type_them():
    assert read_puzzle(" 4, 5;6\t10, ", " 24") == EASY
    assert read_puzzle("−3 +4", "-12") == Puzzle((-3, 4), -12)


@pytest.mark.parametrize(
    ("numbers", "target", "cause"),
    [
        ("", "24", "at least one"),
        ("1 2 3 4 5 6 7", "24", "7 is too many; the limit is 6"),
        ("1 two", "24", '"two" is not a whole number'),
        ("1 2.5", "24", '"2.5" is not a whole number'),
        ("1,000 5", "24", 'write "1,000" without one'),
        ("1 2", "", 'target: "" is not'),
        ("1 2", "9" * 10, "target: 9999999999 is too large"),
    ],
)
def test_bad_input_names_its_cause(numbers, target, cause):
    with pytest.raises(InputError, match=cause):
        read_puzzle(numbers, target)
