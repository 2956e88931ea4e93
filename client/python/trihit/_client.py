"""The connection to one server."""

import concurrent.futures
import os
import re
import threading
import time
import weakref
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Concatenate, ParamSpec

import grpc
from numpy.typing import ArrayLike

from trihit import _errors, _queries
from trihit._exchange import Exchange
from trihit._meshes import MeshInfo, UpAxis, decode_info, encode_upload
from trihit._results import Result
from trihit._stream import Stream
from trihit._wire import MESSAGES

File = str | os.PathLike[str]

# These agree with the server's rules for pings, and with the C++ client.
_CHANNEL_OPTIONS: list[tuple[str, int | str]] = [
    ("grpc.enable_http_proxy", 0),
    ("grpc.enable_retries", 0),
    ("grpc.use_local_subchannel_pool", 1),
    ("grpc.keepalive_time_ms", 10_000),
    ("grpc.keepalive_timeout_ms", 5_000),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 800),
]
_RETRY_SECONDS = 0.025
# How often a tick is sent if a mesh keeps being replaced between its parts.
_MAX_ATTEMPTS = 3

_Arguments = ParamSpec("_Arguments")


@dataclass(kw_only=True)
class Tls:
    """PEM files. Without a CA file, gRPC's usual authorities are trusted."""

    ca_file: File | None = None
    #: For mutual TLS: both or neither.
    cert_file: File | None = None
    key_file: File | None = None
    #: The name on the server's certificate, if that is not the host in its address.
    server_name: str | None = None


def _open_channel(address: str, tls: Tls | None) -> grpc.Channel:
    if not re.fullmatch(r"unix:.+|(\[[^]]+\]|[^\s:,/]+)(:\d{1,5})?", address):
        raise _errors.InvalidArgumentError(
            f"{address!r} is not one address, such as 127.0.0.1:7341 or unix:PATH"
        )
    if not re.search(r"^unix:|:\d+$", address):
        address += ":7341"
    if tls is None:
        return grpc.insecure_channel(address, _CHANNEL_OPTIONS)
    if (tls.cert_file is None) != (tls.key_file is None):
        raise _errors.InvalidArgumentError("a TLS certificate and its key go together; give both")
    files = (tls.ca_file, tls.key_file, tls.cert_file)
    pems = [None if file is None else Path(file).read_bytes() for file in files]
    name = [("grpc.default_authority", tls.server_name)] if tls.server_name else []
    return grpc.secure_channel(address, grpc.ssl_channel_credentials(*pems), _CHANNEL_OPTIONS + name)


def _authorization(token: str | None, token_file: File | None) -> list[tuple[str, str]]:
    if token_file is not None:
        if token is not None:
            raise _errors.InvalidArgumentError("give a token or its file, not both")
        token = Path(token_file).read_text(encoding="utf-8-sig", errors="replace").strip()
    if token is not None and not re.fullmatch(r"[!-~]+", token):
        raise _errors.InvalidArgumentError("a token is one word of ASCII; give the bare token")
    return [] if token is None else [("authorization", f"Bearer {token}")]


