"""Running the calls of a reply: reads side by side, each write alone and at most once."""

import asyncio
import time
from collections.abc import Iterable
from contextlib import nullcontext
from itertools import count, islice

from mcprun.agent import retry
from mcprun.agent.clock import Clock
from mcprun.agent.journal import Journal, Supervisor
from mcprun.events import Blob, Call, CaseError, Decided, Held, Intended, Outcome, Retried, Returned
from mcprun.job.spec import Limits
from mcprun.tools.connection import NoResult
from mcprun.tools.toolbox import Toolbox


class Caller:
    def __init__(
        self, toolbox: Toolbox, limits: Limits, clock: Clock, journal: Journal, supervisor: Supervisor
    ) -> None:
        self._toolbox, self._limits, self._clock, self._supervisor = toolbox, limits, clock, supervisor
        self._journal, self._record, self._state = journal, journal.record, journal.state
        self._running: list[Call] = []

    @property
    def awaited(self) -> str:
        return ", ".join(dict.fromkeys(call.label for call in self._running if call.id in self._state.open))

    async def run_next(self) -> None:
        """Run the reads that come before the next write, or else that write. The model's order is kept."""
        state = self._state
        room = self._limits.tool_calls - state.tool_calls
        if room <= 0:
            for ask in list(state.open.values()):
                text = "Not run: the limit on tool calls is reached. Answer now with what you have."
                self._return(self._toolbox.look_up(ask)[0], "over_limit", text)
            return
        self._running = reads = []
        for ask in list(islice(state.open.values(), room)):
            call, problem = self._toolbox.look_up(ask)
            if problem:
                self._return(call, "invalid", problem)
            elif not call.write:
                reads.append(call)
            elif reads:
                break
            else:
                self._running = [call]
                await self._write(call)
                return
        await self._read(reads)

    async def _read(self, calls: list[Call]) -> None:
        if len(calls) == 1:
            await self._send_repeatable(calls[0])
            return
        try:
            async with asyncio.TaskGroup() as group:
                for call in calls:
                    group.create_task(self._send_repeatable(call))
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None

    async def _write(self, call: Call) -> None:
        if not await self._cleared(call):
            return
        await self._toolbox.ready(call)
        if self._supervisor.stopping:
            return
        self._record(Intended(call))
        try:
            with self._clock.paused():
                await self._journal.sync()
            await self._toolbox.ready(call)
        except BaseException:
            self._return(call, "unsent", "Not sent: the case was stopped first.")
            raise
        if self._toolbox.repeatable(call):
            await self._send_repeatable(call)
            return
        try:
            await self._send(call)
        except NoResult as lost:
            self._hold_unknown(call, str(lost))
        except BaseException:
            if self._state.in_flight:
                self._hold_unknown(
                    call, "the time limit ran out" if self._clock.expired else "the run was stopped"
                )
            raise

    async def _cleared(self, call: Call) -> bool:
        ruling, why = self._toolbox.ruling(call)
        if ruling == "ask":
            with self._clock.paused():
                allowed = await self._supervisor.consent(call)
            if allowed is None:
                self._record(Held(call, "approval", f"{call.label} is a write and needs approval; {why}"))
                return False
            self._record(Decided(call, allowed))
            ruling, why = "allow" if allowed else "deny", "the user said no"
        if ruling == "deny":
            self._return(call, "refused", f"This write was refused: {why}.")
        return ruling == "allow"

    def _hold_unknown(self, call: Call, cause: str) -> None:
        reason = f"the outcome of the write {call.label} is unknown: {cause}; check whether it happened"
        self._record(Held(call, "unknown", reason))

    async def _send_repeatable(self, call: Call) -> None:
        began = time.monotonic()
        for attempt in count(1):
            last = attempt == retry.TOOL_ATTEMPTS
            try:
                # The calls that a death has cut short make their last attempts one by one, so that
                # the one which causes it does not take the others along.
                async with self._toolbox.turn(call) if last else nullcontext():
                    await self._send(call)
                return
            except NoResult as lost:
                if last or not (lost.server_died or call.write):
                    self._return(call, "error", str(lost), began)
                    if lost.server_died:
                        raise CaseError(f"{lost} ({attempt} attempts)") from None
                    return
                wait = retry.backoff(attempt)
                self._record(Retried(call.label, str(lost), wait))
                await asyncio.sleep(wait)

    async def _send(self, call: Call) -> None:
        began = time.monotonic()
        result = await self._toolbox.send(call, self._limits.tool_time)
        self._return(call, "error" if result.failed else "ok", result.text, began, result.blobs)

    def _return(
        self, call: Call, outcome: Outcome, text: str, began: float | None = None, blobs: Iterable[Blob] = ()
    ) -> None:
        size, limit = len(text), self._limits.result_chars
        cut = size > limit and outcome != "over_limit"
        seconds = round(time.monotonic() - began, 3) if began else 0.0
        files = tuple(map(self._journal.keep, blobs))
        self._record(
            Returned(call, outcome, text[:limit] if cut else text, size if cut else None, seconds, files)
        )
