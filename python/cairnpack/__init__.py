"""Put things in a space: pour, nest, scatter, stand.

Every command of `cairnpack` is a function here, and its flags are keyword arguments.
"""

from . import _native
from ._errors import InputError, Note, ResultWarning
from ._record import Record, Result, Table

__version__ = _native.VERSION

__all__ = [
    "InputError",
    "Note",
    "Record",
    "Result",
    "ResultWarning",
    "Table",
]
