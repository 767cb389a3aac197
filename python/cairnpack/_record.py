"""What a command prints with `--json`, as objects."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np


class Record(dict[str, Any]):
    """A JSON object, whose keys are attributes too: `result.count.mean` or `result["count"]`.

    An object within it is a `Record`, and a list of objects is a `Table`. As an attribute, a list
    of numbers is a NumPy array, with NaN for null.
    """

    def __init__(self, data: Mapping[str, Any]) -> None:
        super().__init__({key: _wrapped(value) for key, value in data.items()})

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"there is no `{name}`, only {', '.join(self)}")
        value = self[name]
        if value and isinstance(value, list) and all(map(_is_number, value)):
            return np.array(value, dtype=float if None in value else None)
        return value

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *self})

    def to_dict(self) -> dict[str, Any]:
        """A copy in plain dicts and lists, equal to what `--json` prints."""
        return {key: _plain(value) for key, value in self.items()}


class Table(list[Record]):
    """A list of records. `pandas.DataFrame(table)` has a row for each."""

    def columns(self) -> dict[str, list[Any]]:
        """A list for each key. Nested keys are joined, as in `count_mean`."""
        rows = [dict(_flattened(record, "")) for record in self]
        keys = dict.fromkeys(key for row in rows for key in row)
        return {key: [row.get(key) for row in rows] for key in keys}


class Result(Record):
    """The answer of a command, which prints as the command's summary."""

    def __init__(self, data: Mapping[str, Any], summary: str) -> None:
        super().__init__(data)
        self._summary = summary

    def __repr__(self) -> str:
        return self._summary.rstrip()


def _is_number(value: Any) -> bool:
    return value is None or isinstance(value, int | float)


def _wrapped(value: Any) -> Any:
    if isinstance(value, dict):
        return Record(value)
    if isinstance(value, list) and all(isinstance(item, dict) for item in value):
        return Table(map(Record, value))
    return value


def _plain(value: Any) -> Any:
    if isinstance(value, Record):
        return value.to_dict()
    return [_plain(item) for item in value] if isinstance(value, list) else value


def _flattened(data: dict[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in data.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}_")
        else:
            yield prefix + key, value
