"""One StreamQueries call, which any number of threads may share."""

import collections
import queue
import threading
import time
from concurrent.futures import Future
from typing import Any

import grpc

from trihit._errors import Error, UnavailableError, from_rpc
from trihit._wire import MESSAGES


class Stream:
    def __init__(self, channel: grpc.Channel, metadata: list[tuple[str, str]]) -> None:
        self._lock = threading.Lock()
        self._outbox: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        # Each request's deadline and answer, in the order in which the server answers.
        self._unanswered: collections.deque[tuple[float, Future[Any]]] = collections.deque()
        self._failure: Error | None = None
        method = channel.stream_stream(
            "/trihit.v1.CollisionService/StreamQueries",
            response_deserializer=MESSAGES["QueryResponse"].FromString,
        )
        self._call = method(iter(self._outbox.get, None), metadata=metadata)
        threading.Thread(target=self._read, name="trihit-read", daemon=True).start()

    def send(self, request: bytes, deadline: float) -> Future[Any]:
        answer: Future[Any] = Future()
        with self._lock:
            if self._failure is not None:
                answer.set_exception(self._failure)
            else:
                self._unanswered.append((deadline, answer))
                self._outbox.put(request)
        return answer

    def is_usable(self) -> bool:
        """A new request would wait behind one that is overdue."""
        with self._lock:
            is_behind = bool(self._unanswered) and self._unanswered[0][0] < time.monotonic()
            return self._failure is None and not is_behind

    def close(self, failure: Error) -> None:
        with self._lock:
            self._failure = self._failure or failure
            while self._unanswered:
                self._unanswered.popleft()[1].set_exception(self._failure)
        self._outbox.put(None)
        self._call.cancel()

    def _read(self) -> None:
        failure: Error = UnavailableError("the server ended the stream")
        try:
            for response in self._call:
                with self._lock:
                    if self._unanswered:
                        self._unanswered.popleft()[1].set_result(response)
        except grpc.RpcError as error:
            failure = from_rpc(error)
        self.close(failure)
