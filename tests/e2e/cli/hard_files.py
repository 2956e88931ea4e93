"""Checks `trihit` against tests/data/hard-files/expected.json, and prints what does not hold."""

import json
import re
import subprocess
from pathlib import Path

import numpy as np

DATA = Path(__file__).parents[2] / "data" / "hard-files"


def trihit(*words):
    return subprocess.run(["trihit", *map(str, words)], capture_output=True, text=True)


def rows_of(*words):
    return json.loads(trihit(*words, "--format", "json").stdout or "[]")


def stored():
    trihit("get", "m", "-o", "m.obj")
    lines = [line.split() for line in Path("m.obj").read_text().splitlines()]
    vertices = np.array([line[1:] for line in lines if line[:1] == ["v"]], float)
    return vertices, vertices[np.array([line[1:] for line in lines if line[:1] == ["f"]], int) - 1]


def says(run, pattern, path):
    return re.search(pattern, run.stderr.replace(str(path), ""), re.IGNORECASE)


def works(case):
    if "inside" in case:
        found = rows_of("inside", "m", ",".join(map(str, case["inside"]["point"])))
        return found and case["inside"]["group"] in (found[0]["group"] or "")
    segments = [",".join(map(str, case["opens_alone"][key])) for key in ("open", "shut")]
    return any(
        [row["result"] for row in rows_of("raycast", "m", *segments, "--skip-group", group["name"])] == ["miss", "hit"]
        for group in rows_of("info", "m")["groups"]
    )


def check_mesh(path, case):
    put = trihit("put", path, "--name", "m")
    if "refusal" in case:
        assert put.returncode == 1 and path.name in put.stderr and says(put, case["refusal"], path), put.stderr
        return
    assert put.returncode == 0 and says(put, case.get("warning", ""), path), put.stderr
    assert not (case.get("quiet") and put.stderr), put.stderr
    corners = stored()[1]
    assert len(corners) == case["triangles"]
    if "area" in case:
        tolerance = case.get("tolerance", 1e-5)
        area = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1).sum() / 2
        assert abs(area / case["area"] - 1) <= tolerance, area
        bounds = [corners.min((0, 1)), corners.max((0, 1))]
        assert np.allclose(bounds, [case["min"], case["max"]], rtol=0, atol=tolerance), bounds
    if "groups" in case:
        assert sorted(group["name"] for group in rows_of("info", "m")["groups"]) == case["groups"]
    if ("inside" in case or "opens_alone" in case) and not works(case):
        assert says(put, case["or_warning"], path), put.stderr
        if "--group-by instance" in put.stderr:
            trihit("put", path, "--name", "m", "--group-by", "instance")
            assert works(case)


def check_height_map(path, case):
    assert trihit("put", path, "--name", "m", "--spacing", 1, "--heights", "0,65535").returncode == 0
    vertices, corners = stored()
    assert len(corners) == case["triangles"]
    assert vertices.tolist() == [[x, y, z] for z, row in enumerate(case["samples"]) for x, y in enumerate(row)]


def check_table(path, case):
    width = len(case["rows"][0])
    run = trihit("nearest" if width == 3 else "raycast", "z-up", "--points", path, "--format", "csv")
    rows = [[float(cell) for cell in line.split(",")[-3 - width:-3]] for line in run.stdout.splitlines()[1:]]
    if run.returncode != 0:
        assert says(run, case["or_refusal"], path) and rows == case["rows"][: len(rows)], run.stderr
    else:
        assert rows in (case["rows"], case["rows"] + case.get("may_add", [])), rows
        assert says(run, case.get("warning", ""), path), run.stderr


expected = json.loads((DATA / "expected.json").read_text())
trihit("put", DATA / "meshes" / "obj_level_on_its_side.obj", "--name", "z-up", "--up", "z")
for section, folder, check in (
    ("meshes", "meshes", check_mesh),
    ("height_maps", "meshes", check_height_map),
    ("tables", "tables", check_table),
):
    for name, case in expected[section].items():
        try:
            check(DATA / folder / name, case)
        except (AssertionError, KeyError) as problem:
            print(name, repr(problem))
print(sum(map(len, expected.values())), "files")
