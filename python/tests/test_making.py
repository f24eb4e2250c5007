"""Patterns from every source, and back to files."""

import copy
import json
import pickle
from pathlib import Path

import numpy as np
import pytest

from herschel import Pattern

GLIDER = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]
BUGS = "R5,C0,M1,S34..58,B34..45,NM"
# Every cell moves down a row.
FALL = "@RULE Fall\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n"
FALL += "".join(f"var {name}={{0,1,2}}\n" for name in "cnesw") + "c,n,e,s,w,n\n"


@pytest.mark.parametrize(
    "source",
    [
        "glider",
        "bo$2bo$3o!",
        ".O./..O/OOO",
        b"x = 3, y = 3\nbo$2bo$3o!",
        [[0, 1, 0], [0, 0, 1], [1, 1, 1]],
        ((False, True, False), (False, False, True), (True, True, True)),
        [".O", "..O", "OOO"],
        [list(".O."), list("..O"), list("OOO")],
        [".#.\n", "..#\r\n", "###\n"],
    ],
)
def test_every_source_gives_the_glider(source):
    assert list(Pattern(source)) == GLIDER


@pytest.mark.parametrize(
    "source, options, flags",
    [
        ("Gosper's glider gun", {}, ""),
        ("xq4_153/b3s23", {"at": (-5, 10**20)}, "--at -5,1e20"),
        ("random:40x30:30%:7", {"rule": "HighLife:K60*,50"}, "--rule HighLife:K60*,50"),
        ("random:20x20:0.4:1", {"rule": "B2/S/C3"}, "--rule B2/S/C3"),
        ("soup:D8_1:k_1", {"board": (41, 40), "wrap": True}, "--board 41x40 --wrap"),
        ("r-pentomino", {"rule": "LifeHistory"}, "--rule LifeHistory"),
        ("x = 5, y = 1, rule = WireWorld\nBA3C!", {}, ""),
        ("random:40x40:0.5:1", {"rule": BUGS}, f"--rule {BUGS}"),
        ("glider", {"board": (10, 10), "at": (0, 0)}, "--board 10x10 --at 0,0"),
    ],
)
def test_it_runs_as_the_command_does(life, source, options, flags):
    pattern, arguments = Pattern(source, **options)[77], ["run", source, "-g", 77, *flags.split()]
    assert pattern.text() == life(*arguments)
    for key, fact in json.loads(life(*arguments, "--json")).items():
        assert getattr(pattern, key) == (tuple(fact.values()) if isinstance(fact, dict) else fact)


@pytest.mark.parametrize(
    "source, options, flags, exception",
    [
        ("glidr", {}, "", ValueError),
        ("missing.rle", {}, "", FileNotFoundError),
        (".", {}, "", OSError),
        ("x = 3, y = 3\nb0o!", {}, "", ValueError),
        ("random:3", {}, "", ValueError),
        ("glider", {"rule": "B9/S"}, "--rule B9/S", ValueError),
        ("pulsar", {"board": (5, 5)}, "--board 5x5", ValueError),
        ("random:60000x60000", {"memory": 64 << 20}, "--memory 64MiB", MemoryError),
    ],
)
def test_bad_input_has_the_commands_message(life, source, options, flags, exception):
    with pytest.raises(exception) as raised:
        Pattern(source, **options)
    message, complaint = str(raised.value).splitlines()[0], life("info", source, *flags.split(), fails=True)
    if exception is MemoryError:
        # The command's own process counts against its limit, so the figure differs.
        message = message.rstrip("0123456789 MiB")
    assert complaint.startswith(f"error: {message}")


@pytest.mark.parametrize(
    "source, options, exception, words",
    [
        (5, {}, TypeError, "not int"),
        (None, {}, TypeError, "not NoneType"),
        ({(0, 0)}, {}, TypeError, "from_coords"),
        ([[1, 1], [1]], {}, ValueError, "differ in length"),
        ([np.ones(2), np.ones(1)], {}, ValueError, "differ in length"),
        ([1, 0, 1], {}, ValueError, "2 dimensions"),
        (["#..", ".O."], {}, ValueError, "comment"),
        (["!..", ".O."], {}, ValueError, "comment"),
        *(([[cell, "O"], ["O", "."]], {}, ValueError, "one character") for cell in ("", " ", "OO")),
        ([[2]], {}, ValueError, "state 2"),
        *(([[state]], {}, ValueError, "0 to 255") for state in (-1, 256, 0.5, float("nan"), 2**70, None)),
        (Path("glider"), {}, FileNotFoundError, "glider"),
        ("glider", {"wrap": True}, ValueError, "needs a board"),
        ("glider", {"board": (0, 5)}, ValueError, "side"),
        ("glider", {"board": "10x10"}, TypeError, "2 integers"),
        ("glider", {"board": (9, 9), "rule": "B3/S23:T9,9"}, ValueError, "grid"),
        ("glider", {"memory": 500}, ValueError, "bytes"),
    ],
)
def test_wrong_arguments_are_named(source, options, exception, words):
    with pytest.raises(exception, match=words):
        Pattern(source, **options)


