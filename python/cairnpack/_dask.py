"""What a sweep does differently on Dask, which is imported only when it is used."""

import contextlib
import sys
import time
import warnings
from collections.abc import Callable
from typing import Any

from . import _native
from ._errors import InputError, ResultWarning
from ._executor import INSTALL, Dispatcher

# A piece of more bytes is stored on the cluster once, and not sent with each task.
_SMALL_BYTES = 2000
# After so long without an answer, it is worth asking whether any workers are left.
_SILENCE_SECONDS = 5.0


def is_client(executor: object) -> bool:
    """Whether this is a `distributed.Client`."""
    distributed = sys.modules.get("distributed")
    return distributed is not None and isinstance(executor, distributed.Client)


def _by_value() -> tuple[Callable[..., Any], ...]:
    """Dask pickles inner functions whole, so they load where cairnpack isn't installed: on the
    scheduler, which needs none, and on a worker, which can then say what it lacks."""

    def version() -> str | None:
        try:
            import cairnpack
        except ImportError:
            return None
        return getattr(cairnpack, "__version__", None)

    def pour(*arguments: Any) -> str | None:
        from cairnpack._worker import run

        return run(*arguments)

    def end(sweep: str) -> None:
        from cairnpack._worker import end

        end(sweep)

    return version, pour, end


def _warn(message: str) -> None:
    warnings.warn(message, ResultWarning, stacklevel=1)


class DaskDispatcher(Dispatcher):
    """A dispatcher for a client whose workers, so far as it has any yet, have this version."""

    def __init__(self, client: Any, tell: Callable[[str], None] = _warn) -> None:
        # Impure, or Dask would hand one sweep the failures of another.
        self._tasks = client.get_executor(pure=False)
        super().__init__(self._tasks)
        version, self._task, self._end = _by_value()
        self._client, self._tell = client, tell
        self._heard, self._had_workers = time.monotonic(), True
        for worker, found in sorted(client.run(version).items()):
            if found != _native.VERSION:
                has = "no cairnpack" if found is None else f"cairnpack {found}"
                raise InputError(f"the worker at {worker} has {has}", INSTALL)

    def _share(self, piece: bytes) -> object:
        if len(piece) <= _SMALL_BYTES:
            return piece
        # Not `scatter`: the scheduler can run a task again, but scattered data die with a worker.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.submit(bytes, piece, pure=False)

    def receive(self, waits: bool) -> tuple[int, str | InputError] | None:
        received = super().receive(waits)
        if received is not None:
            self._heard = time.monotonic()
        elif time.monotonic() - self._heard > _SILENCE_SECONDS:
            has_workers = bool(self._client.nthreads())
            if self._had_workers and not has_workers:
                self._tell("the Dask scheduler has no workers; the sweep waits for one")
            self._heard, self._had_workers = time.monotonic(), has_workers
        return received

    def close(self) -> None:
        if self._pending and self._client.status == "running":
            # All at once: to cancel one by one takes a round trip each.
            self._tasks.shutdown(wait=False)
            self._client.run(self._end, self._sweep, on_error="ignore")
        self._pending.clear()
        self._shared.clear()


class _Connection(DaskDispatcher):
    """A dispatcher whose client is its own."""

    def close(self) -> None:
        with contextlib.closing(self._client):
            super().close()


def _say(message: str) -> None:
    print(message, file=sys.stderr)


def connect(address: str) -> Dispatcher:
    """The dispatcher for `cairnpack sweep --scheduler ADDRESS`."""
    try:
        import dask.config
        import distributed
    except ImportError as error:
        cause = "--scheduler needs the `dask` extra"
        raise InputError(cause, 'install it with `pip install "cairnpack[dask]"`') from error
    patience = dask.config.get("distributed.comm.timeouts.connect")
    try:
        client = distributed.Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        remedy = "start one with `dask scheduler`, and give its address, like tcp://HOST:8786"
        raise InputError(f"no Dask scheduler answers at {address}: {error}", remedy) from error
    with contextlib.ExitStack() as on_failure:
        on_failure.callback(client.close)
        if not client.nthreads():
            _say(f"waiting up to {patience} for a worker")
            try:
                client.wait_for_workers(1, timeout=patience)
            except distributed.TimeoutError as error:
                cause = f"the Dask scheduler at {address} has no workers"
                raise InputError(cause, f"start some with `dask worker {address}`") from error
        dispatcher = _Connection(client, _say)
        on_failure.pop_all()
    return dispatcher
