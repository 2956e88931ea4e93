"""Runs clang-tidy on the project's own units: tidy.py PROGRAM BUILD_FOLDER PATH_REGEX"""

import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

OPTIONS = [
    "--quiet",
    "--config-file=.clang-tidy",
    "--extra-arg=-Wno-unknown-warning-option",  # The build's flags are for g++.
    "--extra-arg=-Wthread-safety",  # Checks the annotations of proto/base/mutex.h.
    "--extra-arg=-DHWY_COMPILE_ONLY_STATIC",  # One SIMD target is enough to check a kernel's text.
]


def check(program: str, build: str, unit: str) -> bool:
    result = subprocess.run([program, *OPTIONS, "-p", build, unit], capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout or result.stderr, flush=True)
    return result.returncode == 0


def main(program: str, build: str, pattern: str) -> int:
    entries = json.loads((Path(build) / "compile_commands.json").read_text(encoding="utf-8"))
    units = sorted({entry["file"] for entry in entries if not entry["file"].endswith(".pb.cc")})
    wanted = [unit for unit in units if re.search(pattern, unit)]
    if not wanted:
        sys.exit(f"No file matches {pattern!r}; try a folder, such as server/daemon.")
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return 0 if all(list(pool.map(lambda unit: check(program, build, unit), wanted))) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
