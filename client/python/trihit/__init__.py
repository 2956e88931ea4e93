"""Asks a trihit server about points and segments. Arrays go in and come out.

    client = trihit.Client("127.0.0.1:7341")
    heights = client.ground("keep", feet, step_up=0.35).heights
"""

import pkgutil

from trihit._client import Client, Tls
from trihit._errors import (
    AbortedError,
    CancelledError,
    DeadlineExceededError,
    Error,
    FailedPreconditionError,
    InternalError,
    InvalidArgumentError,
    NotFoundError,
    PermissionDeniedError,
    ResourceExhaustedError,
    UnauthenticatedError,
    UnavailableError,
    UnimplementedError,
)
from trihit._meshes import Group, MeshInfo
from trihit._queries import (
    Filter,
    Ground,
    Inside,
    Locate,
    Move,
    Nearest,
    Query,
    Raycast,
    Sweep,
    Thick,
)
from trihit._results import Contact, Result
from trihit._scenes import Placement, Scene, transform

# A program may have stubs of its own as trihit.v1, in another folder of its path.
__path__ = pkgutil.extend_path(__path__, __name__)

__all__ = [
    "AbortedError", "CancelledError", "Client", "Contact", "DeadlineExceededError", "Error",
    "FailedPreconditionError", "Filter", "Ground", "Group", "Inside", "InternalError",
    "InvalidArgumentError", "Locate", "MeshInfo", "Move", "Nearest", "NotFoundError",
    "PermissionDeniedError", "Placement", "Query", "Raycast", "ResourceExhaustedError", "Result",
    "Scene", "Sweep", "Thick", "Tls", "UnauthenticatedError", "UnavailableError",
    "UnimplementedError", "transform",
]
