"""Patterns as values."""

import dataclasses
import itertools
import json
import operator
import pickle

import numpy as np
import pytest

from herschel import Pattern
from herschel._fate import fate_from

GLIDER, BLOCK = Pattern("glider"), Pattern("block")
FIELD = Pattern("random:70x40:0.4:1", at=(-33, -7))


def test_any_integer_is_a_number_of_generations():
    assert Pattern("acorn")[5206].population == 633
    assert GLIDER[0] == GLIDER and GLIDER[np.int8(4)] == GLIDER.shifted(1, 1)
    far = GLIDER[4 * 10**300]
    assert (far.generation, next(iter(far))) == (4 * 10**300, (10**300 + 1, 10**300))


@pytest.mark.parametrize(
    "generations, exception, words",
    [
        (-1, ValueError, "cannot be negative"),
        (2**4000, ValueError, "limit"),
        (10**5000, ValueError, "limit"),
        (1.5, TypeError, "integer"),
        ((1, 2), TypeError, "`get`"),
    ],
    ids=range(5),
)
def test_other_things_are_not(generations, exception, words):
    with pytest.raises(exception, match=words):
        GLIDER[generations]


def test_the_machine_changes_no_result():
    assert FIELD.advance(300, engine="hashlife", threads=1) == FIELD.advance(300, engine="tiles") == FIELD[300]
    with pytest.raises(ValueError, match="engine"):
        FIELD.advance(1, engine="steam")
    with pytest.raises(MemoryError, match="memory ran out"):
        Pattern("random:9000x9000:0.5:1").advance(1000, engine="hashlife", memory=8 << 20)


def test_equality_is_by_cells_place_rule_and_grid():
    blinker = Pattern("3o!")
    alike = [blinker, blinker[2], Pattern("#N named\nx = 3, y = 1, rule = 23/3\n3o!"), Pattern([[1, 1, 1]])]
    unlike = [blinker[1], blinker.shifted(1, 0), Pattern(blinker, "HighLife"), Pattern(blinker, board=(9, 9)), "3o!"]
    assert len(set(alike)) == 1 and all(blinker != other for other in unlike)
    assert len({hash(pattern) for pattern in [blinker, *unlike]}) == 6


def test_it_is_a_collection_of_cells():
    cells = list(FIELD)
    assert len(cells) == len(FIELD) and cells == sorted(cells, key=lambda cell: cell[::-1])
    assert [cell for cell in itertools.product(range(-40, 40), repeat=2) if cell in FIELD] == sorted(cells)
    vast = Pattern("gosper glider gun")[10**30]
    assert vast and not Pattern() and list(itertools.islice(vast, 1)) == list(vast.cropped((0, 0, 40, 1)))[:1]
    with pytest.raises(TypeError):
        reversed(GLIDER)


@pytest.mark.parametrize("name", ["or_", "and_", "sub", "xor", "le", "lt", "ge", "gt"])
def test_operators_are_those_of_sets(name):
    operation = getattr(operator, name)
    for a, b in itertools.product([FIELD, FIELD[1], FIELD & FIELD[1], Pattern()], repeat=2):
        result = operation(a, b)
        assert (result if isinstance(result, bool) else set(result)) == operation(set(a), set(b))
    with pytest.raises(ValueError, match="rules differ"):
        operation(GLIDER, Pattern(GLIDER, "HighLife"))
    with pytest.raises(ValueError, match="grids differ"):
        operation(GLIDER, Pattern(GLIDER, board=(9, 9)))
    with pytest.raises(TypeError):
        operation(GLIDER, 5)


@pytest.mark.parametrize(
    "name, on_array",
    [
        ("identity", lambda rows: rows),
        ("rot90", lambda rows: np.rot90(rows, -1)),
        ("rot180", lambda rows: np.rot90(rows, 2)),
        ("rot270", np.rot90),
        ("flip-x", np.fliplr),
        ("flip-y", np.flipud),
        ("transpose", np.transpose),
        ("anti-transpose", lambda rows: np.rot90(rows, 2).T),
    ],
)
def test_transforms_are_numpys(name, on_array):
    for pattern in (FIELD, *(Pattern("acorn", board=(side, side), at=(1, 2)) for side in (10, 11))):
        assert np.array_equal(pattern.transformed(name), on_array(pattern.to_numpy()))


