"""Meshes on their way to a server, and what it says about them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from trihit._arrays import indices, names, rows
from trihit._errors import InvalidArgumentError
from trihit._wire import MESSAGES

UpAxis = Literal["y", "z"]

# Each column of a chunk takes 1 MiB at most.
_CHUNK_ELEMENTS = 1 << 18


@dataclass(frozen=True)
class Group:
    name: str
    triangle_count: int
    #: Whether it bounds a solid, so that Inside sees it.
    closed: bool


@dataclass(frozen=True)
class MeshInfo:
    name: str
    version: int
    up_axis: UpAxis
    vertex_count: int
    triangle_count: int
    bounds_min: tuple[float, ...]
    bounds_max: tuple[float, ...]
    #: What `Result.groups` refers to. A list of meshes leaves them out.
    groups: tuple[Group, ...]


def decode_info(info: Any) -> MeshInfo:
    return MeshInfo(
        info.name, info.version, "y" if info.up_axis == 1 else "z", info.vertex_count,
        info.triangle_count, tuple(info.bounds_min), tuple(info.bounds_max),
        tuple(Group(each.name, each.triangle_count, each.closed) for each in info.groups),
    )


def encode_upload(
    name: str, vertices: ArrayLike, triangles: ArrayLike, up_axis: UpAxis,
    group_names: Sequence[str], groups: ArrayLike, expected_version: int | None,
) -> Iterator[Any]:
    """Checks the arrays at once, and makes each message only when it is wanted."""
    points, corners = rows("vertices", vertices, (3,)), indices("triangles", triangles)
    if corners.shape[1:] != (3,):
        raise InvalidArgumentError(f"triangles has the shape {corners.shape}; give (n, 3)")
    if up_axis not in ("y", "z"):
        raise InvalidArgumentError(f"up_axis is {up_axis!r}; give 'y' or 'z'")
    header = MESSAGES["MeshHeader"](
        name=name, up_axis=1 if up_axis == "y" else 2, vertex_count=len(points),
        triangle_count=len(corners), group_names=names("group_names", group_names),
    )
    columns: dict[str, Any] = {"vertices": points, "indices": corners}
    columns["groups"] = indices("groups", groups)
    columns = {key: np.ravel(column) for key, column in columns.items()}

    def messages() -> Iterator[Any]:
        yield MESSAGES["PutMeshRequest"](header=header, expected_version=expected_version)
        for first in range(0, max(map(len, columns.values())), _CHUNK_ELEMENTS):
            last = first + _CHUNK_ELEMENTS
            chunk = {key: column[first:last].tobytes() for key, column in columns.items()}
            yield MESSAGES["PutMeshRequest"](chunk=chunk)

    return messages()
