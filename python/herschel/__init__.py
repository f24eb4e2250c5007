"""Conway's Game of Life and its relatives: exact, fast, and at any scale.

>>> from herschel import Pattern
>>> Pattern("acorn")[5206].population
633

`Pattern` makes, runs and explains patterns, and `Simulation` steps one in place. `soups` takes a census of random
soups, `search` finds oscillators, spaceships and parents, and `herschel.distributed` does both on a cluster.
"""

from ._cycle import Cycle
from ._fate import Fate, Law, Object
from ._finds import Find, Finds, search
from ._haul import Grower, Haul, LongLived, SeedRange, Tally
from ._native import VERSION as _VERSION
from ._pattern import Pattern
from ._picture import Picture
from ._placed import PlacedObject
from ._rect import Rect
from ._search import SearchInterrupted, soups
from ._simulation import Simulation
from ._view import View

__version__ = _VERSION

__all__ = [
    "Cycle",
    "Fate",
    "Find",
    "Finds",
    "Grower",
    "Haul",
    "Law",
    "LongLived",
    "Object",
    "Pattern",
    "Picture",
    "PlacedObject",
    "Rect",
    "SearchInterrupted",
    "SeedRange",
    "Simulation",
    "Tally",
    "View",
    "search",
    "soups",
]

# Pickles name a class by its module, so they must not depend on the private ones.
for _name in __all__:
    globals()[_name].__module__ = __name__
