"""What a notebook and a prompt show."""

import base64
from pathlib import Path

import pytest
from IPython.core.formatters import DisplayFormatter

from herschel import Pattern, soups


@pytest.mark.parametrize(
    "draw, name, flags",
    [
        (lambda p: p.picture(), "a.png", ""),
        (lambda p: p.picture("svg", every=1, generations=3, columns=2), "a.svg", "--every 1 -g 3 --columns 2"),
        (lambda p: p.picture(theme="age", cell=7, generations=9), "a.png", "--theme age --cell 7 -g 9"),
        (lambda p: p.animate(), "a.gif", ""),
        (lambda p: p.animate(12, every=2, speed=5), "a.gif", "-g 12 --every 2 --speed 5"),
    ],
)
def test_pictures_are_the_commands(life, draw, name, flags):
    life("render", "lwss", "-o", name, *flags.split())
    draw(Pattern("lwss")).save("ours-" + name)
    assert Path("ours-" + name).read_bytes() == Path(name).read_bytes()


def test_jupyter_gets_a_picture_of_any_pattern():
    def shown(thing):
        return DisplayFormatter().format(thing)[0]

    for pattern in (Pattern(), Pattern("pulsar"), Pattern("gosper glider gun")[10**30]):
        assert shown(pattern) == {"text/plain": repr(pattern), "image/png": pattern.picture().bytes}
    film, still = Pattern("pulsar").animate(), Pattern("pulsar").picture(pixels=(90, 60))
    assert film.frames == 3 and base64.b64encode(film.bytes).decode() in shown(film)["text/html"]
    assert (still.width, still.height) == (90, 60) and base64.b64decode(shown(still)["image/png"]) == still.bytes


@pytest.mark.parametrize(
    "look, words",
    [
        ({"theme": "plaid"}, "theme"),
        ({"cell": 10**6}, "too large"),
        ({"cell": -1}, "cell"),
        ({"every": 0}, "step"),
        ({"generations": -1}, "negative"),
    ],
)
def test_a_picture_that_cannot_be_made_says_why(look, words):
    with pytest.raises(ValueError, match=words):
        Pattern("glider").picture(**look)


def test_a_save_that_fails_leaves_the_old_file():
    resource = pytest.importorskip("resource")
    pattern, limits = Pattern("random:99x99:0.5:1"), resource.getrlimit(resource.RLIMIT_FSIZE)
    things = {"old.png": pattern.picture(), "old.rle": pattern, "old.json": soups(seed="a_", soups=30)}
    for name, thing in things.items():
        Path(name).write_text("old")
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
        try:
            with pytest.raises(OSError, match=f"cannot write {name}"):
                thing.save(name)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert {path.name: path.read_text() for path in Path().iterdir()} == dict.fromkeys(things, "old")


def test_states_have_the_commands_letters(life):
    row = Pattern([list(range(1, 40))], rule="B2/S/C40")
    assert str(row) == life("run", row.text(), "-g", 0, "--every", 1).splitlines()[1]


def test_it_prints_as_rows_unless_it_is_large():
    assert str(Pattern("glider")) == ".O.\n..O\nOOO"
    wide = Pattern.from_coords([(0, 0), (999, 0)])
    assert str(wide) == repr(wide) == "<Pattern: generation 0, population 2, box 1000x1 at 0,0, rule B3/S23>"
