"""A case's time limit, which stands still while the case waits through no fault of its own."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

from mcprun.events import Ended


class Clock:
    def __init__(self, limit: float, spent: float = 0.0) -> None:
        self._limit, self.spent = limit, spent  # `spent` is brought up to date when the clock stops
        self._timeout = asyncio.timeout(None)

    def ran_out(self, awaited: str) -> Ended:
        return Ended("capped", f"the time limit of {self._limit:g}s ran out while waiting for {awaited}")

    @property
    def expired(self) -> bool:
        return self._timeout.expired()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Raises `TimeoutError` at the limit."""
        async with self._timeout:
            self._set(self._limit - self.spent)
            yield
            self.spent = self._limit - self._left()

    @contextmanager
    def paused(self) -> Iterator[None]:
        left = self._left()
        self._set(None)
        try:
            yield
        finally:
            self._set(left)

    def _left(self) -> float:
        return (self._timeout.when() or 0) - asyncio.get_running_loop().time()

    def _set(self, seconds: float | None) -> None:
        if not self.expired:
            self._timeout.reschedule(None if seconds is None else asyncio.get_running_loop().time() + seconds)
