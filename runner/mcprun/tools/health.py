"""Whether a server may be down, and letting requests through one at a time while it turns them away."""

import asyncio
from collections.abc import Awaitable, Callable

from mcprun.errors import LongOutageError
from mcprun.events import Retry
from mcprun.outages import FIRST_PROBE_INTERVAL, MAX_PROBE_INTERVAL, WAITING_NOTE, Outage
from mcprun.tools.results import WaitStoppedError
from mcprun.tools.waiter import Waiter

_TURN_POLL_SECONDS = 0.05


class ServerHealth:
    """What the latest requests and probes say of one server. Its `per_case` instances share this.

    A gateway may answer a probe and still turn calls away, so they then take turns until one gets a result.
    """

    def __init__(self, name: str) -> None:
        self._name, self.outage = name, Outage()
        self.failure: str | None = None  # how a request has failed, if no probe has succeeded since
        self.refusal: str | None = None  # how the last call was turned away
        self._is_reported = False  # a case has recorded that it waits for this outage to end
        self._turns = asyncio.Lock()
        self._interval = 0.0  # seconds between two turns; it doubles with each probe that succeeds
        self._next_turn = 0.0
        self._waited = 0.0  # for all the turns so far

    @property
    def is_turn_free(self) -> bool:
        return not self._turns.locked() and asyncio.get_running_loop().time() >= self._next_turn

    def note_result(self) -> None:
        self.refusal, self._interval, self._next_turn, self._waited = None, 0.0, 0.0, 0.0

    def note_probe(self, problem: str | None, waiter: Waiter) -> None:
        if problem and not self._is_reported:
            waiter.case.record(Retry(f'server "{self._name}"', f"{problem}; {WAITING_NOTE}", 0.0))
        self.failure, self._is_reported = problem, bool(problem)
        if self.refusal and not problem:
            self._interval = min(MAX_PROBE_INTERVAL, max(FIRST_PROBE_INTERVAL, 2 * self._interval))

    async def wait_for_turn(
        self, waiter: Waiter, may_be_down: Callable[[], bool], wait_for_probe: Callable[[], Awaitable[None]]
    ) -> None:
        """Let one request through at a time, ever further apart, until one of them gets a result."""
        now = asyncio.get_running_loop().time
        async with self._turns:
            while self.refusal:
                if waiter.case.stopping:
                    raise WaitStoppedError
                if may_be_down():
                    await wait_for_probe()
                elif now() >= self._next_turn:
                    self._next_turn = now() + self._interval
                    return
                elif self._waited >= waiter.outage_limit:
                    limit = f"limits.outage, {waiter.outage_limit:g}s"
                    raise LongOutageError(f"{self.refusal}; no call had a result for all of {limit}")
                else:
                    await asyncio.sleep(_TURN_POLL_SECONDS)
                    self._waited += _TURN_POLL_SECONDS
