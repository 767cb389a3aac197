"""A sweep's runs as the tasks of an executor. The compiled sweep calls a `Dispatcher`."""

import hashlib
import queue
import uuid
import zlib
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, CancelledError
from typing import Any, Protocol

from . import _native, _worker
from ._errors import InputError

GO_ON = "the finished runs are kept, so sweep again to go on"
INSTALL = f"install cairnpack {_native.VERSION} for every worker"

_MOMENT_SECONDS = 0.05


class Executor(Protocol):
    """What a sweep needs of an executor. Its futures are like those of `concurrent.futures`."""

    def submit(self, fn: Callable[..., Any], /, *args: Any) -> Any: ...


class Dispatcher:
    """Submits runs, and hands over their answers in the order of arrival."""

    def __init__(self, executor: Executor) -> None:
        self._executor = executor
        self._sweep = uuid.uuid4().hex
        self._task: Callable[..., str | None] = _worker.run
        self._pending: dict[int, Any] = {}
        self._done: queue.SimpleQueue[int] = queue.SimpleQueue()
        self._shared: dict[bytes, object] = {}
        self._key = ""
        self._messages: list[object] = []

    def begin(self, messages: list[str]) -> None:
        """Takes the combination of the next runs: its settings, container and shapes."""
        pieces = [piece.encode() for piece in messages]
        digests = [hashlib.sha256(piece).digest() for piece in pieces]
        for digest, piece in zip(digests, pieces, strict=True):
            if digest not in self._shared:
                self._shared[digest] = self._share(zlib.compress(piece, 1))
        self._key = hashlib.sha256(b"".join(digests)).hexdigest()
        self._messages = [self._shared[digest] for digest in digests]

    def _share(self, piece: bytes) -> object:
        """What stands for a piece in the arguments of any number of tasks."""
        return piece

    def submit(self, ticket: int, seed: int) -> None:
        """Orders one run."""
        arguments = (_native.VERSION, self._sweep, self._key, seed, *self._messages)
        future = self._pending[ticket] = self._executor.submit(self._task, *arguments)
        future.add_done_callback(lambda _: self._done.put(ticket))

    def receive(self, waits: bool) -> tuple[int, str | InputError] | None:
        """A ticket with its answer or its run's failure. What would fail every run is raised."""
        try:
            ticket = self._done.get(waits, _MOMENT_SECONDS)
        except queue.Empty:
            return None
        try:
            answer = self._pending.pop(ticket).result()
        except ImportError as error:
            cause = f"a worker can't use cairnpack {_native.VERSION}: {error}"
            raise InputError(cause, INSTALL) from error
        except CancelledError as error:
            raise InputError("the executor cancelled a run, or was lost", GO_ON) from error
        except BrokenExecutor as error:
            raise InputError(f"the executor is broken: {error}", GO_ON) from error
        except Exception as error:
            cause = f"the worker failed with {type(error).__name__}: {error}"
            return ticket, InputError(cause, "sweep again to retry")
        except KeyboardInterrupt as error:
            # A terminal sends Ctrl-C to the processes of a pool too.
            raise InputError("a worker was interrupted", GO_ON) from error
        return ticket, answer

    def close(self) -> None:
        """Withdraws the runs that are still to come."""
        for future in self._pending.values():
            future.cancel()
        if self._pending:
            _worker.end(self._sweep)
        self._pending.clear()
        self._shared.clear()
