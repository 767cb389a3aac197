"""Put things in a space: pour, nest, scatter, stand.

Every command of `cairnpack` is a function here, and its flags are keyword arguments.

>>> result = cairnpack.pour("cube:1", container="box:5x5x5", runs=4)
>>> result.count.mean, result.layout.positions
"""

from . import _native
from ._analyse import check, export, measure, stand
from ._errors import InputError, Note, ResultWarning
from ._generate import nest, pour, scatter
from ._layout import Layout
from ._record import Record, Result, Table
from ._results import LayoutResult, PicturedResult, StandResult
from ._shapes import Mesh, Part, Polygon
from ._sweep import SweepResult, sweep

__version__ = _native.VERSION

FOREST = _native.FOREST
"""The text of the built-in scene, to start your own from."""

__all__ = [
    "FOREST",
    "InputError",
    "Layout",
    "LayoutResult",
    "Mesh",
    "Note",
    "Part",
    "PicturedResult",
    "Polygon",
    "Record",
    "Result",
    "ResultWarning",
    "StandResult",
    "SweepResult",
    "Table",
    "check",
    "export",
    "measure",
    "nest",
    "pour",
    "scatter",
    "stand",
    "sweep",
]
