"""Waiting for a provider or server that is down. The cases that need it wait together, and one probes it."""

import asyncio
from collections.abc import Awaitable, Callable

from mcprun.errors import LongOutageError

Probe = Callable[[], Awaitable[str | None]]  # returns why the service is still down, or None if it is up

WAITING_NOTE = "waiting for it to come back"  # a `Retry` whose reason ends so is shown at the terminal

FIRST_PROBE_INTERVAL = 0.25  # seconds; it doubles after each probe that fails
MAX_PROBE_INTERVAL = 4.0
_FIRST_PROBE_GRACE = 5.0  # how long a case waits for a first probe, even past the limit
_POLL_SECONDS = 0.2  # how soon a waiting case sees that its run is stopping


class Outage:
    """Tracks whether one service is down. All the cases that use the service share one instance."""

    def __init__(self) -> None:
        self.failed_probes = 0  # over all outages; if it grew during a `wait`, the service really was down
        self._recovery: asyncio.Future[None] | None = None  # None while the service is taken to be up
        self.reason = ""  # how it last failed
        self._began = self._last_seen = self._interval = 0.0
        self._probing = asyncio.Lock()
        self._waiting = 0

    @property
    def is_down(self) -> bool:
        """Whether cases are waiting for the service, so that another should `wait` before it sends."""
        return self._recovery is not None and self._waiting > 0

    def end(self) -> None:
        """Let every waiting case go on. Call this whenever the service has answered."""
        if self._recovery:
            self._recovery.set_result(None)
            self._recovery = None

    def note_failure(self, limit: float) -> float:
        """Count from this failure, should cases come to wait. Returns for how long the service has failed."""
        self._begin(limit)
        self._last_seen = asyncio.get_running_loop().time()
        return self._last_seen - self._began

    async def wait(
        self, probe: Probe, limit: float, stopping: Callable[[], bool], reason: str | None = None
    ) -> bool:
        """Wait until the service is up. Returns False if `stopping` became true first.

        `reason` says how a request has just failed. Without one, this only joins an outage that is under
        way. The first probe is sent at once. A probe must have its own timeout, and whatever it raises is
        raised here, in the one case that sent it. Raises `LongOutageError` once the service has been down
        for `limit` seconds. The caller pauses its case's clock.
        """
        if reason is None and not self.is_down:
            return True
        now = asyncio.get_running_loop().time
        recovery = self._begin(limit)
        self.reason = reason or self.reason
        arrived, failed_before = now(), self.failed_probes
        probing = asyncio.create_task(self._probe_until(recovery, probe))
        self._waiting += 1
        try:
            while not recovery.done():
                if probing.done():
                    probing.result()
                if stopping():
                    return False
                confirmed = self.failed_probes > failed_before or now() - arrived >= _FIRST_PROBE_GRACE
                if confirmed and now() - self._began >= limit:
                    raise LongOutageError(f"{self.reason}; it was down for all of limits.outage, {limit:g}s")
                await asyncio.wait(
                    [recovery, probing], timeout=_POLL_SECONDS, return_when=asyncio.FIRST_COMPLETED
                )
            return True
        finally:
            self._waiting -= 1
            self._last_seen = now()
            probing.cancel()
            await asyncio.gather(probing, return_exceptions=True)

    def _begin(self, limit: float) -> asyncio.Future[None]:
        """Start counting, unless this is the outage that other cases wait for or have just given up on."""
        loop = asyncio.get_running_loop()
        if not self._waiting and loop.time() - self._last_seen > limit:
            self.end()
        if self._recovery is None:
            self._recovery = loop.create_future()
            self._began, self._interval = loop.time(), FIRST_PROBE_INTERVAL
        return self._recovery

    async def _probe_until(self, recovery: asyncio.Future[None], probe: Probe) -> None:
        """Probe once the lock is free. If the case that holds it stops waiting, the next takes over."""
        async with self._probing:
            while not recovery.done():
                reason = await probe()
                if recovery.done():
                    return
                if reason is None:
                    self.end()
                    return
                self.reason = reason
                self.failed_probes += 1
                await asyncio.sleep(self._interval)
                self._interval = min(MAX_PROBE_INTERVAL, self._interval * 2)
