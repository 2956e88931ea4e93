"""Uploads a floor with a wall on it, and asks one tick's queries on a stream.

Usage: python3 tick.py HOST:PORT, with the generated trihit/v1 modules on PYTHONPATH.
"""

import sys

import grpc
from trihit.v1 import collision_pb2, collision_pb2_grpc, mesh_pb2, mesh_pb2_grpc

MISS = -1  # Any other negative triangle marks an invalid point.


def upload(channel: grpc.Channel) -> None:
    floor = [-9, 0, -9, 0, 0, 9, 9, 0, -9]
    wall = [2, 0, -9, 2, 0, 9, 2, 9, 0]
    header = {"name": "yard", "up_axis": "UP_AXIS_Y", "vertex_count": 6, "triangle_count": 2}
    chunk = {"vertices": floor + wall, "indices": [0, 1, 2, 3, 4, 5]}
    request = mesh_pb2.PutMeshRequest(header=header, chunk=chunk)
    mesh_pb2_grpc.MeshServiceStub(channel).PutMesh(iter([request]), timeout=10)


def show(kind: str, triangles: list[int], values: list[float]) -> None:
    for triangle, value in zip(triangles, values):
        if triangle >= 0:
            print(f"{kind}: triangle {triangle} at {value:g}")
        else:
            print(f"{kind}: {'miss' if triangle == MISS else 'invalid'}")


def main(address: str) -> None:
    channel = grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)])
    upload(channel)
    queries = [
        {"mesh": "yard", "ground": {"points": [0, 1, 0, 50, 1, 0], "step_up": 0.5}},
        {"mesh": "yard", "raycast": {"segments": [0, 1, 0, 5, 1, 0]}},
    ]
    ticks = iter([collision_pb2.QueryRequest(id=1, queries=queries)])
    stub = collision_pb2_grpc.CollisionServiceStub(channel)
    for response in stub.StreamQueries(ticks, timeout=10):
        for part in response, *response.results:
            if part.HasField("error"):
                sys.exit(part.error.message)
        ground, raycast = response.results
        show("ground", ground.triangles, ground.heights)
        show("raycast", raycast.triangles, raycast.distances)


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) == 2 else sys.exit(__doc__))
