"""A case's time limit, which stands still while the case waits through no fault of its own."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from time import monotonic

from mcprun.events import Ended


class Clock:
    def __init__(self, limit: float, spent: float = 0.0) -> None:
        self._limit, self._spent = limit, spent
        self._since: float | None = None  # None while it stands still
        self._timeout = asyncio.timeout(None)

    def ran_out(self, awaited: str) -> Ended:
        return Ended("capped", f"the time limit of {self._limit:g}s ran out while waiting for {awaited}")

    @property
    def spent(self) -> float:
        return self._spent if self._since is None else self._spent + monotonic() - self._since

    def set(self, spent: float) -> None:
        """For a clock that stands still while another machine runs the case."""
        self._spent = spent

    @property
    def expired(self) -> bool:
        return self._timeout.expired() or self.spent >= self._limit

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Raises `TimeoutError` at the limit."""
        async with asyncio.timeout(None) as self._timeout:
            self._start()
            try:
                yield
            finally:
                self._stop()

    @contextmanager
    def paused(self) -> Iterator[None]:
        self._stop()
        try:
            yield
        finally:
            self._start()

    def _start(self) -> None:
        self._since = monotonic()
        if not self._timeout.expired():
            self._timeout.reschedule(asyncio.get_running_loop().time() + self._limit - self._spent)

    def _stop(self) -> None:
        self._spent, self._since = self.spent, None
        if not self._timeout.expired():
            self._timeout.reschedule(None)
