"""A case's time limit, which stands still while the case waits through no fault of its own."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager


class Clock:
    def __init__(self, limit: float) -> None:
        self._limit = limit
        self._timeout = asyncio.timeout(None)

    @property
    def expired(self) -> bool:
        return self._timeout.expired()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Raises `TimeoutError` at the limit."""
        async with self._timeout:
            self._set(self._limit)
            yield

    @contextmanager
    def paused(self) -> Iterator[None]:
        left = (self._timeout.when() or 0) - asyncio.get_running_loop().time()
        self._set(None)
        try:
            yield
        finally:
            self._set(left)

    def _set(self, seconds: float | None) -> None:
        if not self.expired:
            self._timeout.reschedule(None if seconds is None else asyncio.get_running_loop().time() + seconds)
