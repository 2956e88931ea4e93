"""The questions that can be asked. docs/queries.md explains each, with its parameters."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar, Literal

from numpy.typing import ArrayLike

from trihit._arrays import Floats, names, rows
from trihit._errors import InvalidArgumentError
from trihit._scenes import Scene
from trihit._wire import MESSAGES

Detail = Literal["positions", "normals", "weights", "groups", "contact_normals"]
Algorithm = Literal["default", "exact", "barycentric", "dot-product", "parametric"]

_ALGORITHMS = ["default", "exact", "barycentric", "dot-product", "parametric"]
_DETAILS = list(MESSAGES["Details"].DESCRIPTOR.fields_by_name)
_MAX_HITS = 256


@dataclass(kw_only=True)
class Filter:
    """Hides triangles from one query."""

    only_groups: Sequence[str] = ()
    skip_groups: Sequence[str] = ()
    max_slope_degrees: float | None = None
    skip_instances: Sequence[int] = ()


@dataclass
class Query:
    """What all kinds of query have. Each takes an array of items, or a single one."""

    #: The name of a mesh, or a scene.
    target: str | Scene
    items: ArrayLike
    _: KW_ONLY
    filter: Filter | None = None
    #: The optional columns of the result.
    details: Sequence[Detail] = ()
    #: Above 1, each column gets an axis with this many entries for each item.
    max_hits: int = 1
    #: If this is not 0, the query fails unless the mesh has this version.
    mesh_version: int = 0

    _kind: ClassVar[str]
    _shapes: ClassVar[tuple[tuple[int, ...], ...]] = ((3,),)
    # How many times an item counts against the limit of a request.
    _weight: ClassVar[int] = 1

    def _parameter(self, name: str) -> object:
        return getattr(self, name)


@dataclass(kw_only=True)
class Locate(Query):
    """Which triangle holds each 2D point? A point is x, y for a Z-up mesh, and x, z for a Y-up one."""

    algorithm: Algorithm = "default"
    _kind = "locate"
    _shapes = ((2,),)

    def _parameter(self, name: str) -> object:
        return _ALGORITHMS.index(_one_of(name, self.algorithm, _ALGORITHMS))


@dataclass(kw_only=True)
class Thick(Query):
    """Is each point in a triangle that has been given a thickness? Fills `distances`."""

    half_thickness: float
    _kind = "thick"


@dataclass(kw_only=True)
class Nearest(Query):
    """Which point of the mesh is nearest to each point? Fills `distances`."""

    max_distance: float | None = None
    _kind = "nearest"


@dataclass(kw_only=True)
class Ground(Query):
    """Which surface does each point stand on? Fills `heights`."""

    step_up: float
    max_drop: float | None = None
    _kind = "ground"


@dataclass(kw_only=True)
class Inside(Query):
    """Which closed group holds each point?"""

    _kind = "inside"


@dataclass(kw_only=True)
class Raycast(Query):
    """What does each segment hit first? A segment is a start and an end. Fills `distances`."""

    any_hit: bool = False
    _kind = "raycast"
    _shapes = ((2, 3), (6,))


@dataclass(kw_only=True)
class Sweep(Query):
    """What does a sphere or a capsule touch first along each segment? Fills `distances`."""

    radius: float
    half_axis: ArrayLike = (0, 0, 0)
    _kind = "sweep"
    _shapes = Raycast._shapes
    _weight = 2

    def _parameter(self, name: str) -> object:
        return rows(name, self.half_axis, (3,)).tobytes() if name == "half_axis" else self.radius


@dataclass(kw_only=True)
class Move(Query):
    """Moves a character's feet along each segment. Fills `ends` and `contacts`."""

    radius: float
    height: float
    step_up: float
    step_down: float | None = None
    max_slope_degrees: float = 45
    skin: float | None = None
    _kind = "move"
    _shapes = Raycast._shapes
    _weight = 2


def _one_of(name: str, value: str, choices: list[str]) -> str:
    if value not in choices:
        raise InvalidArgumentError(f"{name} has {value!r}; give {', '.join(choices)}")
    return value


def encode_query(query: Query) -> tuple[Any, Floats]:
    """Returns the message without its items and its scene, and the items."""
    if not 1 <= query.max_hits <= _MAX_HITS:
        raise InvalidArgumentError(f"max_hits is {query.max_hits}; give 1 to {_MAX_HITS}")
    message = MESSAGES["Query"](max_hits=query.max_hits, mesh_version=query.mesh_version)
    if not isinstance(query.target, Scene):
        message.mesh = query.target
    for detail in names("details", query.details):
        setattr(message.details, _one_of("details", detail, _DETAILS), True)
    if (hide := query.filter) is not None:
        message.filter.MergeFrom(MESSAGES["Filter"](
            only_groups=names("only_groups", hide.only_groups),
            skip_groups=names("skip_groups", hide.skip_groups),
            max_slope_degrees=hide.max_slope_degrees,
            skip_instances=hide.skip_instances,
        ))
    kind = getattr(message, query._kind)
    items, *parameters = kind.DESCRIPTOR.fields
    for parameter in parameters:
        if (value := query._parameter(parameter.name)) is not None:
            setattr(kind, parameter.name, value)
    return message, rows(items.name, query.items, *query._shapes)


def set_items(query: Query, message: Any, items: Floats) -> None:
    kind = getattr(message, query._kind)
    setattr(kind, kind.DESCRIPTOR.fields[0].name, items.tobytes())
