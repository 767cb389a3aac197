"""The commands that read layouts."""

import json
import os
from collections.abc import Iterable, Sequence
from typing import Literal, TypeAlias

from ._call import Call, Progress, calling, text
from ._errors import InputError
from ._layout import Layout
from ._record import Result
from ._results import CheckResult, LayoutResult, MeasureResult, StandResult
from ._shapes import PathLike

LayoutLike: TypeAlias = Layout | LayoutResult | PathLike


def _names(call: Call, layouts: Iterable[LayoutLike | Iterable[LayoutLike]]) -> list[str]:
    names = []
    for own in layouts:
        if isinstance(own, str | os.PathLike):
            names.append(os.fsdecode(own))
        elif isinstance(own, Layout | LayoutResult):
            names.append((own if isinstance(own, Layout) else own.layout)._held_by(call))
        elif isinstance(own, Iterable) and not isinstance(own, dict):
            names += _names(call, own)
        else:
            remedy = "give a Layout, a result that has one, or a path"
            raise TypeError(f"a {type(own).__name__} is no layout; {remedy}")
    return names


def _one_name(call: Call, layout: LayoutLike) -> list[str]:
    if len(names := _names(call, [layout])) != 1:
        raise InputError(f"there are {len(names)} layouts", "give one at a time")
    return names


def stand(
    *stacks: LayoutLike | Iterable[LayoutLike],
    delta: str | float | None = None,
    friction: float | None = None,
    tilt: bool = False,
    tilt_axis: Literal["+x", "-x", "+y", "-y"] | None = None,
    sequence: bool = False,
    base: str | Sequence[float] | None = None,
    gap: str | float | None = None,
    no_margin: bool = False,
    units: str | None = None,
    threads: int | None = None,
    output: PathLike | None = None,
    picture: PathLike | None = None,
    quiet: bool = False,
    progress: Progress | None = None,
) -> StandResult:
    """Tells whether stacks stay up, by how much, and what falls.

    None stands for the default that `cairnpack stand --help` shows. A length is a number, or text
    with a unit, such as "2mm".

    Args:
        stacks: Layouts, or the files of towers (.json), lists of boxes (.csv) or assemblies (.obj).
        delta: How far every contact is shrunk for the stack to count as stable.
        friction: Coulomb's coefficient, between blocks and at the floor and walls.
        tilt: Find the angle at which it first falls, in the worst direction.
        tilt_axis: Tilt about this axis alone; about "+y", things fall towards +x.
        sequence: Check after every placement, and name the first that fails.
        base: The only ground there is, from the origin, as "48x40in" or (1200, 800).
        gap: Faces that are apart, or overlap, by less than this touch.
        no_margin: Give the verdict without the margin, which is quicker.
        units: The unit of stacks that name none.
        threads: Accepted as by the other functions; the work takes one thread.
        output: A file for one stack's layout, in any format of `export`.
        picture: A .png or .svg file for its picture, with the forces or what falls.
        quiet: Issue no `Note`.
        progress: Is called with the fraction done.

    Returns:
        The tables `results` and `errors`. With one stack, its `verdict`, `margin`, `falling`,
        `tilt_degrees` and `layout` are attributes too.

    Raises:
        InputError: If no stack has an answer. Otherwise, each bad one gives a `ResultWarning`.
    """
    options = {**locals(), "base": None if base is None else text(base, "x")}
    with calling() as call:
        return StandResult(call.run("stand", _names(call, stacks), options))


