"""A save destroys nothing."""

from pathlib import Path

import pytest

from herschel import Haul, Pattern, _native

TWO = "x = 3, y = 1\n3o!\nx = 2, y = 2\n2o$2o!\n"


@pytest.mark.parametrize("kind", [str, Path])
@pytest.mark.parametrize("name", ["two.rle", "link.rle"])
def test_a_file_that_was_read_in_part_is_not_replaced(kind, name):
    Path("two.rle").write_text(TWO)
    Path("link.rle").symlink_to("two.rle")
    with pytest.warns(UserWarning, match="second pattern"):
        first = Pattern(kind("two.rle"))
    for pattern in (first[4], Pattern(first.to_numpy())):
        with pytest.raises(FileExistsError, match="only in part"):
            pattern.save(name)
    assert Path("two.rle").read_text() == TWO


def test_a_file_that_was_read_whole_is_replaced():
    Pattern("glider").save("a.rle")
    Pattern("a.rle")[4].save("a.rle")
    assert Pattern("a.rle") == Pattern("glider")[4]


def test_only_a_pattern_replaces_a_patterns_file():
    Path("read.rle").write_text("3o!")
    pattern = Pattern("read.rle")
    pattern.save("saved.rle")
    for name in ("read", "saved"):
        Path(f"{name}.png").symlink_to(f"{name}.rle")
        for thing in (pattern.picture(), Haul()):
            with pytest.raises(FileExistsError, match="holds a pattern"):
                thing.save(f"{name}.png")
    assert Pattern("read.rle") == Pattern("saved.rle") == pattern


def test_a_haul_is_not_saved_where_a_search_would_overwrite_it():
    lock = _native.Lock("haul.json")
    with pytest.raises(BlockingIOError, match="another search"):
        Haul().save("haul.json")
    lock.release()
    Haul().save("haul.json")
    assert [path.name for path in Path().iterdir()] == ["haul.json"]


def test_a_pattern_that_was_picked_does_not_replace_its_file():
    Path("two.rle").write_text("3o!\n2o$2o!")
    assert Pattern("two.rle#2") == Pattern(Path("two.rle#2")) == Pattern("block")
    with pytest.raises(FileExistsError, match="only in part"):
        Pattern("two.rle#2").save("two.rle")
