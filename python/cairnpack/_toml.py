"""A dict as TOML, so that it is read by the same rules as a file."""

import json
import os
from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np

from ._errors import InputError


def toml(table: Mapping[str, Any]) -> str:
    """None leaves a key out."""
    return "\n".join(_entries(table))


def _entries(table: Mapping[str, Any]) -> list[str]:
    return [
        f"{_value(k, k)} = {_value(k, value)}" for k, value in table.items() if value is not None
    ]


def _value(key: str, value: object) -> str:
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, Integral):
        return str(value)
    if isinstance(value, Real):
        return str(value) if isinstance(value, np.floating) else repr(float(value))
    if isinstance(value, str | os.PathLike):
        return json.dumps(os.fspath(value), ensure_ascii=False)
    if isinstance(value, Mapping):
        return "{" + ", ".join(_entries(value)) + "}"
    # A set has no order, and the rows follow that of the values.
    if isinstance(value, Iterable) and not isinstance(value, bytes | set | frozenset):
        return "[" + ", ".join(_value(key, item) for item in value) + "]"
    remedy = (
        "give a number, text, a path or a list of those; a mesh that is varied must be in a file"
    )
    raise InputError(f"a value can't be of the type {type(value).__name__}", remedy, place=key)