@pytest.mark.parametrize("dx, dy", [(0, 0), (3, -50), (-71, 41), (70 * 10**30 + 9, 1)])
def test_a_shift_goes_round_a_torus(dx, dy):
    torus = Pattern("random:70x41:0.4:1", board=(70, 41), wrap=True)
    assert np.array_equal(torus.shifted(dx, dy), np.roll(torus, (dy, dx % 70), (0, 1)))
    tube = Pattern("acorn", "B3/S23:T0,8")
    assert set(tube.shifted(dx, dy)) == {(x + dx, (y + dy + 4) % 8 - 4) for x, y in tube}


def test_nothing_is_moved_off_another_board():
    with pytest.raises(ValueError, match="outside its grid"):
        Pattern("glider", board=(9, 9)).shifted(9, 0)
    with pytest.raises(ValueError, match="the transforms are"):
        GLIDER.transformed("upside-down")


def test_find_gives_each_shift_of_a_part():
    ash = Pattern("r-pentomino")[1103]
    assert len(ash.find(BLOCK)) == 8 and all(BLOCK.shifted(*place) <= ash for place in ash.find(BLOCK))
    slab = Pattern([[1] * 3] * 2)
    assert (list(slab.find(BLOCK)), list(slab.find(BLOCK, margin=0))) == ([], [(0, 0), (1, 0)])


def test_replace_turns_and_advances_the_new_part_with_the_old():
    ash = Pattern("r-pentomino")[1103]
    stays = ash.replace(GLIDER, Pattern(), turned=True, phases=2)
    assert len(stays) == 116 - 6 * 5 and stays[2] == stays
    assert ash.replace(GLIDER, GLIDER[40], turned=True, phases=2) == stays | (ash - stays)[40]
    assert len(ash.replace(BLOCK, Pattern("o!"), turned=True)) == 116 - 8 * 3
    with pytest.raises(ValueError, match="rules differ"):
        ash.replace(BLOCK, Pattern(rule="HighLife"))


@pytest.mark.parametrize("grid", ["T12,12", "T13,9", "T0,9", "T13,0"])
def test_find_and_replace_look_across_the_edges_of_a_torus(grid):
    def on_torus(pattern):
        return Pattern(pattern, f"B3/S23:{grid}")

    # The last two touch, so neither has a margin.
    blocks = BLOCK.shifted(-4, -4) | BLOCK | BLOCK.shifted(2, 0)
    for shift in itertools.product(range(-7, 7), repeat=2):
        field, lone = on_torus(blocks).shifted(*shift), on_torus(BLOCK.shifted(-4, -4)).shifted(*shift)
        corner = on_torus(Pattern("o!").at_origin()).shifted(-4, -4).shifted(*shift)
        assert list(field.find(BLOCK.shifted(100, 0)).shifted(100, 0)) == list(corner)
        assert len(field.find(BLOCK, margin=0)) == 4
        assert field.replace(BLOCK, BLOCK.shifted(-30, 20)) == field - lone | lone.shifted(-30, 20)
    assert on_torus(BLOCK)[7].replace(BLOCK, Pattern()).generation == 7


@pytest.mark.parametrize(
    "grid, cells, neighbour",
    [
        ("K10*,10", [(-4, 4), (-3, 4), (2, -5), (3, -5)], (1, -5)),
        ("K10,10*", [(4, -4), (4, -3), (-5, 2), (-5, 3)], (-5, 1)),
        ("C10,10", [(-4, 4), (-3, 4), (2, -5), (3, -5)], (1, -5)),
        ("T10+3,10", [(-4, 4), (-3, 4), (-1, -5), (0, -5)], (1, -5)),
        ("S10", [(0, -5), (1, -5), (-5, 0), (-5, 1)], (-5, 2)),
        ("S10", [(0, 4), (1, 4), (4, 0), (4, 1)], (4, 2)),
    ],
)
def test_find_and_replace_look_across_every_joined_edge(grid, cells, neighbour):
    def on_grid(cells):
        return Pattern.from_coords(cells, rule=f"B3/S23:{grid}")

    block, touched = on_grid(cells), on_grid([*cells, neighbour])
    assert block[1] == block and len(block.find(BLOCK)) == 1 and not block.find(BLOCK, margin=2**32 - 1)
    assert not block.replace(BLOCK, Pattern()) and len(block.replace(BLOCK, Pattern("o!"), turned=True)) == 1
    assert not touched.find(BLOCK) and touched.replace(BLOCK, Pattern()) == touched


