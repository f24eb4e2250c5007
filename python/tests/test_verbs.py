"""Cycles, components and objects."""

import functools
import json
import operator
import pickle
from collections import Counter

import pytest

from herschel import Fate, Pattern

GLIDER = Pattern("glider")


def test_the_rules_in_which_it_works_are_the_commands(life):
    fate, facts = GLIDER.fate(), json.loads(life("fate", "glider", "--json"))
    assert (fate.min_rule, fate.max_rule) == ("B3aijn/S2ae3jnr", facts["max_rule"])
    assert fate.max_rule in str(fate)
    for rule in (fate.min_rule, fate.max_rule):
        assert list(Pattern(GLIDER, rule)[401]) == list(GLIDER[401])


def test_a_fate_that_was_pickled_without_the_rules_opens():
    # This is what unpickling does.
    old = object.__new__(Fate)
    vars(old).update({key: fact for key, fact in vars(GLIDER.fate()).items() if not key.endswith("_rule")})
    assert (old.min_rule, old.max_rule) == (None, None) and "spaceship" in repr(old)


@pytest.mark.parametrize("name", ["beehive", "pulsar", "lwss", "sir robin"])
def test_a_cycle_agrees_with_the_fate(name):
    pattern = Pattern(name)
    cycle, fate = pattern.cycle(), pattern.fate()
    assert (cycle.period, cycle.dx, cycle.dy, cycle.speed) == (fate.period, fate.dx, fate.dy, fate.speed)
    assert cycle.apgcode() == fate.apgcode
    assert list(cycle.phases()) == [pattern[n] for n in range(cycle.period)]
    assert cycle[10**30 + 1] == pattern[10**30 + 1] and cycle[10**30].generation == 10**30
    assert pattern.rewind(10**30 + 1)[10**30 + 1] == pattern


def test_rewinding_counts_generations_down_to_zero():
    assert [GLIDER[10].rewind(n).generation for n in (3, 10, 11, -1)] == [7, 0, 0, 11]
    with pytest.raises(TypeError, match="not iterable"):
        list(GLIDER.cycle())


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: GLIDER[-1], ValueError, "rewind"),
        (lambda: GLIDER.rewind(0.5), TypeError, "integer"),
        (lambda: GLIDER.cycle(timeout=0), ValueError, "above 0"),
        (lambda: Pattern("r-pentomino").rewind(1), ValueError, "does not repeat"),
        (lambda: Pattern("acorn").cycle(100), ValueError, "not seen to repeat in 100 generations"),
        (lambda: Pattern("acorn").objects(), ValueError, "not made of objects"),
        (lambda: Pattern("gosper glider gun")[10**30].objects(), ValueError, "too large"),
        (lambda: Pattern("gosper glider gun")[10**30].components(), MemoryError, "too many cells"),
        (lambda: Pattern("random:400x400:0.3:1").components(0, memory=2**23), MemoryError, "too many pieces"),
        (lambda: (GLIDER | GLIDER.shifted(10**30, 0)).components(), ValueError, "2\\^58"),
        (lambda: GLIDER.components(-1), ValueError, "distance"),
    ],
)
def test_what_cannot_be_answered_says_why(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_components_keep_their_place_rule_and_grid():
    cells = [(-5, 0), (4, 0), (0, 2), (1, 3)]
    board = Pattern.from_coords(cells, rule="B36/S23:T10,10")
    assert [list(piece) for piece in board.components()] == [cells[:2], cells[2:]]
    assert [len(piece) for piece in board.components(diagonal=False)] == [2, 1, 1]
    assert board.components(3) == [board] and Pattern().components() == []


def test_objects_make_the_pattern_again_here_and_on_the_command_line(life):
    ash = Pattern("r-pentomino")[1105]
    objects = ash.objects()
    assert Counter(thing.apgcode for thing in objects) == {kind.apgcode: kind.count for kind in ash.fate().census}
    assert functools.reduce(operator.or_, (thing.pattern for thing in objects)) == ash
    for thing in objects:
        assert thing.shape.transformed(thing.transform).at_origin().shifted(*thing.at)[thing.phase] == thing.pattern
    additions = [f"--add={it.apgcode}@{it.at[0]},{it.at[1]}:{it.transform}:{it.phase}" for it in objects]
    assert Pattern.parse(life("run", "empty", "-g", 0, *additions)) == ash
    assert pickle.loads(pickle.dumps(objects)) == objects
