"""Public answers are made once for all who ask, and the more pages are open, the less often each asks."""

import gzip
import heapq
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from hashlib import sha256
from typing import NamedTuple

import trio
from starlette.requests import Request
from starlette.responses import Response

PRIVATE = {"cache-control": "no-store"}

_MOST_KEPT = 256
_POLLS_A_SECOND = 10  # From all pages together.
_SHORTEST_PAUSE = 1.0
_LONGEST_PAUSE = 30.0
_GRACE_IN_PAUSES = 0.25


class _Answer(NamedTuple):
    revision: object
    tag: str
    zipped: bytes
    made: float


class Cache:
    def __init__(self) -> None:
        self._answers: OrderedDict[str, _Answer] = OrderedDict()
        self._making = trio.Lock()
        self._due: list[float] = []  # A heap of when each open page will ask again.

    async def answer(
        self,
        request: Request,
        key: str,
        revision: object,
        make: Callable[[], Awaitable[str]],
        kind: str = "text/html",
    ) -> Response:
        """`make` is called again when `revision` changes, but not for each of a crowd of open pages."""
        grace = _GRACE_IN_PAUSES * (self._pause - _SHORTEST_PAUSE) * _is_poll(request)
        if not (answer := self._kept(key, revision, grace)):
            async with self._making:
                if not (answer := self._kept(key, revision, grace)):
                    body = (await make()).encode()
                    tag = f'W/"{sha256(body).hexdigest()[:20]}"'
                    answer = _Answer(revision, tag, gzip.compress(body, 3), trio.current_time())
                    self._answers[key] = answer
                    if len(self._answers) > _MOST_KEPT:
                        self._answers.popitem(last=False)
        headers = {
            "etag": answer.tag,
            "cache-control": "no-cache",
            "vary": "accept-encoding",
            **self._pace(request),
        }
        if request.headers.get("if-none-match") == answer.tag:
            return Response(None, 304, headers)
        if "gzip" in request.headers.get("accept-encoding", ""):
            return Response(answer.zipped, 200, {**headers, "content-encoding": "gzip"}, kind)
        return Response(gzip.decompress(answer.zipped), 200, headers, kind)

    def pulse(self, request: Request) -> Response:
        """For a page that has nothing to update, but must know that the server is there."""
        return Response(None, 204, {**PRIVATE, **self._pace(request)})

    def _kept(self, key: str, revision: object, grace: float) -> _Answer | None:
        answer = self._answers.get(key)
        if answer is None or (answer.revision != revision and trio.current_time() >= answer.made + grace):
            return None
        self._answers.move_to_end(key)
        return answer

    def _pace(self, request: Request) -> dict[str, str]:
        """A page counts as open from each time that it asks until it is due to ask again."""
        now = trio.current_time()
        while self._due and self._due[0] <= now:
            heapq.heappop(self._due)
        if _is_poll(request) and len(self._due) < _POLLS_A_SECOND * _LONGEST_PAUSE:
            heapq.heappush(self._due, now + self._pause)
        return {"arena-pause": f"{self._pause:.1f}"}

    @property
    def _pause(self) -> float:
        return max(len(self._due) / _POLLS_A_SECOND, _SHORTEST_PAUSE)


def _is_poll(request: Request) -> bool:
    return "arena-poll" in request.headers