def test_warnings_point_at_the_callers_line():
    with pytest.warns(UserWarning, match="dropped") as clipped:
        assert len(Pattern("3o!", board=(2, 2), clip=True)) == 2
    with pytest.warns(UserWarning, match="cannot keep") as saved:
        Pattern("glider")[4].save("glider.cells")
    assert [warning.filename for warning in (*clipped, *saved)] == [__file__] * 2


def test_parse_never_opens_a_file():
    Pattern("block").save("3o!", "rle")
    assert (len(Pattern("3o!")), len(Pattern.parse("3o!"))) == (4, 3)
    with pytest.raises(TypeError, match="not PosixPath"):
        Pattern.parse(Path("3o!"))


@pytest.mark.parametrize("name", ["a.rle", "a.mc", "a.rle.gz"])
def test_a_saved_file_loses_nothing(life, name):
    pattern = Pattern("acorn", "B36/S23:T90,80")[50]
    pattern.save(Path(name))
    assert life("convert", name, "-", "--to", "rle") == pattern.text("rle")
    assert (Pattern(name), Pattern(Path(name)).generation) == (pattern, 50)


def test_a_save_that_cannot_be_done_says_why():
    with pytest.raises(FileNotFoundError, match="cannot write nowhere/a.rle"):
        Pattern("glider").save("nowhere/a.rle")
    with pytest.raises(ValueError, match="does not end in"):
        Pattern("glider").save("a.doc")
    with pytest.raises(ValueError, match="macrocell"):
        Pattern("gosper glider gun")[10**30].save("a.rle")
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    "make",
    [
        lambda: Pattern(rule="B2/S:T5,7"),
        lambda: Pattern("gosper glider gun")[10**30],
        lambda: Pattern("random:30x30:0.5:1", "B2/S/C25:K40*,41")[9],
        lambda: Pattern("r-pentomino", "LifeSuper")[30],
        lambda: Pattern("r-pentomino", "LifeHistory")[30],
        lambda: Pattern("random:40x40:0.5:1", BUGS + ":T50,60")[3],
        lambda: Pattern("glider", "B01/S2")[3].shifted(-(2**3000), 1),
    ],
)
def test_a_pickle_loses_nothing(make):
    pattern = make()
    for twin in (pickle.loads(pickle.dumps(pattern)), pickle.loads(pickle.dumps(pattern, 2)), copy.deepcopy(pattern)):
        assert twin == pattern and hash(twin) == hash(pattern) and twin.text() == pattern.text()
    assert b"_pattern" not in pickle.dumps(pattern)


def test_a_rule_file_is_found_and_travels_in_a_pickle():
    Path("rules").mkdir()
    Path("rules/Fall.rule").write_text(FALL)
    Path("rules/pair.rle").write_text("AB!")
    pattern = Pattern([[1, 2]], "Fall", rule_dirs="rules")
    assert pattern == Pattern("rules/pair.rle", "Fall") == Pattern(Path("rules/pair.rle"), "Fall")
    Path("rules/Fall.rule").unlink()
    twin = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(pattern))))
    assert twin == pattern and twin[5] == pattern.shifted(0, 5)
    with pytest.raises(ValueError, match="no Fall.rule in rules"):
        Pattern("glider", "Fall", rule_dirs="rules")


def test_a_marked_pattern_becomes_plain():
    with pytest.warns(UserWarning, match="folded"):
        assert Pattern(Pattern("acorn", "LifeHistory")[50], "B3/S23") == Pattern("acorn")[50]


def test_a_random_pattern_is_named_by_what_makes_it_again():
    pattern = Pattern("random:20x20")
    assert Pattern(pattern.name) == pattern != Pattern("random:20x20")


def test_words_and_pictures_are_patterns() -> None:
    assert Pattern("text:L").population == 11
    assert Pattern("text:L", size=10).population == 44
    assert list(Pattern(b"P1 2 1 1 0", invert=True, size=(4, 1))) == [(2, 0), (3, 0)]
    with pytest.raises(ValueError, match="only a picture"):
        Pattern("glider", size=10)
