"""What a command prints with `--json`, as objects."""

import copy
from collections.abc import Iterator, Mapping
from typing import Any


class Record(Mapping[str, Any]):
    """A JSON object, whose keys are attributes too: `result.count.mean` or `result["count"]`.

    An object within it is a `Record`, and a list of objects is a `Table`.
    """

    def __init__(self, data: dict[str, Any]) -> None:
        self._data = data

    def __getitem__(self, key: str) -> Any:
        return _wrapped(self._data[key])

    def __iter__(self) -> Iterator[str]:
        return iter(self._data)

    def __len__(self) -> int:
        return len(self._data)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name not in self._data:
            raise AttributeError(f"there is no `{name}`, only {', '.join(self._data)}")
        return self[name]

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *self._data})

    def __repr__(self) -> str:
        fields = ", ".join(f"{key}={value!r}" for key, value in self._data.items())
        return f"Record({fields})"

    def to_dict(self) -> dict[str, Any]:
        """A copy in plain dicts and lists, equal to what `--json` prints."""
        return copy.deepcopy(self._data)


class Table(list[Record]):
    """A list of records. `pandas.DataFrame(table)` has a row for each."""

    def columns(self) -> dict[str, list[Any]]:
        """A list for each key. Nested keys are joined, as in `count_mean`."""
        rows = [dict(_flattened(record._data, "")) for record in self]
        keys = dict.fromkeys(key for row in rows for key in row)
        return {key: [row.get(key) for row in rows] for key in keys}


class Result(Record):
    """The answer of a command, which prints as the command's summary."""

    def __init__(self, data: dict[str, Any], summary: str) -> None:
        super().__init__(data)
        self._summary = summary

    def __repr__(self) -> str:
        return self._summary.rstrip()


def _wrapped(value: Any) -> Any:
    if isinstance(value, dict):
        return Record(value)
    if isinstance(value, list) and all(isinstance(item, dict) for item in value):
        return Table(map(Record, value))
    return value


def _flattened(data: dict[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in data.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}_")
        else:
            yield prefix + key, value
