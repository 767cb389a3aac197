"""The commands that read layouts."""

from __future__ import annotations

import itertools
import json
import os
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, TypeAlias

from ._call import Progress, call, command
from ._errors import InputError
from ._layout import Layout
from ._record import Result
from ._results import CheckResult, LayoutResult, MeasureResult, StandResult
from ._shapes import PathLike

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from . import _options

LayoutLike: TypeAlias = Layout | LayoutResult | PathLike


def _each(layouts: Iterable[LayoutLike | Iterable[LayoutLike]]) -> Iterator[Layout | PathLike]:
    for own in layouts:
        if isinstance(own, str | os.PathLike | Layout):
            yield own
        elif isinstance(own, LayoutResult):
            yield own.layout
        elif isinstance(own, Iterable) and not isinstance(own, dict):
            yield from _each(own)
        else:
            remedy = "give a Layout, a result that has one, or a path"
            raise TypeError(f"a {type(own).__name__} is no layout; {remedy}")


def _several(layouts: Iterable[LayoutLike | Iterable[LayoutLike]]) -> list[object]:
    """Paths, and layouts under the numbered names that messages give them."""
    labels = itertools.chain(["<layout>"], (f"<layout {n}>" for n in itertools.count(2)))
    return [own._held(next(labels)) if isinstance(own, Layout) else own for own in _each(layouts)]


def _only(layout: LayoutLike) -> Layout | PathLike:
    if len(found := list(_each([layout]))) != 1:
        raise InputError(f"there are {len(found)} layouts", "give one at a time", kind="option")
    return found[0]


@command
def stand(
    *stacks: LayoutLike | Iterable[LayoutLike],
    progress: Progress | None = None,
    **options: Unpack[_options.Stand],
) -> StandResult:
    """Tells whether stacks stay up, by how much, and what falls.

    None stands for the default. A length is a number, or text
    with a unit, such as "2mm".

    Args:
        stacks: Layouts, or the files of towers (.json), boxes (.csv, .xlsx) or assemblies (.obj).
        progress: Is called with the fraction done.
        **options

    Returns:
        The tables `results` and `errors`. With one stack, its `verdict`, `margin`, `falling`,
        `tilt_degrees` and `layout` are attributes too.

    Raises:
        InputError: If no stack has an answer. Otherwise, each bad one gives a `ResultWarning`.
    """
    return StandResult(call("stand", {"stacks": _several(stacks), **options}, progress))


@command
def measure(
    *layouts: LayoutLike | Iterable[LayoutLike],
    progress: Progress | None = None,
    **options: Unpack[_options.Measure],
) -> MeasureResult:
    """Tells how dense and how ordered layouts are.

    None stands for the default.

    Args:
        layouts: Layouts or their files; several are pooled as samples of one process.
        progress: Is called with the fraction done.
        **options

    Returns:
        The densities, `contacts_per_body`, `order`, `entropy`, `correlation`, `voidage` and the
        other keys of `--json`.

    Raises:
        InputError: If a file or option is malformed, or the layouts can't be pooled.
    """
    return MeasureResult(call("measure", {"layouts": _several(layouts), **options}, progress))


@command
def check(layout: LayoutLike, **options: Unpack[_options.Check]) -> CheckResult:
    """Verifies that no bodies of a layout overlap or stick out.

    Args:
        layout: A layout, or any file that `Layout.read` takes.
        **options

    Returns:
        `valid`, `count`, `density`, `overlap`, `protrusion` and the table `problems`. The
        result is true if the layout is valid.

    Raises:
        InputError: If the file is malformed. An invalid layout is an answer, and raises nothing.
    """
    own = _only(layout)
    source = os.path.join(own._folder, "<layout>") if isinstance(own, Layout) else own
    return CheckResult(call("check", {"layout": _several([own])[0], **options}), source)


@command
def export(
    layout: LayoutLike, output: PathLike | None = None, **options: Unpack[_options.Export]
) -> Result:
    """Writes a layout in the format that a file's extension names.

    A length is a number in the layout's unit, or text such as `"0.5mm"`. Of a result, only the
    layout is written; for the forces, give `stand` its own `output`.

    Args:
        layout: A layout, or any file that `Layout.read` takes.
        output: The file.
        **options

    Returns:
        The `count` of bodies, the `files` that were written, and for a mesh its volumes in `mesh`.

    Raises:
        InputError: If the format doesn't suit the layout, or the file can't be written.
    """
    reply = call("export", {"layout": _several([_only(layout)])[0], "output": output, **options})
    return Result(json.loads(reply.json), reply.summary)
