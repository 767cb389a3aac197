"""The commands that make layouts."""

import functools
import os
from collections.abc import Mapping, Sequence
from time import monotonic
from typing import Any, Literal

import numpy as np

from ._call import Progress, calling, text
from ._errors import InputError
from ._results import LayoutResult, PourResult
from ._shapes import Part, PathLike, ShapeLike, spread
from ._toml import toml


def pour(
    *shapes: ShapeLike | list[ShapeLike],
    container: ShapeLike | None = None,
    container_is: Literal["cavity", "shell"] | None = None,
    units: str | None = None,
    runs: int | None = None,
    precision: float | None = None,
    lid: Literal["level", "skim", "untouched"] | None = None,
    count: int | None = None,
    part_mass: str | float | Sequence[str | float] | None = None,
    max_mass: str | float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    record: bool = False,
    mix: str | Sequence[float] | None = None,
    mix_by: Literal["number", "volume", "mass"] | None = None,
    scale: PathLike | None = None,
    method: Literal["dynamics", "deposit"] | None = None,
    stop: Literal["full", "first"] | None = None,
    shake: int | None = None,
    shake_amplitude: float | None = None,
    friction: float | None = None,
    wall_friction: float | None = None,
    restitution: float | None = None,
    overlap: float | None = None,
    reference: bool = False,
    output: PathLike | None = None,
    picture: PathLike | None = None,
    quiet: bool = False,
    progress: Progress | None = None,
) -> PourResult:
    """Throws objects into a container: how many fit with the lid closed?

    None stands for the default that `cairnpack pour --help` shows.

    Args:
        shapes: Words such as "cube:16mm", files, meshes or polygons. Without any, dice.
        container: A word such as "box:300x200x150mm", a file, a mesh or a polygon.
        container_is: Whether a container's mesh is the space to fill or the bin around it.
        units: The unit of files and arrays that have none.
        runs: Make just so many real pours, and not as many as `precision` takes.
        precision: How near the mean must be to the truth, as a share of it. A large container is
            estimated from small samples.
        lid: Whether what sticks out is thrown in again where the pile is low, is removed, or ends
            the fill.
        count: Pour just so many: how likely is it that they fit, and how high is the pile?
        part_mass: The mass of one part, such as "12g", or of one of each shape.
        max_mass: The most that the contents may weigh, such as "15kg". The pour stops there.
        seed: The same seed gives the same result.
        threads: How many runs are made side by side.
        record: Have the viewer replay the first run; `output` must be an .html file.
        mix: The share of each shape.
        mix_by: What those are shares of.
        scale: How sizes vary: "uniform:0.8..1.2", "normal:MEAN,SD", "lognormal:MEDIAN,SIGMA" or a
            sieve analysis (.csv).
        method: Whether bodies all move together, or are fixed one by one.
        stop: End a deposition when it is full, or at the first body that sticks out.
        shake: How often the container is tapped.
        shake_amplitude: How far a tap moves it, in body lengths.
        friction: The coefficient between bodies.
        wall_friction: The same against the container.
        restitution: The share of its speed that a body keeps in a bounce.
        overlap: The greatest overlap allowed, as a fraction of a body's gauge.
        reference: Turn off every shortcut, for validation.
        output: A file for the first run's layout, in any format of `export`.
        picture: A .png or .svg file for its picture.
        quiet: Issue no `Note`.
        progress: Is called with the fraction done.

    Returns:
        `safe_count`, `count`, `density`, the table `runs` and the other keys of `--json`, and the
        first run's `layout`. If the result is `estimated`, that is poured when it is first read.

    Raises:
        InputError: If a shape, file or option is malformed.
    """
    options = dict(locals())
    if shapes and not spread(shapes):
        raise InputError("the list of shapes is empty", "give at least one")
    if any(isinstance(shape, Part) for shape in spread(shapes)):
        raise TypeError("a Part is for `nest`; to pour several shapes, give their shares in `mix`")
    start = monotonic()
    with calling() as call:
        named = options | {"container": None if container is None else call.shape(container)}
        reply = call.run("pour", map(call.shape, spread(shapes)), named)
    once = options | {"runs": 1, "precision": None, "progress": None, "quiet": True}
    again = functools.partial(pour, *once.pop("shapes"), **once)
    return PourResult(reply, again, monotonic() - start, quiet)


