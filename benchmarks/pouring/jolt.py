"""Jolt, through `culverin`."""

from typing import Any

import culverin
import numpy as np

from .bodies import Body
from .protocol import FRICTION, GRAVITY, slabs

# Jolt rounds corners and finds contacts by fixed distances, so the world's scale is a setting.
# The slop is in body lengths. The binding has no setting for the solver's iterations.
TUNING = {
    "cube": {"scale": 5, "steps_per_second": 240, "slop": 0.0004},
    "sphere": {"scale": 5, "steps_per_second": 80, "slop": 0.0004},
    "cylinder": {"scale": 5, "steps_per_second": 180, "slop": 0.0004},
}


class World:
    def __init__(
        self, body: Body, box: list[float], scale: float, steps_per_second: float, slop: float
    ) -> None:
        self.scale, self.steps_per_second = scale, steps_per_second
        self.shape, self.size = {
            "cube": (culverin.SHAPE_BOX, (scale / 2,) * 3),
            "sphere": (culverin.SHAPE_SPHERE, (scale / 2,)),
            "cylinder": (culverin.SHAPE_CYLINDER, (scale / 2,) * 2),
        }[body.kind]
        self.world: Any = culverin.PhysicsWorld(
            settings={
                "gravity": (0, 0, -GRAVITY * scale),
                "penetration_slop": slop * scale,
                "num_threads": 0,
            }
        )
        for centre, half in slabs(box):
            self.world.create_body(
                pos=tuple(scale * centre),
                size=tuple(scale * half),
                shape=culverin.SHAPE_BOX,
                motion=culverin.MOTION_STATIC,
                friction=FRICTION,
            )

    def add(self, position: list[float], rotation: Any) -> Any:
        return self.world.create_body(
            pos=tuple(self.scale * x for x in position),
            rot=tuple(rotation),
            size=self.size,
            shape=self.shape,
            friction=FRICTION,
        )

    def advance(self, seconds: float) -> None:
        steps = round(seconds * self.steps_per_second)
        for _ in range(steps):
            self.world.step(seconds / steps)

    def positions(self, handles: list[Any]) -> np.ndarray:
        return np.array(np.divide([*map(self.world.get_position, handles)], self.scale))

    def rotation(self, handle: Any) -> Any:
        x, y, z, w = self.world.get_rotation(handle)
        # Jolt's cylinder lies along y and a layout's along z, so first turn it about x.
        return [value / 2**0.5 for value in (x - w, y - z, z + y, w + x)]

    def stop_spin(self, handle: Any) -> None:
        self.world.set_angular_velocity(handle, 0, 0, 0)

    def freeze(self, handle: Any) -> Any:
        self.world.set_motion_type(handle, culverin.MOTION_STATIC)
        return handle

    def remove(self, handle: Any) -> None:
        self.world.destroy_body(handle)
