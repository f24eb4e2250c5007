"""`herschel.search`, held to the command."""

import json
from pathlib import Path

import pytest

from herschel import Pattern, search


def test_the_finds_are_the_commands(life):
    finds = search("spaceship", speed="c/1", box=(4, 5), rule="B2/S", symmetry="D2_+", max_population=8, count=None)
    options = ["--speed", "c/1", "--box", "4x5", "--rule", "B2/S", "--symmetry", "D2_+", "--max-population", 8]
    *lines, end = map(json.loads, life("search", "spaceship", *options, "--all", "--json").splitlines())
    assert finds.outcome is None and lines
    for find, line in zip(finds, lines, strict=True):
        assert vars(find) == {"pattern": Pattern.parse(line.pop("rle")), **line}
        assert find.pattern[find.period] == find.pattern.shifted(find.dx, find.dy)
    assert finds.outcome == end["outcome"] == "found"


def test_a_parent_lies_where_it_becomes_the_pattern():
    for target in Pattern("glider", "HighLife").shifted(10**30, -5), Pattern("glider", board=(5, 5), wrap=True):
        [find] = search("parent", target, generations=2)
        assert find.pattern[2] == target and (find.period, find.dx, find.apgcode) == (None, None, None)


def test_a_garden_of_eden_is_told_from_a_narrow_margin():
    narrow, orphan = search("parent", "blinker", margin=0), search("parent", "o!", rule="B/S")
    assert list(narrow) == list(orphan) == []
    assert [(finds.outcome, finds.orphan) for finds in (narrow, orphan)] == [("none", False), ("none", True)]


def test_a_drawing_is_finished_with_the_fewest_cells():
    [find] = search("still-life", known="OO??\nO.??\n????\n????", smallest=True)
    assert (find.name, find.population) == ("boat", 5)


def test_a_search_that_is_cut_short_is_undecided():
    finds = search("oscillator", period=19, box=(12, 12), timeout=0.01)
    assert (list(finds), finds.outcome, finds.reason) == ([], "undecided", "its time ran out")


def test_a_search_that_is_left_goes_on_from_its_state():
    question = {"kind": "still-life", "box": (6, 6), "count": None}
    with search(**question, state="state") as finds:
        first = next(finds)
        with pytest.raises(BlockingIOError, match="another search"):
            search(**question, state="state")
    assert finds.outcome == "undecided" and first.apgcode in Path("state").read_text()
    assert next(search(**question, state="state")) == first
    assert list(search(**question, state="state")) == list(search(**question))
    with pytest.raises(ValueError, match="another question"):
        search("still-life", box=(5, 6), state="state")


@pytest.mark.parametrize(
    ("error", "words", "kind", "options"),
    [
        (ValueError, "must be one of", "gun", {}),
        (TypeError, "needs period", "oscillator", {"box": (3, 3)}),
        (TypeError, "needs one of width, box, known", "spaceship", {"speed": "c/3", "width": 3, "box": (3, 3)}),
        (TypeError, "takes no period", "still-life", {"box": (3, 3), "period": 2}),
        (TypeError, "takes no peroid", "oscillator", {"box": (3, 3), "peroid": 2}),
        (ValueError, "too fast", "spaceship", {"speed": "2c/3", "width": 5}),
        (ValueError, "two states", "still-life", {"box": (3, 3), "rule": "WireWorld"}),
        (ValueError, "takes no count", "still-life", {"box": (3, 3), "smallest": True, "count": None}),
        (ValueError, "must be from", "still-life", {"box": (-1, 3)}),
    ],
)
def test_a_bad_question_is_refused_at_once(error, words, kind, options):
    with pytest.raises(error, match=words):
        search(kind, **options)
