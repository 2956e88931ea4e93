"""Checks that each C++ file named includes only what its folder may use."""

import re
import sys
from pathlib import Path

MODEL = {"proto/model"}
QUERIES = MODEL | {"server/geometry", "server/index", "server/search"}
ENGINE = QUERIES | {"server/queries", "server/engine"}
STORE = ENGINE | {"server/runtime", "proto/codec", "protobuf"}
SERVICE = STORE | {"server/store", "server/scheduling", "proto/channel"}
TRANSPORT = SERVICE | {"server/service", "grpc"}
PROGRAM = MODEL | {"proto/codec", "proto/channel", "client/library", "client/formats", "client/common"}

# What each folder may include beside itself and proto/base. Tests and examples may use anything.
ALLOWED: dict[str, set[str]] = {
    "proto/base": set(),
    "proto/model": set(),
    "proto/codec": MODEL | {"protobuf"},
    "proto/channel": MODEL | {"protobuf", "grpc"},
    "server/geometry": MODEL,
    "server/index": MODEL | {"server/geometry"},
    "server/search": MODEL | {"server/geometry", "server/index"},
    "server/queries": QUERIES,
    "server/engine": ENGINE,
    "server/runtime": set(),
    "server/store": STORE,
    "server/scheduling": ENGINE,
    "server/service": SERVICE,
    "server/transport": TRANSPORT,
    "server/daemon": TRANSPORT | {"server/transport"},
    "client/library": MODEL | {"proto/codec", "proto/channel", "protobuf", "grpc"},
    "client/formats": MODEL | {"proto/codec"},
    "client/common": PROGRAM,
    "client/cli": PROGRAM | {"api/check"},
    "client/load": PROGRAM,
    "api/check": MODEL | {"server/geometry", "server/engine"},
    "api/querier": MODEL | {"client/library", "server/engine"},
    "api/c": MODEL | {"proto/codec", "api/querier"},
}

INSTALLED = {
    f"trihit/{header.name}": "/".join(header.parts[:2]) for header in Path().glob("*/*/include/trihit/*.h")
}


def folder_of(path: str) -> str:
    return "/".join(path.split("/")[:2])


def owner_of(include: str) -> str | None:
    """The folder or library that a header belongs to, if there is a rule for it."""
    if include.startswith(("grpc/", "grpcpp/")) or include.endswith(".grpc.pb.h"):
        return "grpc"
    if include.startswith("google/protobuf/") or include.endswith(".pb.h"):
        return "protobuf"
    if include.startswith(("proto/", "server/", "client/", "api/", "tests/")):
        return folder_of(include)
    return INSTALLED.get(include)


def faults_in(path: str) -> list[str]:
    folder = folder_of(path)
    if path.startswith(("tests/", "client/examples/")):
        return []
    if folder not in ALLOWED:
        return [f"{path}: {folder} has no rule; add one to {sys.argv[0]}"]
    faults = []
    for include in re.findall(r'^#include [<"](.+)[>"]', Path(path).read_text(encoding="utf-8"), re.MULTILINE):
        owner = owner_of(include)
        if owner is None:
            continue
        if owner not in ALLOWED[folder] | {folder, "proto/base"}:
            faults.append(f"{path}: includes {include}, but {folder} may not use {owner}")
        elif "/include/" in path and include not in INSTALLED:
            faults.append(f"{path}: is installed, but includes {include}, which is not")
    return faults


if __name__ == "__main__":
    sys.exit("\n".join(fault for path in sys.argv[1:] for fault in faults_in(path)) or 0)
