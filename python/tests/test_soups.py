"""A census on one machine."""

import json
import pickle
from pathlib import Path

import pytest

import herschel
from herschel import Haul
from herschel._search import Search


def test_the_haul_is_the_commands(life):
    haul = herschel.soups(seed="a_", soups=300, first=5, symmetry="D2_+1", rule="B38/S23", output="ours.json")
    life("soup", "--seed=a_", "--soups=300", "--first=5", "--symmetry=D2_+1", "--rule=B38/S23", "-o", "theirs.json")
    assert Path("ours.json").read_text() == Path("theirs.json").read_text()
    file = json.loads(Path("theirs.json").read_text())
    assert list(haul.census.items()) == [(row["apgcode"], row["count"]) for row in file["census"]]
    assert (haul.rule, haul.symmetry, haul.soups, haul.ranges) == ("B38/S23", "D2_+1", 300, [("a_", 5, 300)])
    assert haul == Haul.open("theirs.json") == pickle.loads(pickle.dumps(haul))


def test_supplied_patterns_are_counted_once_and_bad_ones_named(life):
    def patterns(*more):
        yield from ["4o!", herschel.Pattern("glider"), *more]

    with pytest.raises(ValueError, match="pattern 3:") as refused:
        herschel.soups(seed="c_", soups=None, patterns=patterns("words", "3o!"), output="haul.json")
    assert refused.value.haul.ranges == [("c_", 1, 2), ("c_", 4, 1)]
    haul = herschel.soups(seed="c_", soups=None, patterns=patterns("b!", "3o!"), output="haul.json")
    assert haul.census == {"xs6_696": 1, "xq4_153": 1, "xp2_7": 1} and haul.soups == 4
    assert haul.soup(haul.samples["xp2_7"][0]).population == 3
    life("soup", "--merge", "haul.json", "-o", "theirs.json")
    assert Haul.open("theirs.json") == haul


def test_its_samples_lead_back_to_their_soups():
    haul = herschel.soups(seed="race_", first=5500, soups=200)
    rarest, longest, grower = list(haul.census)[-1], haul.longest_lived[0], haul.growing[0]
    assert rarest in [thing.apgcode for thing in haul.soup(haul.samples[rarest][0]).fate().census]
    assert haul.soup(longest.seed).fate().lifespan == longest.lifespan
    assert haul.soup(grower.samples[0]).fate().fate == grower.fate
    assert haul.name_of("xs4_33") == "block" and haul.undecided.count == len(haul.undecided.samples)


def test_changing_what_a_haul_gave_leaves_the_haul_as_it_was():
    haul = herschel.soups(seed="race_", first=5500, soups=200)
    twin = Haul.from_json(haul.to_json())
    haul.samples["xs4_33"].clear()
    haul.growing[0].samples.clear()
    haul.undecided.samples.append("race_0")
    for name in ("ranges", "census", "samples", "longest_lived", "growing"):
        getattr(haul, name).clear()
        assert getattr(haul, name) == getattr(twin, name)
    assert (haul.undecided, str(haul)) == (twin.undecided, str(twin))


def test_hauls_add_up_unless_they_share_a_soup():
    a, b = herschel.soups(seed="a_", soups=40), herschel.soups(seed="a_", soups=60, first=40)
    assert b.merged(a, Haul()) == herschel.soups(seed="a_", soups=100) and b.soups == 60
    with pytest.raises(ValueError, match="counted twice"):
        a.merged(a)
    with pytest.raises(ValueError, match="rules differ"):
        a.merged(Haul("HighLife"))


def test_a_file_supplies_the_seed_rule_and_symmetry():
    first = herschel.soups(soups=10, first=20, symmetry="C2_4", rule="B38/S23", output="haul.json")
    whole = herschel.soups(seed=first.ranges[0].seed, soups=50, symmetry="C2_4", rule="B38/S23")
    assert herschel.soups(soups=50, output="haul.json") == whole == Haul.open("haul.json")


@pytest.mark.parametrize(
    "key, value, exception",
    [
        ("seed", "other_", ValueError),
        ("rule", "HighLife", ValueError),
        ("rule", "B2/S/C3", ValueError),
        ("symmetry", "D8_1", ValueError),
        ("symmetry", "C9", ValueError),
        ("output", "notes.txt", ValueError),
        ("output", "nowhere/haul.json", FileNotFoundError),
    ],
)
def test_bad_input_has_the_commands_message_and_spoils_no_file(life, key, value, exception):
    haul = herschel.soups(seed="a_", soups=5, output="haul.json")
    Path("notes.txt").write_text("mine")
    options = {"seed": "a_", "soups": 9, "output": "haul.json", key: value}
    with pytest.raises(exception) as raised:
        herschel.soups(**options)
    complaint = life("soup", *(f"--{key}={value}" for key, value in options.items()), fails=True)
    assert complaint.splitlines()[0] == f"error: {raised.value}"
    assert Haul.open("haul.json") == haul and Path("notes.txt").read_text() == "mine"


@pytest.mark.parametrize(
    "options", [{"soups": -1}, {"soups": 2, "first": 2**64 - 2}, {"soups": 1, "threads": 0}, {"soups": 1, "seed": "\n"}]
)
def test_wrong_numbers_are_refused(options):
    with pytest.raises(ValueError):
        herschel.soups(**options)


def test_a_root_that_ends_in_a_digit_gets_a_warning():
    with pytest.warns(UserWarning, match="a1_ is safer"):
        herschel.soups(seed="a1", soups=1)


def test_a_file_is_written_by_one_search_at_a_time(tmp_path):
    output = tmp_path / "haul.json"
    first = Search("a_", 5, 0, None, None, output)
    with pytest.raises(BlockingIOError, match="another search is writing"):
        herschel.soups(soups=9, output=output)
    first.run(lambda: None)
    assert herschel.soups(soups=9, output=output).soups == 9
