"""When the next request may go: by the job's `rate`, and after the pause that follows a throttle."""

import asyncio
import time

from aiolimiter import AsyncLimiter

USUAL_PAUSE = 1.0  # where the provider names none
LONGEST_PAUSE = 60.0  # Azure has asked for a day


class Pace:
    def __init__(self, interval: float | None) -> None:
        # A bucket of one: a larger one would let up to twice the rate through in its first period.
        self._limiter = AsyncLimiter(1, interval) if interval else None
        self._paused_until = 0.0

    def pause(self, seconds: float | None) -> None:
        seconds = USUAL_PAUSE if seconds is None else min(LONGEST_PAUSE, max(0.0, seconds))
        self._paused_until = max(self._paused_until, time.monotonic() + seconds)

    async def turn(self) -> None:
        while True:
            if self._limiter:
                await self._limiter.acquire()
            left = self._paused_until - time.monotonic()
            if left <= 0:
                return
            await asyncio.sleep(left)  # and queue again, so that those who waited do not all go at once
