"""An event loop whose clock stands still while the process does, so that no timeout runs out in its sleep."""

import asyncio
from time import monotonic

_HEARTBEAT_SECONDS = 0.2
_MAX_GAP_SECONDS = 1.0  # between two readings of the clock; a longer one means that the loop was not running


class _AwakeClock:
    """Monotonic time, less the long gaps between two readings of it."""

    def __init__(self) -> None:
        self._last_reading, self._asleep = monotonic(), 0.0

    def time(self) -> float:
        now = monotonic()
        gap, self._last_reading = now - self._last_reading, now
        if gap > _MAX_GAP_SECONDS:
            self._asleep += gap - _HEARTBEAT_SECONDS
        return now - self._asleep


def new_sleep_aware_loop() -> asyncio.AbstractEventLoop:
    """The platform's loop, with a clock that leaves out any time suspended or stopped.

    The monotonic clock runs on after SIGSTOP, and on some systems through a suspension. Every timer would
    then fire on waking, before the replies that came in the meantime were read.
    """
    loop = asyncio.new_event_loop()
    loop.time = _AwakeClock().time  # type: ignore[method-assign]

    def heartbeat() -> None:
        """Keep reading the clock, so that an idle loop is not taken for one that sleeps."""
        loop.call_later(_HEARTBEAT_SECONDS, heartbeat)

    heartbeat()
    return loop
