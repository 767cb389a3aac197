"""Users' arrays, checked."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import InputError


def numbers(name: str, values: ArrayLike) -> NDArray[np.float64]:
    """An array of any shape."""
    try:
        return np.array(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        remedy = "give numbers, in rows of one length"
        raise InputError("this is no array of numbers", remedy, place=name) from error


def rows(name: str, values: ArrayLike, *widths: int) -> NDArray[np.float64]:
    """Finite numbers, in rows of one of these widths."""
    array = numbers(name, values)
    if array.ndim != 2 or array.shape[1] not in widths:
        wanted = " or ".join(f"(n, {width})" for width in widths)
        raise InputError(f"its shape is {array.shape}", f"give an array of {wanted}", place=name)
    faulty = np.flatnonzero(~np.isfinite(array).all(axis=1))
    if faulty.size:
        raise InputError(f"row {faulty[0]} is not finite", "give finite numbers", place=name)
    return array


def indices(name: str, array: NDArray[np.float64]) -> NDArray[np.uintp]:
    """Whole numbers from 0 up."""
    if not np.all((array >= 0) & (array < 2**32) & (array == np.floor(array))):
        raise InputError("not all are whole numbers from 0 up", "count from 0", place=name)
    return array.astype(np.uintp)


def for_each(name: str, values: ArrayLike, shape: tuple[int, ...]) -> NDArray[np.float64]:
    """A value for each body, from these or from one for all."""
    array = numbers(name, values)
    if array.shape not in (shape, shape[1:]):
        remedy = f"give an array of {shape}, or one value for all bodies"
        raise InputError(f"its shape is {array.shape}", remedy, place=name)
    return np.broadcast_to(array, shape).copy()


def to_json(value: Any) -> Any:
    """For `json.dumps`, what NumPy holds."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise TypeError(f"JSON can't hold a {type(value).__name__}")
