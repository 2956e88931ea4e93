"""Cuts a tick into requests that each fit one message, and puts their answers together."""

from collections.abc import Sequence
from typing import Any

from trihit._errors import InternalError, ResourceExhaustedError, from_code
from trihit._queries import Query, encode_query, set_items
from trihit._results import Result, decode_result
from trihit._scenes import Scene, encode_scene
from trihit._wire import MESSAGES

_LIMITS = {
    "queries": 1024,
    "items": 65536,
    "filter names": 65536,
    "placements": 4096,
    "instances": 32768,
    "bytes": (4 << 20) - 64,
}
# This covers the tags and lengths around a query or a scene.
_OVERHEAD_BYTES = 32

Size = dict[str, int]


class _Part:
    def __init__(self) -> None:
        self.message = MESSAGES["QueryRequest"]()
        self.room = dict(_LIMITS)
        # The index of each of its queries in the tick, and of each scene, by identity, in it.
        self.owners: list[int] = []
        self.scenes: dict[int, int] = {}

    def lacks(self, sizes: list[Size]) -> str | None:
        """Names a limit that these would pass."""
        for limit, room in self.room.items():
            if sum([size.get(limit, 0) for size in sizes]) > room:
                return limit
        return None

    def take(self, size: Size) -> None:
        for limit, amount in size.items():
            self.room[limit] -= amount


class Exchange:
    def __init__(self, queries: Sequence[Query]) -> None:
        self._queries = queries
        self._item_counts: list[int] = []
        self._scenes: dict[int, tuple[Any, Size]] = {}
        self._parts = [_Part()]
        for index, query in enumerate(queries):
            self._add(index, query)
        self.requests = [part.message for part in self._parts]

    def _scene_size(self, query: Query, part: _Part) -> Size:
        if not isinstance(query.target, Scene) or id(query.target) in part.scenes:
            return {}
        if id(query.target) not in self._scenes:
            message, instances = encode_scene(query.target)
            size = {"placements": len(message.placements), "instances": instances}
            size["bytes"] = message.ByteSize() + _OVERHEAD_BYTES
            self._scenes[id(query.target)] = message, size
        return self._scenes[id(query.target)][1]

    def _add(self, index: int, query: Query) -> None:
        message, items = encode_query(query)
        self._item_counts.append(len(items))
        hide = message.filter
        names = len(hide.only_groups) + len(hide.skip_groups) + len(hide.skip_instances)
        fixed = {"queries": 1, "filter names": names, "bytes": message.ByteSize() + _OVERHEAD_BYTES}
        each = {"items": query._weight * query.max_hits, "bytes": 4 * items.shape[1]}
        while True:
            part = self._parts[-1]
            scene = self._scene_size(query, part)
            if limit := part.lacks([fixed, each, scene]):
                if not part.owners:
                    raise ResourceExhaustedError(
                        f"query {index}: its scene and filter pass the limit of {_LIMITS[limit]} "
                        f"{limit} in a message"
                    )
                self._parts.append(_Part())
                continue
            part.take(fixed)
            part.take(scene)
            count = min(len(items), *(part.room[name] // size for name, size in each.items()))
            part.take({name: count * size for name, size in each.items()})
            part.owners.append(index)
            added = part.message.queries.add()
            added.CopyFrom(message)
            set_items(query, added, items[:count])
            if scene:
                part.scenes[id(query.target)] = len(part.scenes)
                part.message.scenes.append(self._scenes[id(query.target)][0])
            if isinstance(query.target, Scene):
                added.scene = part.scenes[id(query.target)]
            items = items[count:]
            if not len(items):
                return

    def decode(self, responses: list[Any]) -> list[Result] | None:
        """Returns None if a mesh was replaced between two parts. Raises the first failure."""
        pieces: list[list[Any]] = [[] for _ in self._queries]
        scene_versions: list[list[int]] = [[] for _ in self._queries]
        seen: set[tuple[str, int]] = set()
        for part, response in zip(self._parts, responses):
            if response.HasField("error"):
                raise from_code(response.error.code, response.error.message)
            if len(response.results) != len(part.owners):
                raise InternalError("the server did not send a result for each query")
            for index, result in zip(part.owners, response.results):
                if result.HasField("error"):
                    place = f"query {index}: " if len(self._queries) > 1 else ""
                    raise from_code(result.error.code, place + result.error.message)
                pieces[index].append(result)
                if isinstance(target := self._queries[index].target, Scene):
                    versions = list(response.scenes[part.scenes[id(target)]].mesh_versions)
                    scene_versions[index] = versions
                    seen.update(zip([each.mesh for each in target.placements], versions))
                else:
                    seen.add((target, result.mesh_version))
        if len(dict(seen)) < len(seen):
            return None
        return list(map(decode_result, self._queries, self._item_counts, pieces, scene_versions))
