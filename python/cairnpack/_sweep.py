"""`sweep`."""

from __future__ import annotations

import csv
import json
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _native
from ._call import Progress, call, command
from ._dask import DaskDispatcher, is_client
from ._errors import InputError
from ._executor import Dispatcher, Executor
from ._record import Record, Result, Table
from ._shapes import PathLike, held, spread

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from . import _options


class SweepResult(Result):
    """What `sweep` did and found, with the keys of `cairnpack sweep --json`.

    Attributes:
        total: The number of runs in the study.
        computed: How many of them were made now.
        reused: How many were found in the folder.
        failed: How many failed.
        runs: The rows of `runs.csv`, for `pandas.DataFrame(result.runs)`.
        summary: The rows of `summary.csv`, one for each combination.
        folder: Where the tables and plots are.
    """

    total: int
    computed: int
    reused: int
    failed: int

    def __init__(self, reply: _native.Reply, folder: Path) -> None:
        super().__init__(json.loads(reply.json), reply.summary)
        self.folder = folder
        self.runs = _table(folder / "runs.csv")
        self.summary = _table(folder / "summary.csv")


@command
def sweep(
    study: PathLike | Mapping[str, Any],
    output: PathLike,
    *,
    executor: Executor | None = None,
    progress: Progress | None = None,
    **options: Unpack[_options.Sweep],
) -> SweepResult:
    """Pours every combination of a study's settings, and writes tables and plots to a folder.

    Each run is saved as it ends, so after Ctrl-C, or with a larger study, the same call computes
    only what is missing. A run that fails gets a `ResultWarning`, and stops nothing.

        study = {"shape": "cube:1", "container": "box:5x5x5", "vary": {"friction": [0.2, 0.6]}}
        pandas.DataFrame(cairnpack.sweep(study, "cubes", executor=client).runs)

    Args:
        study: A TOML file, or a dict of the same keys. There, paths start from the working
            directory, and a `shape` or `container` that is not varied may be anything `pour` takes.
        output: The folder, which is made if it is missing.
        executor: A Dask `Client`, or any executor like those of `concurrent.futures`, to make the
            runs. It is left open. Its workers need this version of cairnpack, but no files.
        progress: Is called with the fraction done.
        **options

    Raises:
        InputError: The study is malformed, a file can't be written, or the executor is unfit or
            was lost. The runs that had finished are kept.
    """
    if not isinstance(study, Mapping | str | os.PathLike):
        raise TypeError(f"the study must be a path or a dict, not {type(study).__name__}")
    dispatcher = None
    if executor is not None:
        if not callable(getattr(executor, "submit", None)):
            raise TypeError("the executor has no `submit`; for an address, use `scheduler=`")
        if options.get("scheduler") is not None:
            raise InputError("there is both an executor and a scheduler", "give one of them")
        dispatcher = DaskDispatcher(executor) if is_client(executor) else Dispatcher(executor)
    study = _with_shapes(study) if isinstance(study, Mapping) else study
    reply = call("sweep", {"study": study, "output": output, **options}, progress, dispatcher)
    return SweepResult(reply, Path(output))


def _with_shapes(study: Mapping[str, Any]) -> dict[str, Any]:
    """The study with its fixed shapes as a command takes them; they may have been arrays."""
    named = dict(study)
    if study.get("shape") is not None:
        named["shape"] = [held(shape) for shape in spread([study["shape"]])]
    if study.get("container") is not None:
        named["container"] = held(study["container"])
    return named


def _table(path: Path) -> Table:
    with path.open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    columns = map(_typed, zip(*rows, strict=True))
    return Table(Record(dict(zip(header, row, strict=True))) for row in zip(*columns, strict=True))


def _typed(cells: tuple[str, ...]) -> list[Any]:
    """A column in the narrowest type that suits all its cells, with None for the empty ones."""
    kinds: list[Callable[[str], object]] = [{"true": True, "false": False}.__getitem__, int, float]
    for kind in kinds:
        try:
            return [kind(cell) if cell else None for cell in cells]
        except (KeyError, ValueError):
            continue
    return [cell or None for cell in cells]