def measure(
    *layouts: LayoutLike | Iterable[LayoutLike],
    symmetry: int | None = None,
    periodic: bool = False,
    kernel_width: str | float | None = None,
    range: str | float | None = None,
    contact_gap: float | None = None,
    margin: float | None = None,
    threads: int | None = None,
    output: PathLike | None = None,
    picture: PathLike | None = None,
    quiet: bool = False,
    progress: Progress | None = None,
) -> MeasureResult:
    """Tells how dense and how ordered layouts are.

    None stands for the default that `cairnpack measure --help` shows.

    Args:
        layouts: Layouts or their files; several are pooled as samples of one process.
        symmetry: The m of g_m; in 3D, the degree of its counterpart.
        periodic: Join the opposite faces of the container, which must be a box.
        kernel_width: The Gaussian kernel's standard deviation, a length.
        range: How far the correlations and the entropy reach, such as 5 or "40mm".
        contact_gap: The widest gap that is a contact, as a fraction of the smaller body's gauge.
        margin: How many body lengths the correlations keep clear of the walls and the surface.
        threads: How many threads work; it changes no result.
        output: A folder for all tables and plots, or a file for the report (.json) or the
            correlations (.csv).
        picture: A .png or .svg file for all plots in one overview.
        quiet: Issue no `Note`.
        progress: Is called with the fraction done.

    Returns:
        The densities, `contacts_per_body`, `order`, `entropy`, `correlation`, `voidage` and the
        other keys of `--json`.

    Raises:
        InputError: If a file or option is malformed, or the layouts can't be pooled.
    """
    options = dict(locals())
    with calling() as call:
        return MeasureResult(call.run("measure", _names(call, layouts), options))


def check(
    layout: LayoutLike,
    *,
    tolerance: float | None = None,
    output: PathLike | None = None,
    picture: PathLike | None = None,
    quiet: bool = False,
) -> CheckResult:
    """Verifies that no bodies of a layout overlap or stick out.

    Args:
        layout: A layout, or any file that `Layout.read` takes.
        tolerance: The greatest valid overlap or protrusion, as a fraction of the smaller body's
            gauge; None for the default that `cairnpack check --help` shows.
        output: A file for the layout, in any format of `export`.
        picture: A .png or .svg file for its picture.
        quiet: Issue no `Note`.

    Returns:
        `valid`, `count`, `density`, `overlap`, `protrusion` and the table `problems`. The
        result is true if the layout is valid.

    Raises:
        InputError: If the file is malformed. An invalid layout is an answer, and raises nothing.
    """
    options = dict(locals())
    with calling() as call:
        names = _one_name(call, layout)
        return CheckResult(call.run("check", names, options), names[0])


def export(
    layout: LayoutLike,
    output: PathLike | None = None,
    *,
    instanced: bool = False,
    ground: bool = False,
    facet_size: float | str | None = None,
    thickness: float | str | None = None,
    shrink: float | None = None,
    bridge: float | None = None,
    contact_gap: float | None = None,
    walls: bool = False,
    inlet: float | str | None = None,
    outlet: float | str | None = None,
    picture: PathLike | None = None,
    quiet: bool = False,
) -> Result:
    """Writes a layout in the format that a file's extension names.

    A length is a number in the layout's unit, or text such as `"0.5mm"`. Of a result, only the
    layout is written; for the forces, give `stand` its own `output`.

    Args:
        layout: A layout, or any file that `Layout.read` takes.
        output: The file.
        instanced: In a .glb, a node for each kind rather than for each object.
        ground: In a .glb, a mesh of the ground too.
        facet_size: In a mesh, the longest step along a round surface.
        thickness: In a mesh, what a 2D layout is extruded to.
        shrink: In a mesh, the fraction of its size that each body loses.
        bridge: In a mesh, the width of cylinders across contacts, over the smaller gauge.
        contact_gap: The widest gap that is bridged, over the smaller gauge.
        walls: In a mesh, the container too, as `wall`, `inlet` and `outlet`.
        inlet: The same, with the inlet this far below the floor.
        outlet: The same, with the outlet this far above the lid.
        picture: A .png or .svg file for a picture.
        quiet: Issue no `Note`.

    Returns:
        The `count` of bodies, the `files` that were written, and for a mesh its volumes in `mesh`.

    Raises:
        InputError: If the format doesn't suit the layout, or the file can't be written.
    """
    options = dict(locals())
    with calling() as call:
        reply = call.run("export", _one_name(call, layout), options)
    return Result(json.loads(reply.json), reply.summary)