def _shortcut(
    kind: Callable[_Arguments, _queries.Query],
) -> Callable[Concatenate["Client", _Arguments], Result]:
    def ask(self: "Client", /, *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> Result:
        return self.tick([kind(*args, **kwargs)])[0]

    ask.__doc__ = kind.__doc__
    return ask


class Client:
    """Asks one server. It connects when it is first used, and any thread may use it."""

    def __init__(
        self,
        address: str = "127.0.0.1:7341",
        *,
        timeout: float = 10,
        mesh_timeout: float = 600,
        token: str | None = None,
        token_file: File | None = None,
        tls: Tls | None = None,
    ) -> None:
        """The timeouts are in seconds, for a tick and for a call about meshes."""
        self.timeout = timeout
        self.mesh_timeout = mesh_timeout
        self._address = address
        self._metadata = _authorization(token, token_file)
        self._channel = _open_channel(address, tls)
        self._lock = threading.Lock()
        # It has one at most. The finalizer sees it without keeping this client alive.
        self._streams: list[Stream] = []
        self._finalizer = weakref.finalize(self, _close, self._streams, self._channel)

    def close(self) -> None:
        """Ends the ticks under way with CancelledError."""
        with self._lock:
            self._finalizer()

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # Each of these asks one query, and takes the arguments of its class.
    locate = _shortcut(_queries.Locate)
    thick = _shortcut(_queries.Thick)
    nearest = _shortcut(_queries.Nearest)
    ground = _shortcut(_queries.Ground)
    raycast = _shortcut(_queries.Raycast)
    inside = _shortcut(_queries.Inside)
    sweep = _shortcut(_queries.Sweep)
    move = _shortcut(_queries.Move)

    def tick(self, queries: Sequence[_queries.Query], timeout: float | None = None) -> list[Result]:
        """Asks queries of any size in one round trip, and raises the first failure among them.

        Until the timeout, it connects and sends them again whenever the server is lost. All that
        ask the same mesh see one version of it.
        """
        deadline = time.monotonic() + min(self.timeout if timeout is None else timeout, 1e6)
        exchange = Exchange(list(queries))
        for _ in range(_MAX_ATTEMPTS):
            results = exchange.decode(self._send_until(deadline, exchange.requests))
            if results is not None:
                return results
        raise _errors.AbortedError("a mesh kept being replaced between the parts of this tick")

    def put_mesh(
        self,
        name: str,
        vertices: ArrayLike,
        triangles: ArrayLike,
        *,
        up_axis: UpAxis = "y",
        group_names: Sequence[str] = (),
        groups: ArrayLike = (),
        expected_version: int | None = None,
    ) -> MeshInfo:
        """Stores or replaces a mesh. `groups` has an index into `group_names` for each triangle.

        With `expected_version`, it replaces only that version. 0 requires that there is none.
        """
        upload = encode_upload(name, vertices, triangles, up_axis, group_names, groups, expected_version)
        return decode_info(self._call("PutMesh", upload, self._channel.stream_unary).mesh)

    def get_mesh(self, name: str) -> MeshInfo:
        return decode_info(self._ask("GetMesh", name=name).mesh)

    def list_meshes(self) -> list[MeshInfo]:
        pages = [self._ask("ListMeshes")]
        while token := pages[-1].next_page_token:
            pages.append(self._ask("ListMeshes", page_token=token))
        return [decode_info(mesh) for page in pages for mesh in page.meshes]

    def delete_mesh(self, name: str) -> None:
        self._ask("DeleteMesh", name=name)

    def _ask(self, method: str, **fields: str) -> Any:
        return self._call(method, MESSAGES[f"{method}Request"](**fields), self._channel.unary_unary)

    def _call(self, method: str, request: Any, kind_of_call: Any) -> Any:
        if not self._finalizer.alive:
            raise _closed()
        call = kind_of_call(
            f"/trihit.v1.MeshService/{method}",
            MESSAGES[f"{method}Request"].SerializeToString,
            MESSAGES[f"{method}Response"].FromString,
        )
        try:
            return call(request, timeout=min(self.mesh_timeout, 1e6), metadata=self._metadata)
        except grpc.RpcError as error:
            raise self._explained(_errors.from_rpc(error)) from None

    def _explained(self, error: _errors.Error) -> _errors.Error:
        if not isinstance(error, _errors.UnavailableError):
            return error
        return _errors.UnavailableError(f"cannot reach trihitd at {self._address}: {error}")

    def _usable_stream(self) -> Stream:
        with self._lock:
            if not self._finalizer.alive:
                raise _closed()
            if self._streams and not self._streams[0].is_usable():
                self._streams.pop().close(_errors.UnavailableError("the stream fell behind"))
            if not self._streams:
                self._streams.append(Stream(self._channel, self._metadata))
            return self._streams[0]

    def _send_until(self, deadline: float, requests: list[Any]) -> list[Any]:
        has_failed = False
        while (time_left := deadline - time.monotonic()) > 0:
            stream = self._usable_stream()
            answers = []
            for request in requests:
                request.timeout_micros = min(int(time_left * 1e6) + 1, 2**32 - 1)
                answers.append(stream.send(request.SerializeToString(), deadline))
            try:
                return [answer.result(deadline - time.monotonic()) for answer in answers]
            except _errors.UnavailableError as error:
                # Another thread's late tick ends the stream too, and a new one works at once.
                if not has_failed and time.monotonic() < deadline:
                    has_failed = True
                    continue
                time.sleep(min(_RETRY_SECONDS, max(deadline - time.monotonic(), 0)))
                # Another attempt with so little time would only hide the cause.
                if deadline - time.monotonic() < _RETRY_SECONDS:
                    raise self._explained(error) from None
            except concurrent.futures.TimeoutError:
                break
        raise _errors.DeadlineExceededError(f"{self._address} did not answer in time")


def _closed() -> _errors.Error:
    return _errors.CancelledError("the client was closed")


def _close(streams: list[Stream], channel: grpc.Channel) -> None:
    for stream in streams:
        stream.close(_closed())
    channel.close()
