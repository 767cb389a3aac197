"""A sweep's task, as a worker runs it."""

import os
import threading
import zlib
from collections import OrderedDict

from . import _native

# Tasks come roughly in order, so a worker is busy with few combinations at a time.
_MOST_PREPARED = 4

_prepared: OrderedDict[str, _native.Combination] = OrderedDict()
_lock = threading.Lock()
_ended: set[str] = set()


def run(version: str, sweep: str, key: str, seed: int, *messages: bytes) -> str | None:
    """The answer for one run; None if its sweep ends first.

    `version` must stay the first argument, so that any two releases can tell that they differ.
    """
    if version != _native.VERSION:
        raise ImportError(f"it has version {_native.VERSION}")
    return _combination(key, messages).run(seed, lambda: sweep not in _ended)


def end(sweep: str) -> None:
    """Stops the runs of a sweep that are under way in this process."""
    _ended.add(sweep)


def _combination(key: str, messages: tuple[bytes, ...]) -> _native.Combination:
    with _lock:
        if key not in _prepared:
            _prepared[key] = _native.Combination([zlib.decompress(p).decode() for p in messages])
        _prepared.move_to_end(key)
        if len(_prepared) > _MOST_PREPARED:
            _prepared.popitem(last=False)
        return _prepared[key]


def _forget() -> None:
    """A forked process has none of the threads on which the combinations live."""
    global _lock
    _lock = threading.Lock()
    _prepared.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget)
