#!/usr/bin/env python3
"""Writes the sample meshes beside this file. Y is up, north is -z, in metres.

The ground is one sheet whose triangles share their corners, and everything else is a closed solid
sunk into it, so the level has no cracks.
"""

import math
import random
from pathlib import Path

Point = tuple[float, float, float]
Face = tuple[Point, Point, Point]
Span = tuple[float, float]
Level = dict[str, list[Face]]

HALF_WIDTH, HALF_DEPTH, CELL = 24, 18, 2
FOOTING = -1.5  # Below the lowest ground.
TERRACE_HEIGHT = 4.0
UPPER_FLOOR = 3.0
HALL_X, HALL_Z = (-20, -4), (-14, -2)


def volume_below(face: Face) -> float:
    """Signed: over a closed surface that faces out, these add up to its volume."""
    (ax, ay, az), (bx, by, bz), (cx, cy, cz) = face
    return ((bz - az) * (cx - ax) - (bx - ax) * (cz - az)) * (ay + by + cy) / 6


def solid(near: list[Point], far: list[Point]) -> list[Face]:
    """Joins two copies of an outline, all of which is visible from its first corner."""
    faces: list[Face] = []
    for i in range(len(near)):
        faces += [(near[i - 1], near[i], far[i]), (near[i - 1], far[i], far[i - 1])]
    for i in range(2, len(near)):
        faces += [(near[0], near[i], near[i - 1]), (far[0], far[i - 1], far[i])]
    faces_out = sum(map(volume_below, faces)) > 0
    return faces if faces_out else [(a, c, b) for a, b, c in faces]


def across(xs: Span, profile: list[Span]) -> list[Face]:
    """Sweeps an outline of (z, y) from west to east."""
    return solid([(xs[0], y, z) for z, y in profile], [(xs[1], y, z) for z, y in profile])


def box(xs: Span, ys: Span, zs: Span) -> list[Face]:
    return across(xs, [(zs[0], ys[0]), (zs[1], ys[0]), (zs[1], ys[1]), (zs[0], ys[1])])


def column(x: float, z: float, radius: float, ys: Span, sides: int, turn: float = 0) -> list[Face]:
    angles = [math.radians(turn + (i + 0.5) * 360 / sides) for i in range(sides)]
    outline = [(x + radius * math.cos(a), z + radius * math.sin(a)) for a in angles]
    return solid([(u, ys[0], v) for u, v in outline], [(u, ys[1], v) for u, v in outline])


def distance_to_hall(x: float, z: float) -> float:
    return math.hypot(max(HALL_X[0] - x, 0, x - HALL_X[1]), max(HALL_Z[0] - z, 0, z - HALL_Z[1]))


def on_terrace(x: float, z: float) -> bool:
    return math.hypot(x - 22, z - 16) < 12.5


def ground_point(x: int, z: int, rng: random.Random) -> Point:
    """Level in the hall, rolling elsewhere, and off the grid except where a wall stands."""
    freedom = min(distance_to_hall(x, z) / 4, 1)
    jitter = 0.6 * freedom if abs(x) < HALF_WIDTH and abs(z) < HALF_DEPTH else 0
    rolling = 0.3 * math.sin(x / 3.1 + 1) * math.cos(z / 3.7) + 0.12 * (rng.random() - 0.5)
    hollow = 0.9 * math.exp(-((x + 13) ** 2 + (z - 7) ** 2) / 18)
    knoll = 1.1 * math.exp(-((x - 7) ** 2 + (z + 10) ** 2) / 22)
    y = TERRACE_HEIGHT + rolling / 3 if on_terrace(x, z) else freedom * (rolling - hollow + knoll)
    return (x + jitter * (rng.random() - 0.5), y, z + jitter * (rng.random() - 0.5))


def ground() -> Level:
    rng = random.Random(7341)
    xs, zs = range(-HALF_WIDTH, HALF_WIDTH + 1, CELL), range(-HALF_DEPTH, HALF_DEPTH + 1, CELL)
    points = {(x, z): ground_point(x, z, rng) for z in zs for x in xs}
    level: Level = {"courtyard": [], "hall-floor": [], "cliff": [], "terrace": []}
    for z in zs[:-1]:
        for x in xs[:-1]:
            nw, sw, se, ne = (x, z), (x, z + CELL), (x + CELL, z + CELL), (x + CELL, z)
            for a, b, c in (nw, sw, ne), (sw, se, ne):
                raised = sum(on_terrace(*corner) for corner in (a, b, c))
                group = ("courtyard", "cliff", "cliff", "terrace")[raised]
                if distance_to_hall(x + CELL / 2, z + CELL / 2) == 0:
                    group = "hall-floor"
                level[group].append((points[a], points[b], points[c]))
    return level


