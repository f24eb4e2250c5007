"""The plain encoding of a search for parents in Conway's rule, for a SAT solver to race against."""

from collections.abc import Iterator
from itertools import combinations, product
from pathlib import Path

Cell = tuple[int, int]


def rule_clauses(cell: int, around: list[int], after: int) -> Iterator[list[int]]:
    """The 190 clauses that tie a cell's next state to its neighbourhood."""
    for some in combinations(around, 4):
        yield [-after, *(-each for each in some)]
    for most in combinations(around, 7):
        yield [-after, *most]
    for count, stays in ((2, [cell]), (3, [])):
        for alive in combinations(around, count):
            dead = [each for each in around if each not in alive]
            yield [after, *(-each for each in (*alive, *stays)), *dead]
            if stays:
                yield [-after, cell, *dead]


def write(path: Path, cells: set[Cell], generations: int, margin: int | None) -> None:
    """Writes DIMACS for cells whose box starts at (0, 0). With no margin, only that box is prescribed."""
    width, height = (1 + max(cell[axis] for cell in cells) for axis in (0, 1))

    def region(generation: int) -> Iterator[Cell]:
        reach = generations - generation if margin is None else margin + generation
        return product(range(-reach, width + reach), range(-reach, height + reach))

    true = 1
    free = [(generation, *cell) for generation in range(generations) for cell in region(generation)]
    literals = {place: number for number, place in enumerate(free, 2)}
    literals.update({(generations, *cell): true for cell in cells})
    lines = [f"{true} 0"]
    for generation in range(generations):
        for x, y in region(generation + 1):
            around = [literals.get((generation, x + dx, y + dy), -true) for dy, dx in product((-1, 0, 1), repeat=2)]
            for clause in rule_clauses(around.pop(4), around, literals.get((generation + 1, x, y), -true)):
                if true not in clause:
                    lines.append(" ".join(str(each) for each in (*clause, 0) if each != -true))
    path.write_text("\n".join([f"p cnf {len(free) + 1} {len(lines)}", *lines, ""]))
