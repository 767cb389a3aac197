"""Pours 1,000 unit cubes into a 10 x 10 box with Jolt, and writes the pile as a layout.

Jolt is tuned for speed at an overlap of about 1%: the world five times its size, 120 steps a
second, a slop of 0.002, and slow bodies fixed three lengths below the surface.
It prints the CPU seconds of the pour alone, without Python's start or the writing.

python jolt_cubes.py SEED LAYOUT.json
"""

import json
import math
import sys
import time
from pathlib import Path
from typing import Any

import culverin
import numpy as np

COUNT, SIDE, HEIGHT, FRICTION = 1000, 10.0, 30.0, 0.5
SCALE, STEPS_PER_SECOND, SLOP = 5.0, 120, 0.002
BATCH, BATCH_SECONDS = 20, 0.5
FREEZE_DEPTH, SLOW, AT_REST, MAX_SETTLING_SECONDS = 3.0, 0.05, 0.004, 10
REACH = math.sqrt(3) / 2

Point = tuple[float, float, float]


def open_box() -> Any:
    world: Any = culverin.PhysicsWorld(
        settings={"gravity": (0, 0, -9.81 * SCALE), "penetration_slop": SLOP, "num_threads": 1}
    )
    slabs: list[tuple[Point, Point]] = [((SIDE / 2, SIDE / 2, -1), (SIDE, SIDE, 1))]
    for across in (-1, SIDE + 1):
        slabs.append(((across, SIDE / 2, HEIGHT), (1, SIDE, HEIGHT)))
        slabs.append(((SIDE / 2, across, HEIGHT), (SIDE, 1, HEIGHT)))
    for centre, half in slabs:
        world.create_body(
            pos=tuple(SCALE * x for x in centre),
            size=tuple(SCALE * x for x in half),
            shape=culverin.SHAPE_BOX,
            motion=culverin.MOTION_STATIC,
            friction=FRICTION,
        )
    return world


def throw_batch(world: Any, rng: np.random.Generator, top: float) -> list[int]:
    """A layer of cubes just above the pile, one in each of some cells of a 5 x 5 grid."""
    handles = []
    for cell in rng.choice(25, BATCH, replace=False):
        spot = 2 * np.array(divmod(cell, 5)) + 1 + rng.uniform(REACH - 1, 1 - REACH, 2)
        turn = rng.normal(size=4)
        handles.append(
            world.create_body(
                pos=(SCALE * spot[0], SCALE * spot[1], SCALE * (top + REACH)),
                rot=tuple(turn / np.linalg.norm(turn)),
                size=(SCALE / 2,) * 3,
                shape=culverin.SHAPE_BOX,
                friction=FRICTION,
            )
        )
    return handles


def advance(world: Any, live: list[int]) -> tuple[np.ndarray, np.ndarray]:
    """Runs for the time between two batches; gives the live bodies' heights and speeds."""
    for _ in range(round(BATCH_SECONDS * STEPS_PER_SECOND)):
        world.step(1 / STEPS_PER_SECOND)
    heights = np.array([world.get_position(body)[2] for body in live]) / SCALE
    speeds = np.linalg.norm([world.get_velocity(body) for body in live], axis=1) / SCALE
    return heights, speeds


def pour(seed: int) -> list[dict[str, Any]]:
    world, rng = open_box(), np.random.default_rng(seed)
    bodies: list[int] = []
    live: list[int] = []
    top = 0.0
    while len(bodies) < COUNT:
        batch = throw_batch(world, rng, top)
        bodies += batch
        live += batch
        heights, speeds = advance(world, live)
        top = float(heights.max()) + REACH
        # The newest batch is still falling, so the surface is where the one before has landed.
        surface = np.median(heights[-2 * BATCH : -BATCH]) if len(live) > BATCH else 0.0
        frozen = (heights < surface - FREEZE_DEPTH) & (speeds < SLOW)
        for index in np.flatnonzero(frozen)[::-1]:
            world.set_motion_type(live.pop(index), culverin.MOTION_STATIC)
    for _ in range(round(MAX_SETTLING_SECONDS / BATCH_SECONDS)):
        if advance(world, live)[1].max() < AT_REST:
            break
    return [
        {
            "shape": 0,
            "position": [x / SCALE for x in world.get_position(body)],
            "rotation": list(world.get_rotation(body)),
        }
        for body in bodies
    ]


if __name__ == "__main__":
    started = time.process_time()
    placements = pour(int(sys.argv[1]))
    print(time.process_time() - started)
    layout = {
        "format": "cairnpack-layout",
        "version": 1,
        "dimension": 3,
        "container": {"type": "box", "size": [SIDE, SIDE, HEIGHT]},
        "shapes": [{"name": "cube", "type": "box", "size": [1, 1, 1]}],
        "placements": placements,
    }
    Path(sys.argv[2]).write_text(json.dumps(layout))
