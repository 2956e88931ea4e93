"""The driver in Python. drivers.h says what it does."""

import sys
import time

import numpy as np

import trihit

command, folder, server = sys.argv[1:]
points = np.fromfile(f"{folder}/points", "<f4").reshape(-1, 3)
segments = np.fromfile(f"{folder}/segments", "<f4").reshape(-1, 2, 3)
client = trihit.Client(server, timeout=150)
COLUMNS = "triangles distances heights positions normals weights groups contact_normals ends contacts instances"


def every_kind(target, move_filter=None):
    return [
        trihit.Locate(target, points.reshape(-1, 2)[:len(points)], algorithm="barycentric", details=["weights"]),
        trihit.Thick(target, points, half_thickness=0.5, details=["positions", "normals"]),
        trihit.Nearest(target, points, max_distance=0.75, details=["groups"], max_hits=3),
        trihit.Ground(target, points, step_up=0.35, max_drop=1,
                      filter=trihit.Filter(skip_groups=["hall-floor"], max_slope_degrees=45)),
        trihit.Raycast(target, segments, filter=trihit.Filter(only_groups=["door", "upper-floor"])),
        trihit.Raycast(target, segments, any_hit=True),
        trihit.Inside(target, points, details=["groups"]),
        trihit.Sweep(target, segments, radius=0.3, half_axis=(0, 0.5, 0.1), details=["contact_normals"]),
        trihit.Move(target, segments, radius=0.4, height=1.8, step_up=0.35, step_down=0.2, max_slope_degrees=30,
                    skin=0.03, filter=move_filter),
    ]


if command == "bits":
    turned = trihit.transform((1, 2, 3), (0.1, 0.7, 0.2, 0.6), (1, 2, 0.5))
    scene = trihit.Scene([trihit.Placement("keep"), trihit.Placement("keep", turned)])
    for result in client.tick(every_kind("keep") + every_kind(scene, trihit.Filter(skip_instances=[0]))):
        for name in COLUMNS.split():
            if hasattr(result, name):
                sys.stdout.buffer.write(getattr(result, name).tobytes())
else:
    times = []
    for _ in range(800):
        start = time.perf_counter()
        client.tick([trihit.Ground("keep", points[:1000], step_up=0.35), trihit.Raycast("keep", segments[:2000]),
                     trihit.Nearest("keep", points[:1000])])
        times.append(time.perf_counter() - start)
    print(1e6 * np.median(times[400:]))