@pytest.mark.parametrize("grid", ["K10*,10", "K10,10*", "K10*+1,10", "C15,20", "T10+3,10", "T10,10-3", "S12"])
def test_a_glider_is_found_all_the_way_round_a_grid(grid):
    glider = Pattern(GLIDER.shifted(-4, 2), f"B3/S23:{grid}")
    for generation in range(0, 48, 3):
        now = glider[generation]
        assert len(now) == 5 and not now.replace(GLIDER, Pattern(), turned=True, phases=2)
        assert now.replace(GLIDER, GLIDER[40], turned=True, phases=2) == now[40]


def test_a_dead_edge_is_a_margin_that_nothing_is_put_beyond():
    board = Pattern("block", board=(2, 2))
    assert len(board.find(BLOCK)) == 1
    with pytest.raises(ValueError, match="outside its grid"):
        board.replace(BLOCK, BLOCK.shifted(1, 0))


def test_no_motion_parts_cells_that_meet_across_an_edge():
    block = Pattern.from_coords([(-4, 4), (-3, 4), (2, -5), (3, -5)], rule="B3/S23:K10*,10")
    for move in (lambda p: p.shifted(1, 0), lambda p: p.transformed("rot90")):
        with pytest.raises(ValueError, match="would part cells"):
            move(block)
        assert len(move(Pattern(BLOCK, block.rule))) == 4
    flipped = block.transformed("flip-x")
    assert flipped != block and flipped[1] == flipped
    with pytest.raises(ValueError, match="would part cells"):
        Pattern("block", board=(6, 20), wrap=True).shifted(3, 0).transformed("rot90")


@pytest.mark.parametrize("name", ["r-pentomino", "diehard", "pulsar", "lwss", "gosper glider gun", "acorn"])
def test_fate_has_the_commands_facts(life, name):
    fate = Pattern(name).fate(5000)
    facts = dataclasses.asdict(fate)
    del facts["_words"]
    assert {"input": name, **facts} == json.loads(life("fate", name, "-g", 5000, "--json"))
    assert str(fate).startswith(("It", "Und", "Aft")) and str(fate) in life("fate", name, "-g", 5000)
    assert pickle.loads(pickle.dumps(fate)) == fate


def test_a_fate_in_words_numbers_generations_as_its_pattern_does():
    fate = Pattern("r-pentomino")[500].fate()
    assert fate.lifespan == 603 and "at generation 1103" in str(fate)


@pytest.mark.parametrize("wrap", [False, True])
def test_a_shape_at_the_origin_has_left_its_board(wrap):
    assert Pattern("pulsar", board=(20, 20), wrap=wrap).at_origin() == Pattern("pulsar").at_origin()


def test_fate_takes_a_period_and_gives_a_law():
    assert Pattern("copperhead").fate(period=10**6).period == 10
    with pytest.raises(ValueError, match="above 0"):
        GLIDER.fate(period=0)
    fate = Pattern("max").fate(1024)
    assert dataclasses.asdict(fate.law) == {"degree": 2, "period": 4, "coefficient": "1/4"}
    assert fate.law_generations == [128, 1024]


def test_fate_keeps_to_a_timeout():
    assert Pattern("random:50x50:0.3:1", "B2/S").fate(timeout=0.1).fate == "undecided"
    with pytest.raises(ValueError, match="above 0"):
        GLIDER.fate(timeout=-1)


def test_a_fact_that_the_library_gains_becomes_an_attribute():
    facts = dataclasses.asdict(GLIDER.fate()) | {"temperature": 0.5}
    facts["census"][0]["rarity"] = 2
    fate = pickle.loads(pickle.dumps(fate_from(json.dumps(facts), "")))
    assert (fate, fate.temperature, fate.census[0].rarity) == (GLIDER.fate(), 0.5, 2)
