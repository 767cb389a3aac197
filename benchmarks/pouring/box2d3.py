"""Box2D 3, through `pyb2d3`."""

import math
from typing import Any

import numpy as np
import pyb2d3

from .bodies import Body
from .protocol import FRICTION, GRAVITY, slabs

# Box2D finds contacts by fixed distances, so the world's scale is a setting.
TUNING = {"square": {"scale": 1, "steps_per_second": 50, "substeps": 5, "contact_hertz": 75}}
DAMPING_RATIO = 10


class World:
    def __init__(
        self,
        body: Body,
        box: list[float],
        scale: float,
        steps_per_second: float,
        substeps: int,
        contact_hertz: float,
    ) -> None:
        self.scale, self.steps_per_second, self.substeps = scale, steps_per_second, substeps
        self.world = pyb2d3.World(gravity=(0, -GRAVITY * scale))
        self.world.set_contact_tuning(contact_hertz, DAMPING_RATIO, 3 * scale)
        self.world.continuous_enabled = False
        self.surface = pyb2d3.shape_def(material=pyb2d3.surface_material(friction=FRICTION))
        self.square = pyb2d3.box(scale / 2, scale / 2)
        for centre, half in slabs(box):
            slab = self.world.create_static_body(position=tuple(scale * centre))
            slab.create_shape(self.surface, pyb2d3.box(*scale * half))

    def add(self, position: list[float], rotation: Any) -> Any:
        x, y = position
        handle = self.world.create_dynamic_body(
            position=(self.scale * x, self.scale * y), rotation=pyb2d3.make_rot(rotation)
        )
        handle.create_polygon_shape(self.surface, self.square)
        return handle

    def advance(self, seconds: float) -> None:
        steps = round(seconds * self.steps_per_second)
        for _ in range(steps):
            self.world.step(seconds / steps, self.substeps)

    def positions(self, handles: list[Any]) -> np.ndarray:
        points = (handle.position for handle in handles)
        return np.array([(point.x / self.scale, point.y / self.scale) for point in points])

    def rotation(self, handle: Any) -> Any:
        turn = handle.rotation
        return math.atan2(turn.s, turn.c)

    def stop_spin(self, handle: Any) -> None:
        handle.angular_velocity = 0

    def freeze(self, handle: Any) -> Any:
        handle.type = pyb2d3.BodyType.STATIC
        return handle

    def remove(self, handle: Any) -> None:
        handle.destroy()
