"""Long calls let other threads run, and obey Ctrl-C."""

import contextlib
import os
import signal
import threading
from pathlib import Path

import pytest

import herschel
from herschel import Pattern

CHAOS = Pattern("random:500x500:0.5:1", "B2/S:T500,500")


@contextlib.contextmanager
def ctrl_c():
    """Only another Python thread sends the signal, so a call that kept the interpreter would never end."""
    timer = threading.Timer(0.2, signal.raise_signal, [signal.SIGINT])
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt) as raised:
            yield raised
    finally:
        timer.cancel()


@pytest.mark.parametrize(
    "call",
    [
        lambda: CHAOS[10**30],
        lambda: CHAOS.advance(10**30, engine="hashlife"),
        lambda: CHAOS.fate(10**15),
        lambda: CHAOS.cycle(10**15),
        lambda: CHAOS.picture(generations=10**30),
        lambda: CHAOS.animate(10**30),
        lambda: next(herschel.search("oscillator", period=19, box=(12, 12))),
        lambda: Pattern("o!").find(Pattern("o!"), margin=10**9),
        lambda: Pattern("o!").replace(Pattern("o!"), Pattern(), margin=10**9),
    ],
)
def test_a_call_that_would_never_end_is_stopped(call):
    with ctrl_c():
        call()
    assert Pattern("acorn")[5206].population == 633


def test_a_read_that_waits_is_stopped():
    os.mkfifo("pipe")
    with ctrl_c():
        Pattern("pipe")
    Path("pipe").write_text("")


def test_a_save_is_stopped_and_leaves_the_old_file():
    stream = Pattern("gosper glider gun")[5 * 10**8]
    Path("gun.lif").write_text("old")
    with ctrl_c():
        stream.save("gun.lif")
    assert [path.read_text() for path in Path().iterdir()] == ["old"]


def test_a_search_keeps_what_it_had_found():
    with ctrl_c() as raised:
        herschel.soups(seed="a_", soups=None, output="haul.json", threads=1)
    haul = raised.value.haul
    assert haul.soups > 0 and haul == herschel.Haul.open("haul.json") == herschel.soups(seed="a_", soups=haul.soups)
