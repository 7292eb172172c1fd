"""When the next request may go: by the job's `rate`, and after the pause that follows a throttle."""

import asyncio
from time import monotonic

from mcprun.network import MAX_PAUSE

DEFAULT_PAUSE = 1.0  # where the provider names none
MAX_LATENESS = 0.05  # seconds; a slot that is missed by more is given up
MARGIN = 1.02  # requests do not arrive as evenly as they leave


class RateLimiter:
    """Spaces out the requests to one model, and pauses them all after a 429."""

    def __init__(self, interval: float | None) -> None:
        self._interval = (interval or 0.0) * MARGIN
        self._next = self._paused_until = 0.0
        self.streak = 0  # pauses in a row with no reply between them

    def replied(self) -> None:
        self.streak = 0

    def pause(self, seconds: float | None) -> float:
        """Hold every request back, and say for how long. Those that were refused together count as one."""
        now = monotonic()
        if begins := now >= self._paused_until:
            self.streak += 1
        if seconds is None:
            seconds = DEFAULT_PAUSE * 2.0 ** min(self.streak - 1, 10) if begins else 0.0
        self.hold(seconds)
        return max(0.0, self._paused_until - monotonic())

    def hold(self, seconds: float) -> None:
        """The same, without counting it as a refusal."""
        self._paused_until = max(self._paused_until, monotonic() + min(MAX_PAUSE, seconds))

    async def acquire(self) -> None:
        while self._interval or monotonic() < self._paused_until:
            # Each takes a fixed moment, so that a timer which is late delays nobody after it.
            moment = max(monotonic(), self._next, self._paused_until)
            self._next = moment + self._interval
            await asyncio.sleep(moment - monotonic())
            # The slots that fell due while the process was busy must not all leave together.
            if self._paused_until <= moment and (not self._interval or monotonic() - moment <= MAX_LATENESS):
                return
