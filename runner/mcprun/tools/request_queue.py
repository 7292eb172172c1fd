"""Times a server's requests so that a wait behind other requests is not counted as a request's own time.

A server does not say whether it works on its requests together or in turn, so all are sent at once and their
times are inferred from the replies. A request that hangs still times out, since only a fixed number of others
can be ahead of it.
"""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from itertools import takewhile

_REORDER_SECONDS = 0.25  # requests that are sent this close together may be taken up in any order

# Is told whether a request may be queued now, and how many seconds it has taken by itself so far.
# Those are negative while its own time has yet to begin.
OnQueueChange = Callable[[bool, float], None]


@dataclass(eq=False, slots=True)
class _Request:
    label: str
    limit: float
    timeout: asyncio.Timeout
    on_change: OnQueueChange
    sent: float
    began: float  # when it was sent, or the last request that may have been ahead of it ended
    was_queued: bool  # or may have been
    was_behind_timeout: bool = False


class RequestQueue:
    """The requests that one server has yet to answer. Only the oldest one's timeout is running."""

    def __init__(self) -> None:
        self._requests: list[_Request] = []
        self._labels = Counter[str]()  # of those requests
        self._fastest: dict[str, float] = {}  # by label, among the requests that were surely not queued

    @asynccontextmanager
    async def timed(
        self, label: str, limit: float, on_change: OnQueueChange | None = None
    ) -> AsyncIterator[None]:
        """Time the request within the block, and raise `TimeoutError` once it has taken `limit` by itself."""
        now = asyncio.get_running_loop().time
        async with asyncio.timeout(None) as timeout:
            sent = now()
            request = _Request(
                label, limit, timeout, on_change or (lambda *_: None), sent, sent, bool(self._requests)
            )
            self._requests.append(request)
            self._labels[label] += 1
            if request.was_queued:
                request.on_change(True, 0.0)
            else:
                timeout.reschedule(sent + limit)
            cancelled = False
            try:
                yield
            except asyncio.CancelledError:
                cancelled = True
                raise
            finally:
                self._requests.remove(request)
                self._labels[label] -= 1
                seconds = max(0.0, now() - self._own_start(request))
                if not cancelled:
                    seconds = max(seconds, self._least_seconds(request, now()))
                    self._restart_after_reply(request, now())
                elif timeout.expired():
                    self._restart_after_timeout(now())
                if request.was_queued:
                    request.on_change(False, seconds)
                self._time_oldest(now())

    def _own_start(self, request: _Request) -> float:
        """When a request's own time begins, which may be in the future.

        A server that blocks its event loop, as Node's can, takes up all the requests that are waiting and
        replies only after the last. So the time that the others are known to need is left out.
        """
        later = takewhile(lambda each: each.sent >= request.began, reversed(self._requests))
        left_out = {*later, request} if request in self._requests else later
        everyone = sum(count * self._fastest.get(label, 0.0) for label, count in self._labels.items())
        return request.began + everyone - sum(self._fastest.get(each.label, 0.0) for each in left_out)

    def _least_seconds(self, answered: _Request, now: float) -> float:
        """The least time that the server can have worked on a request: that of the fastest of its kind.

        Without this, a parallel server would pass for a quicker one with a queue.
        """
        label, elapsed = answered.label, now - answered.sent
        if answered.began == answered.sent:
            self._fastest[label] = min(elapsed, self._fastest.get(label, elapsed))
        return min(elapsed, self._fastest.get(label, 0.0))

    def _restart_after_reply(self, answered: _Request, now: float) -> None:
        for request in self._requests:
            if request.sent > answered.sent - _REORDER_SECONDS:
                request.began, request.was_queued = now, True

    def _restart_after_timeout(self, now: float) -> None:
        """Restart each request only once, or a server that answers nothing would time them out one by one."""
        for request in self._requests:
            if request.was_queued and not request.was_behind_timeout:
                request.began, request.was_behind_timeout = now, True

    def _time_oldest(self, now: float) -> None:
        oldest = self._requests[0] if self._requests else None
        if oldest and oldest.was_queued and not oldest.timeout.expired():
            start = self._own_start(oldest)
            oldest.timeout.reschedule(start + oldest.limit)
            oldest.on_change(False, now - start)
