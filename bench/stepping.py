#!/usr/bin/env python3
"""Show what Python adds to a Simulation: 10,000 steps of one generation, each with its population, against Rust.

It needs the package installed, and `cargo build --release`. Exits 1 if Python takes more than three times as long, or
if the populations differ.
"""

import argparse
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from herschel import Pattern, Simulation

PATTERNS = ["block", "glider", "acorn", "gosper glider gun"]
STEPS = 10_000
TARGET = 3


def in_python(pattern: str) -> tuple[float, int]:
    """The CPU seconds that the loop takes, and the sum of the populations."""
    simulation = Simulation(Pattern(pattern), threads=1)
    start, total = time.process_time(), 0
    for _ in range(STEPS):
        simulation.advance()
        total += simulation.population
    return time.process_time() - start, total


def in_rust(program: Path, pattern: str) -> tuple[float, int]:
    """The same, from stepping.rs. The time of a run with no steps is taken off."""

    def run(steps: int) -> tuple[float, int]:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        total = int(subprocess.run([program, pattern, str(steps)], check=True, capture_output=True).stdout)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, total

    (seconds, total), (start, _) = run(STEPS), run(0)
    return seconds - start, total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--library", type=Path, default=Path("target/release/libherschel.rlib"))
    parser.add_argument("--rounds", type=int, default=21)
    args = parser.parse_args()
    is_met = True
    with tempfile.TemporaryDirectory() as folder:
        program, source = Path(folder, "stepping"), Path(__file__).with_suffix(".rs")
        library = [f"--extern=herschel={args.library}", f"-L{args.library.parent / 'deps'}"]
        subprocess.run(["rustc", "--edition=2024", "-O", *library, source, "-o", program], check=True)
        for pattern in PATTERNS:
            pairs = [(in_python(pattern), in_rust(program, pattern)) for _ in range(args.rounds)]
            python, rust = (statistics.median(seconds for seconds, _ in side) for side in zip(*pairs, strict=True))
            times = f"Python {python * 1e3:.1f} ms, Rust {rust * 1e3:.1f} ms"
            print(f"{pattern}: {times}, {python / rust:.2f}x ({TARGET})")
            is_met &= python <= TARGET * rust and all(ours[1] == theirs[1] for ours, theirs in pairs)
    sys.exit(0 if is_met else 1)


if __name__ == "__main__":
    main()
