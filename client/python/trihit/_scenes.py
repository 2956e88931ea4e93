"""Meshes as they stand at one moment."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from trihit._arrays import Floats, rows
from trihit._errors import InvalidArgumentError
from trihit._wire import MESSAGES


def _one(name: str, value: ArrayLike, width: int) -> Floats:
    if np.size(value) != width:
        raise InvalidArgumentError(f"{name} has {np.size(value)} numbers; give {width}, for one instance")
    return rows(name, value, (width,)).ravel()


def transform(
    position: ArrayLike = (0, 0, 0), rotation: ArrayLike = (0, 0, 0, 1), scale: ArrayLike = (1, 1, 1)
) -> Floats:
    """Returns the 3 x 4 matrix that scales, rotates by the quaternion x, y, z, w, and translates."""
    x, y, z, w = _one("rotation", rotation, 4).astype(np.float64)
    # These are the operations of Transform::FromParts in C++, so the bits are the same.
    turn = np.array([
        [(w * w - z * z) + (x * x - y * y), 2 * (x * y - z * w), 2 * (x * z + y * w)],
        [2 * (x * y + z * w), (w * w - z * z) - (x * x - y * y), 2 * (y * z - x * w)],
        [2 * (x * z - y * w), 2 * (y * z + x * w), (w * w - x * x) - (y * y - z * z)],
    ]) / (x * x + y * y + z * z + w * w)
    scaled = (turn * _one("scale", scale, 3)).astype(np.float32) + np.float32(0)
    return np.column_stack([scaled, _one("position", position, 3)])


@dataclass
class Placement:
    """Instances of one mesh. Keep those that move apart from those that stand still."""

    mesh: str
    #: One 3 x 4 matrix, or an array of them. The default stands where the mesh was modelled.
    transforms: ArrayLike = field(default_factory=transform)
    #: If this is not 0, the scene's queries fail unless the mesh has this version.
    mesh_version: int = 0


@dataclass
class Scene:
    """Instances are numbered from 0, through all the placements in order."""

    placements: list[Placement]


def encode_scene(scene: Scene) -> tuple[Any, int]:
    """Returns the message, and how many instances it has."""
    message = MESSAGES["Scene"]()
    instance_count = 0
    for placement in scene.placements:
        if not isinstance(placement, Placement):
            raise InvalidArgumentError(f"a scene holds Placements, and not {placement!r}")
        matrices = rows("transforms", placement.transforms, (3, 4), (12,))
        instance_count += len(matrices)
        message.placements.add(
            mesh=placement.mesh, mesh_version=placement.mesh_version, transforms=matrices.tobytes()
        )
    return message, instance_count
