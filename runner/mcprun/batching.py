"""Gathering small pieces of work for a moment, so that they are written or sent together."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Self

GATHER_SECONDS = 0.05


class Batcher:
    """Calls `flush` in the background soon after work is queued. The first of `errors` ends it."""

    def __init__(self, flush: Callable[[], Awaitable[None]], *errors: type[Exception]) -> None:
        self._flush, self._errors = flush, errors
        self._queued, self._urgent = asyncio.Event(), asyncio.Event()
        self._flushed = asyncio.Event()  # set when the work now queued is done, or has failed
        self.error: Exception | None = None

    async def __aenter__(self) -> Self:
        self._task = asyncio.create_task(self._run())
        return self

    async def __aexit__(self, *_: object) -> None:
        self._task.cancel()
        await asyncio.gather(self._task, return_exceptions=True)

    def schedule(self) -> None:
        self._queued.set()

    async def flush_now(self) -> None:
        """Return once all the work queued so far is done, or `error` is set."""
        self._queued.set()
        self._urgent.set()
        await self._flushed.wait()

    async def _run(self) -> None:
        while not self.error:
            await self._queued.wait()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._urgent.wait(), GATHER_SECONDS)
            self._queued.clear()
            self._urgent.clear()
            flushed, self._flushed = self._flushed, asyncio.Event()
            try:
                await self._flush()
            except self._errors as error:
                self.error = error
            flushed.set()
        self._flushed.set()
