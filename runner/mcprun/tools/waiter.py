"""How a case waits for a server: for how long, and with its clock stopped."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from mcprun.events import Event
from mcprun.tools.request_queue import OnQueueChange


class _Clock(Protocol):
    @property
    def spent(self) -> float: ...

    def set(self, spent: float) -> None: ...

    def start(self) -> None: ...

    def stop(self) -> None: ...


class _Case(Protocol):
    @property
    def clock(self) -> _Clock: ...

    @property
    def stopping(self) -> bool: ...

    def record(self, event: Event) -> None: ...


class Waiter:
    """Keeps a case's waits for servers off its clock.

    Where calls run side by side, the clock is paused only while all of them wait, since any other may hang.
    """

    def __init__(self, case: _Case, outage_limit: float) -> None:
        self.case, self.outage_limit = case, outage_limit
        self._side_by_side = self._waiting = 0
        self._is_paused = False

    @contextmanager
    def side_by_side(self) -> Iterator[None]:
        """Count the block as one of several calls that run at once."""
        self._side_by_side += 1
        self._update_clock()
        try:
            yield
        finally:
            self._side_by_side -= 1
            self._update_clock()

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """Count the block as a wait that is no fault of the case's."""
        self._waiting += 1
        self._update_clock()
        try:
            yield
        finally:
            self._waiting -= 1
            self._update_clock()

    def queue_listener(self) -> OnQueueChange:
        """A listener for a request that is about to be sent. The clock then counts only its own time."""
        clock = self.case.clock
        spent_before, is_waiting = clock.spent, False

        def on_change(queued: bool, own_seconds: float) -> None:
            nonlocal is_waiting
            if not queued:
                self._set_paused(True)
                spent = spent_before + own_seconds
                clock.set(max(spent, clock.spent) if self._side_by_side else spent)
            self._waiting += queued - is_waiting
            is_waiting = queued
            self._update_clock()

        return on_change

    def _update_clock(self) -> None:
        self._set_paused(self._waiting >= (self._side_by_side or 1))

    def _set_paused(self, paused: bool) -> None:
        if paused and not self._is_paused:
            self.case.clock.stop()
        elif self._is_paused and not paused:
            self.case.clock.start()
        self._is_paused = paused
