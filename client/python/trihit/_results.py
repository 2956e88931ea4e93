"""The answers to one query."""

import enum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trihit._arrays import Floats
from trihit._errors import InternalError
from trihit._queries import Query
from trihit._scenes import Scene


class Contact(enum.IntFlag):
    """The bits of `Result.contacts`."""

    WALL = 1
    CEILING = 2
    PUSHED = 4
    STUCK = 8
    CUT_SHORT = 16


_VECTORS = {"positions", "normals", "weights", "contact_normals", "ends"}
_INTEGERS = {"triangles", "groups", "instances"}
_FILLED = {
    "thick": ["distances"],
    "nearest": ["distances"],
    "ground": ["heights"],
    "raycast": ["distances"],
    "sweep": ["distances"],
    "move": ["ends", "contacts"],
}


class Result:
    """Columns with an entry for each item. Reading one that the query does not fill is an error.

    Where there is no hit, floats are NaN, and groups and instances are -1.
    """

    #: The triangle's index, -1 for a miss, or -2 for an item with a NaN or too large coordinate.
    triangles: NDArray[np.int32]
    distances: Floats
    heights: Floats
    positions: Floats
    normals: Floats
    weights: Floats
    groups: NDArray[np.int32]
    instances: NDArray[np.int32]
    contact_normals: Floats
    ends: Floats
    contacts: NDArray[np.uint32]
    #: This is 0 for a scene, which has a version for each placement instead.
    mesh_version: int
    scene_versions: list[int]

    @property
    def hit(self) -> NDArray[np.bool_]:
        return self.triangles >= 0

    @property
    def miss(self) -> NDArray[np.bool_]:
        """Only this means that nothing is there, since an invalid item is no hit either."""
        return np.equal(self.triangles, -1)

    @property
    def invalid(self) -> NDArray[np.bool_]:
        return self.triangles < -1

    def __repr__(self) -> str:
        return f"Result({', '.join(f'{name}={value!r}' for name, value in vars(self).items())})"


def _varints(data: bytearray) -> NDArray[np.uint32]:
    raw = np.frombuffer(data, np.uint8).astype(np.uint32)
    if not (raw >= 128).any():
        return raw
    starts = np.flatnonzero(np.concatenate([[True], raw[:-1] < 128]))
    places = np.arange(len(raw)) - np.repeat(starts, np.diff(starts, append=len(raw)))
    return np.asarray(np.add.reduceat((raw & 127) << (7 * places), starts), np.uint32)


def decode_result(query: Query, item_count: int, pieces: list[Any], versions: list[int]) -> Result:
    result = Result()
    result.mesh_version = pieces[0].mesh_version
    result.scene_versions = versions
    shape = (item_count,) if query.max_hits == 1 else (item_count, query.max_hits)
    details = [query.details] if isinstance(query.details, str) else query.details
    of_scene = ["instances"] if isinstance(query.target, Scene) else []
    for name in ["triangles", *_FILLED.get(query._kind, []), *details, *of_scene]:
        data = bytearray().join(getattr(piece, name) for piece in pieces)
        try:
            kind = "<i4" if name in _INTEGERS else "<f4"
            column = _varints(data) if name == "contacts" else np.frombuffer(data, kind)
            setattr(result, name, column.reshape((*shape, 3) if name in _VECTORS else shape))
        except ValueError:
            raise InternalError(f"the server sent {name} of the wrong length") from None
    return result
