"""A simulation steps in place, obeys Ctrl-C, and can be shared by threads."""

import copy
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from herschel import Pattern, Simulation

CHAOS = Pattern("random:500x500:0.5:1", "B2/S:T500,500")


@pytest.mark.parametrize("engine", ["auto", "tiles", "hashlife"])
def test_steps_add_up(engine):
    acorn = Pattern("acorn")[3]
    simulation = Simulation(acorn, engine=engine)
    for generations in (0, 1, 1, 98, 900):
        simulation.advance(generations)
    later = acorn[1000]
    assert (simulation.generation, simulation.population, simulation.bounds) == (1003, len(later), later.bounds)
    assert simulation.pattern() == later and simulation.pattern().name == "acorn"
    window = simulation.pattern((-20, -20, 40, 40))
    assert window and window == later.cropped((-20, -20, 40, 40)) and window.generation == 1003


def test_numbers_are_of_any_size():
    simulation = Simulation(Pattern("gosper glider gun"))
    simulation.advance(10**30)
    assert (simulation.generation, simulation.population) == (10**30, 166666666666666666666666666713)


def test_an_error_leaves_it_whole():
    with pytest.raises(TypeError, match="expected a Pattern"):
        Simulation("glider")
    seeds = Pattern("random:6000x6000:0.3:1", "B2/S")
    simulation = Simulation(seeds, memory=2**23)
    with pytest.raises(ValueError, match="negative"):
        simulation.advance(-1)
    with pytest.raises(TypeError, match="cannot be pickled or copied"):
        copy.copy(simulation)
    with pytest.raises(MemoryError):
        simulation.advance(10**9)
    assert simulation.pattern() == seeds[simulation.generation]


def test_it_goes_on_after_ctrl_c_and_a_handler_may_use_it():
    simulation, seen = Simulation(CHAOS, engine="tiles"), []

    def handler(*_):
        seen.append(simulation.generation)
        raise KeyboardInterrupt

    usual = signal.signal(signal.SIGINT, handler)
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            simulation.advance(10**30)
    finally:
        signal.signal(signal.SIGINT, usual)
    simulation.advance()
    assert simulation.pattern() == CHAOS[seen[0] + 1]


def test_threads_share_it():
    simulation = Simulation(CHAOS)
    with ThreadPoolExecutor(4) as pool:
        steps = [pool.submit(simulation.advance, generations) for generations in [20_000, 10_000] + [1] * 200]
        while not all(step.done() for step in steps):
            assert simulation.population > 0
    assert [step.result() for step in steps] == [None] * len(steps)
    assert simulation.generation == 30_200 and simulation.pattern() == CHAOS[30_200]
