"""What the agent loop needs from the case that it runs, and the case's time limit."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractContextManager, asynccontextmanager
from functools import cached_property
from typing import Protocol

from mcprun.agent.state import CaseState
from mcprun.events import Blob, CaseEnded, Event, StoredFile, ToolCall, WriteDecision
from mcprun.models.client import OnText

AddToBatch = Callable[[bytes], None] | None  # is given the body of a request


class CaseClock:
    """Keeps a case's time limit. It is paused while the case waits through no fault of its own."""

    def __init__(self, limit: float, spent: float = 0.0) -> None:
        self.limit, self._spent = limit, spent
        self._since: float | None = None  # None while it is paused
        self._timeout = asyncio.timeout(None)
        self._timer: asyncio.TimerHandle | None = None

    def timed_out(self, awaited: str) -> CaseEnded:
        return CaseEnded("capped", f"the time limit of {self.limit:g}s ran out while waiting for {awaited}")

    @cached_property
    def _loop(self) -> asyncio.AbstractEventLoop:
        """In the command, its time leaves out any time asleep."""
        return asyncio.get_running_loop()

    @property
    def spent(self) -> float:
        return self._spent if self._since is None else self._spent + self._loop.time() - self._since

    def set(self, spent: float) -> None:
        """Set a clock that is not running, such as one that follows another machine's."""
        self._spent = spent

    @property
    def expired(self) -> bool:
        return self._timeout.expired() or self.spent >= self.limit

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Count the time within the block, and raise `TimeoutError` at the limit."""
        async with asyncio.timeout(None) as self._timeout:
            self.start()
            try:
                yield
            finally:
                self.stop()
                self._cancel_timer()

    def paused(self) -> AbstractContextManager[None]:
        return _Pause(self)

    def start(self) -> None:
        self._since = self._loop.time()
        self._set_timer(self._since + self.limit - self._spent)

    def stop(self) -> None:
        self._spent, self._since = self.spent, None
        if self._timeout.when() is not None and not self._timeout.expired():
            self._timeout.reschedule(None)

    def _set_timer(self, due: float) -> None:
        """A case pauses many times, so a timer that is set too early is left to fire and set itself anew."""
        if self._timer is None or self._timer.when() > due:
            self._cancel_timer()
            self._timer = self._loop.call_at(due, self._on_timer)

    def _on_timer(self) -> None:
        self._timer = None
        if self._since is None or self._timeout.expired():
            return
        if self.spent >= self.limit:
            self._timeout.reschedule(0)
        else:
            self._set_timer(self._since + self.limit - self._spent)

    def _cancel_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None


class _Pause:
    """Stops a clock within a block. Each request has two pauses, and a generator would cost twice as much."""

    def __init__(self, clock: CaseClock) -> None:
        self._clock = clock

    def __enter__(self) -> None:
        self._clock.stop()

    def __exit__(self, *_: object) -> None:
        self._clock.start()


class CaseContext(Protocol):
    """Stores one case's events, and says what it may still do. It raises `RunError` if the store fails."""

    state: CaseState  # a case that is resumed begins with its stored events applied
    clock: CaseClock
    on_text: OnText
    add_to_batch: AddToBatch  # None where every request is an ordinary one

    @property
    def stopping(self) -> bool:
        """Once this is true, a case finishes the step that it is in and begins no other."""

    def record(self, event: Event) -> None:
        """Apply an event to `state`, and store it soon."""

    def store_text(self, text: str) -> str:
        """Store a text that many cases share, and return its hash."""

    def store_blob(self, blob: Blob) -> StoredFile: ...

    async def sync(self) -> None:
        """Return once everything recorded is on disk."""

    async def before_request(self) -> None:
        """Wait until the run allows one more request to the model."""

    async def ask_approval(self, call: ToolCall, warning: str) -> WriteDecision | None:
        """Ask a person about a write. Returns None if there is nobody to ask.

        A write with a `warning` is not covered by an earlier answer for its tool.
        """
