"""Conway's Game of Life and its relatives: exact, fast, and at any scale.

>>> from herschel import Pattern
>>> Pattern("acorn")[5206].population
633

`Pattern` makes, runs and explains patterns, `soups` takes a census of random soups, and `herschel.distributed` takes
one on a cluster.
"""

from ._fate import Fate, Law, Object
from ._haul import Grower, Haul, LongLived, SeedRange, Tally
from ._native import VERSION as _VERSION
from ._pattern import Pattern
from ._picture import Picture
from ._rect import Rect
from ._search import SearchInterrupted, soups
from ._view import View

__version__ = _VERSION

__all__ = [
    "Fate",
    "Grower",
    "Haul",
    "Law",
    "LongLived",
    "Object",
    "Pattern",
    "Picture",
    "Rect",
    "SearchInterrupted",
    "SeedRange",
    "Tally",
    "View",
    "soups",
]

# Pickles name a class by its module, so they must not depend on the private ones.
for _name in __all__:
    globals()[_name].__module__ = __name__