def nest(
    *parts: ShapeLike | Part | list[ShapeLike | Part],
    strip: str | float | None = None,
    sheet: ShapeLike | tuple[float, float] | None = None,
    sheets: int | None = None,
    copies: int | None = None,
    fill: bool = False,
    rotations: str | Sequence[float] | None = None,
    mirror: bool = False,
    spacing: str | float | None = None,
    margin: str | float | None = None,
    units: str | None = None,
    time: float | None = None,
    iterations: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    output: PathLike | None = None,
    picture: PathLike | None = None,
    quiet: bool = False,
    progress: Progress | None = None,
) -> LayoutResult:
    """Lays outlines on the shortest strip or the fewest sheets that a search finds.

    None stands for the default that `cairnpack nest --help` shows. A length is a number, or text
    with a unit, such as "2mm".

    Args:
        parts: Drawings or words, perhaps as in "lid.svg:12@0,180"; polygons; or a `Part` of any.
        strip: The height of a strip, which grows along x.
        sheet: The size of the sheets, as "600x400mm" or (600, 400), or the shape of a remnant.
        sheets: The most sheets to use.
        copies: How many times each part's quantity is wanted.
        fill: Place as many as fit, in the proportion of their quantities.
        rotations: "any", or the allowed degrees of parts that have none of their own.
        mirror: Allow parts to be turned over.
        spacing: The least distance between parts.
        margin: The least distance to the stock's edges.
        units: The unit of files and arrays that have none.
        time: How many seconds to search.
        iterations: Try this many layouts instead, which gives the same result every time.
        seed: The seed of the search.
        threads: How many threads search.
        output: A file for the layout, or to cut from (.svg, .dxf).
        picture: A .png or .svg file for a picture of all sheets.
        quiet: Issue no `Note`.
        progress: Is called with the fraction done.

    Returns:
        `placed`, `unplaced`, `length`, `sheets`, `density` and the other keys of `--json`, and the
        `layout`. Parts that are left over give a `ResultWarning`.

    Raises:
        InputError: If a part, file or option is malformed, or no part fits at all.
    """
    options = dict(locals())
    if not spread(parts):
        raise InputError("there are no parts", "give at least one")
    with calling() as call:
        if isinstance(sheet, tuple | list | np.ndarray) and all(map(np.isscalar, sheet)):
            options["sheet"] = text(sheet, "x")
        elif sheet is not None:
            options["sheet"] = call.shape(sheet)
        return LayoutResult(call.run("nest", map(call.shape, spread(parts)), options))


def scatter(
    scene: PathLike | Mapping[str, Any] | None = None,
    *,
    region: str | Sequence[float] | None = None,
    seed: int | None = None,
    threads: int | None = None,
    instanced: bool = False,
    ground: bool = False,
    output: PathLike | None = None,
    picture: PathLike | None = None,
    quiet: bool = False,
    progress: Progress | None = None,
) -> LayoutResult:
    """Strews natural clusters of objects over a region of endless terrain.

    Args:
        scene: A TOML file, its text, or a dict of the same keys; by default `cairnpack.FOREST`.
            Without a file, its paths start from the working directory.
        region: (x0, y0, x1, y1). Regions have their low edges and not their high ones, so they fit
            together exactly. By default, 4 x 4 patches from the origin.
        seed: In place of the scene's seed.
        threads: Accepted as by the other functions; scattering takes one thread.
        instanced: In a .glb, a node for each kind rather than for each object.
        ground: In a .glb, a mesh of the ground too.
        output: A file for a model (.glb), a table (.csv) or the layout (.json).
        picture: A .png or .svg file for a picture.
        quiet: Issue no `Note`.
        progress: Is called with the fraction done.

    Returns:
        `count`, `clusters`, `coverage` and the other keys of `--json`, and the `layout`, whose
        `scales` are the objects' radii.

    Raises:
        InputError: If the scene or the region is malformed.
    """
    options = dict(locals())
    if isinstance(scene, Mapping) or (isinstance(scene, str) and "\n" in scene):
        options["loan"] = {
            "text": scene if isinstance(scene, str) else toml(scene),
            "dispatcher": None,
        }
        scene = "<scene>"
    with calling() as call:
        reply = call.run("scatter", [] if scene is None else [os.fsdecode(scene)], options)
        return LayoutResult(reply, scene)
