"""Patterns to and from NumPy."""

import sys

import numpy as np
import pytest

from herschel import Pattern

STATES = np.random.default_rng(1).integers(0, 5, (70, 45))
FIVE_STATES = "B2/S/C5"


@pytest.mark.parametrize("dtype", [np.uint8, np.int64, ">i4", float, object])
@pytest.mark.parametrize("rows", [STATES, STATES.T, STATES[::-2, ::3]], ids=["plain", "transposed", "strided"])
def test_rows_go_there_and_back(rows, dtype):
    pattern = Pattern(rows.astype(dtype), FIVE_STATES)
    assert np.array_equal(pattern, rows) and np.asarray(pattern).dtype == np.uint8
    assert (pattern.get(7, 3), pattern.population) == (rows[3, 7], np.count_nonzero(rows))


def test_a_board_keeps_its_dead_margins():
    rows = np.zeros((7, 10), bool)
    rows[2, 8] = True
    pattern = Pattern(rows, board=(10, 7))
    assert np.array_equal(pattern, rows) and list(pattern) == [(3, -1)]
    assert list(Pattern(rows)) == [(8, 2)]


def test_a_step_on_a_torus_is_numpys():
    rows = STATES > 2
    around = sum(np.roll(rows, (dy, dx), (0, 1)) for dx in (-1, 0, 1) for dy in (-1, 0, 1))
    assert np.array_equal(Pattern(rows, board=(45, 70), wrap=True)[1], (around == 3) | rows & (around == 4))


@pytest.mark.parametrize("width, height", [(5000, 4000), (2**24 + 2, 2)])
def test_a_large_region_is_filled_to_its_corners(width, height):
    corners = [(0, 0), (width - 1, 0), (0, height - 1), (width - 1, height - 1)]
    rows = Pattern.from_coords(corners).shifted(10**30, -9).to_numpy((10**30, -9, width, height))
    assert rows.shape == (height, width) and np.count_nonzero(rows) == 4 and all(rows[y, x] for x, y in corners)


def test_coordinates_go_there_and_back():
    pattern = Pattern(STATES, FIVE_STATES, at=(-20, -(2**40)))
    assert np.array_equal(pattern.coords(), np.argwhere(STATES)[:, ::-1] + (-20, -(2**40)))
    assert Pattern.from_coords(pattern.coords(states=True), rule=FIVE_STATES) == pattern
    for cells in ({place: pattern.get(*place) for place in pattern}, pattern):
        assert Pattern.from_coords(cells, rule=FIVE_STATES) == pattern
    plain = Pattern("acorn", at=(-3, 4))
    for coords in (plain.coords(), plain.coords().astype(float), set(plain), iter(plain), plain):
        assert Pattern.from_coords(coords) == plain


@pytest.mark.parametrize("far", [2**53 + 1, 2**63 - 1, 2**63 + 1, 2**64 + 1, 10**100])
def test_far_coordinates_are_exact(far):
    pattern = Pattern.from_coords([(far, -1), (0, 0)])
    assert list(pattern) == [(far, -1), (0, 0)]
    if far < 2**63:
        assert pattern.coords().tolist() == [[far, -1], [0, 0]]
    else:
        with pytest.raises(OverflowError, match="64 bits"):
            pattern.coords()


@pytest.mark.parametrize("coords", [[(0.5, 1)], [(1, 2, 3, 4)], [1, 2], [(0, 0, 300)], [("a", "b")], [(1e300, 0)]])
def test_wrong_coordinates_are_refused(coords):
    with pytest.raises((ValueError, TypeError)):
        Pattern.from_coords(coords)


def test_the_empty_pattern_has_empty_arrays():
    assert Pattern() == Pattern([]) == Pattern(np.zeros((0, 4))) == Pattern([[0]]) == Pattern.from_coords([])
    assert (Pattern().to_numpy().shape, Pattern().coords().shape, Pattern().bounds) == ((0, 0), (0, 2), None)


@pytest.mark.parametrize(
    "make",
    [
        lambda: np.asarray(Pattern.from_coords([(0, 0), (10**7, 10**7)])),
        lambda: Pattern("glider").to_numpy((0, 0, 10**30, 0)),
        lambda: Pattern("gosper glider gun")[10**30].coords(),
        lambda: Pattern(np.broadcast_to(1, (10**7, 10**7))),
        lambda: Pattern.from_coords(np.broadcast_to(1, (10**14, 2))),
    ],
)
def test_an_array_too_large_is_refused(make):
    with pytest.raises(MemoryError, match="too large to make"):
        make()


def test_python_does_not_loop_over_cells():
    rows, lines = np.ones((300, 300)), []

    def count(frame, event, argument):
        lines.append(event)
        return count

    sys.settrace(count)
    try:
        again = Pattern.from_coords(Pattern(rows).coords()).to_numpy()
    finally:
        sys.settrace(None)
    assert np.array_equal(again, rows) and 0 < len(lines) < len(rows) * 3