def defences() -> Level:
    ys = (FOOTING, 6.5)
    walls = box((-24, 24), ys, (-18, -17)) + box((-24, -2), ys, (17, 18))
    walls += box((2, 24), ys, (17, 18)) + box((-2, 2), (4, ys[1]), (17, 18))
    walls += box((-24, -23), ys, (-17, 17)) + box((23, 24), ys, (-17, 17))
    towers: list[Face] = []
    for x, z in (-23.5, -17.5), (23.5, -17.5), (-23.5, 17.5), (23.5, 17.5):
        towers += column(x, z, 2.6, (FOOTING, 9), sides=10)
    for x in -3.5, 3.5:
        towers += column(x, 17.5, 1.7, (FOOTING, 8), sides=8)
    return {"walls": walls, "towers": towers, "gate": box((-2, 2), (FOOTING, 4), (17.25, 17.75))}


def hall() -> Level:
    ys, south = (FOOTING, 6), (-2.5, -2)
    walls = box(HALL_X, ys, (-14, -13.5)) + box((-13, -11), (2.5, ys[1]), south)
    walls += box((-20, -13), ys, south) + box((-11, -4), ys, south)
    walls += box((-20, -19.5), ys, (-13.5, -2.5)) + box((-4.5, -4), ys, (-13.5, -2.5))
    steps: list[Span] = [(-9, FOOTING), (-4.5, FOOTING)]
    for step in range(1, 13):
        steps += [(-4.5 - 0.375 * (step - 1), 0.25 * step), (-4.5 - 0.375 * step, 0.25 * step)]
    return {
        "hall-walls": walls,
        "door": box((-13, -11), (FOOTING, 2.5), (-2.375, -2.125)),
        "stairs": across((-19.5, -17), steps),
        "upper-floor": box((-19.5, -4.5), (UPPER_FLOOR - 0.25, UPPER_FLOOR), (-13.5, -9)),
        "railing": box((-17, -4.5), (UPPER_FLOOR, UPPER_FLOOR + 1), (-9.25, -9)),
        "roof": box((-10, -3.5), (6, 6.25), (-14.5, -1.5)),
    }


def furnishings() -> Level:
    x: float
    z: float
    pillars: list[Face] = []
    for x in -14, -8:
        pillars += column(x, -9.5, 0.35, (FOOTING, UPPER_FLOOR - 0.25), sides=6)
    for z in 5, 9, 13:
        for x in -3.5, 3.5:
            pillars += column(x, z, 0.6, (FOOTING, 3.5), sides=6)
    crates: list[Face] = []
    for x, z, top, turn in (
        (-6, -4, 1.25, 0),
        (-20.5, 3, 1.25, 15),
        (-20.25, 5.25, 1.25, 50),
        (-9, 14.5, 1.5, 70),
        (12, -14.5, 1.75, 10),
        (14, -14, 1.5, 35),
        (19.5, 13.5, TERRACE_HEIGHT + 1.25, 25),
    ):
        crates += column(x, z, 0.9, (FOOTING, top), sides=4, turn=turn)
    landing = TERRACE_HEIGHT + 0.125
    ramp: list[Span] = [(8, FOOTING), (-10, FOOTING), (-10, -0.5), (2, landing), (8, landing)]
    return {
        "ramp": across((18, 22), ramp),
        "pillars": pillars,
        "crates": crates,
        "well": column(4, -1, 1.6, (FOOTING, 1.25), sides=12),
    }


def triggers() -> Level:
    return {
        "doorstep": box((-14, -10), (-0.5, 2.5), (-4, 0)),
        "upstairs": box((-19.5, -4.5), (UPPER_FLOOR - 0.125, 6), (-13.5, -9)),
        "hollow": column(-13, 7, 4, (FOOTING, 1.5), sides=12),
        "lookout": column(17, 12, 3, (TERRACE_HEIGHT - 0.5, TERRACE_HEIGHT + 3), sides=8),
        "hall": box((-19.5, -4.5), (-0.5, 6), (-13.5, -2.5)),
    }


def write_obj(name: str, title: str, level: Level) -> None:
    lines = [f"# {title} Y is up; metres. Written by make_keep.py."]
    written = 0
    for group, faces in level.items():
        corners = dict.fromkeys(corner for face in faces for corner in face)
        numbers = {corner: number for number, corner in enumerate(corners, written + 1)}
        written += len(corners)
        lines.append(f"o {group}")
        # Adding 0.0 turns -0.0 into 0.0.
        lines += ["v " + " ".join(f"{round(v, 3) + 0.0:g}" for v in corner) for corner in corners]
        lines += ["f " + " ".join(str(numbers[corner]) for corner in face) for face in faces]
    Path(__file__).with_name(name).write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    write_obj("keep.obj", "A small keep.", ground() | defences() | hall() | furnishings())
    write_obj("keep-triggers.obj", "The keep's trigger volumes.", triggers())
    leaf = box((0, 2), (0, 2.5), (-0.125, 0.125))
    write_obj("keep-door.obj", "A door, with its hinge on the y axis.", {"leaf": leaf})
    crate = box((-0.5, 0.5), (0, 1), (-0.5, 0.5))
    write_obj("crate.obj", "A crate that stands on the origin.", {"crate": crate})
