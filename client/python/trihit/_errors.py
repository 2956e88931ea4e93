"""An exception for each status code."""

import grpc


class Error(Exception):
    """A failure of a call or a query. `code` is gRPC's number for it."""

    code = 2


class CancelledError(Error):
    """The client was closed."""

    code = 1


class InvalidArgumentError(Error, ValueError):
    """A parameter, an array, a name or a transform is wrong."""

    code = 3


class DeadlineExceededError(Error, TimeoutError):
    """The server is connected, but did not answer in time."""

    code = 4


class NotFoundError(Error):
    """The server lacks a mesh."""

    code = 5


class PermissionDeniedError(Error):
    """The token may not change meshes."""

    code = 7


class ResourceExhaustedError(Error):
    """The server is overloaded, or the request is past one of its limits."""

    code = 8


class FailedPreconditionError(Error):
    """The mesh has no closed group, or the server is read-only."""

    code = 9


class AbortedError(Error):
    """A mesh has another version than the one required."""

    code = 10


class UnimplementedError(Error):
    """The server is too old for the query, or is not trihitd."""

    code = 12


class InternalError(Error):
    """The server has failed, or has sent what it should not."""

    code = 13


class UnavailableError(Error):
    """The server could not be reached by the deadline."""

    code = 14


class UnauthenticatedError(Error):
    """The server refuses the token, or wants one."""

    code = 16


_BY_CODE = {kind.code: kind for kind in Error.__subclasses__()}


def from_code(code: int, message: str) -> Error:
    error = _BY_CODE.get(code, Error)(message)
    error.code = code
    return error


def from_rpc(error: grpc.RpcError) -> Error:
    return from_code(error.code().value[0], error.details())
