"""Running the calls of a reply: reads side by side, each write alone and at most once."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from contextlib import ExitStack, nullcontext
from itertools import count, islice

from mcprun.agent import retry
from mcprun.agent.clock import Clock
from mcprun.agent.journal import Journal, Supervisor
from mcprun.events import Blob, Call, CaseError, Held, Intended, Outage, Outcome, Retried, Returned, RunError
from mcprun.job.spec.job import Limits
from mcprun.tools.results import NoResult, NotSent, Refused
from mcprun.tools.toolbox import Toolbox

Step = Callable[[Call], Coroutine[None, None, None]]

_STOPPED_FIRST = "Not sent: the case was stopped first."
_STAND_IN = "Done."
_HAPPENED = "This call succeeded: its reply was lost, and a person has checked that it took effect."


class Caller:
    def __init__(
        self, toolbox: Toolbox, limits: Limits, clock: Clock, journal: Journal, supervisor: Supervisor
    ) -> None:
        self._toolbox, self._limits, self._clock, self._supervisor = toolbox, limits, clock, supervisor
        self._journal, self._record, self._state = journal, journal.record, journal.state
        self._running: list[Call] = []
        self._throttled: set[str] = set()  # the ids of those that wait for a slot, or as the server told them
        self._pause: ExitStack | None = None

    @property
    def awaited(self) -> str:
        return ", ".join(dict.fromkeys(call.label for call in self._running if call.id in self._state.open))

    def follow_decision(self) -> None:
        """Close the write that a person has refused or has found done, whatever the job says of it now."""
        if (decision := self._state.decision) and decision.answer == "happened":
            self._return(decision.call, "ok", _HAPPENED)
        elif decision and decision.answer == "no":
            self._return(decision.call, "refused", "This write was refused: the user said no.")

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
            elif self._toolbox.faked(call):
                self._record(Returned(call, "ok", _STAND_IN, faked=True))
            elif not call.write:
                reads.append(call)
            elif reads:
                break
            else:
                self._running = [call]
                if await self._cleared(call):
                    await self._in_slot(call, self._write)
                return
        await self._read(reads)

    async def _read(self, calls: list[Call]) -> None:
        if len(calls) == 1:
            await self._in_slot(calls[0], self._deliver)
            return
        try:
            async with asyncio.TaskGroup() as group:
                for call in calls:
                    group.create_task(self._in_slot(call, self._deliver))
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None

    def _in_slot(self, call: Call, run: Step) -> Coroutine[None, None, None]:
        slots = self._toolbox.slots(call)
        return run(call) if slots is None else self._queue_for(slots, call, run)

    async def _queue_for(self, slots: asyncio.Semaphore, call: Call, run: Step) -> None:
        await self._wait_off_the_clock(call, slots.acquire())
        try:
            await run(call)
        finally:
            slots.release()

    async def _wait_off_the_clock(self, call: Call, wait: Awaitable[object]) -> None:
        self._throttled.add(call.id)
        self._mind_clock()
        try:
            await wait
        finally:
            self._throttled.remove(call.id)
            self._mind_clock()

    def _mind_clock(self) -> None:
        """The clock stands still only while every unfinished call is throttled, since any other may hang."""
        unfinished = {call.id for call in self._running} & self._state.open.keys()
        idle = bool(self._throttled) and unfinished <= self._throttled
        if idle and not self._pause:
            self._pause = ExitStack()
            self._pause.enter_context(self._clock.paused())
        elif self._pause and not idle:
            self._pause.close()
            self._pause = None

    async def _write(self, call: Call) -> None:
        await self._toolbox.ready(call)
        if self._supervisor.stopping:
            return
        repeatable = self._toolbox.repeatable(call)
        self._record(Intended(call, repeatable))
        await self._prepare(call)
        await (self._deliver(call) if repeatable else self._deliver_once(call))

    async def _prepare(self, call: Call, bounced: NotSent | None = None, attempt: int = 0) -> None:
        """Until this returns, a write that has an intent is known not to have left.

        It returns with the server up, and with nothing waited for since the journal said that it may go.
        """
        try:
            if bounced:
                if not bounced.passing or attempt == retry.TOOL_ATTEMPTS:
                    raise _fault(bounced, attempt) from None
                await self._back_off(call, bounced, attempt)
            synced_with = object()
            while (session := await self._toolbox.ready(call)) is not synced_with:
                synced_with = session
                with self._clock.paused():
                    await self._journal.sync()
        except BaseException as error:
            self._return(
                call, "unsent", f"Not sent: {error}" if isinstance(error, CaseError) else _STOPPED_FIRST
            )
            raise

    async def _deliver_once(self, call: Call) -> None:
        """A write is sent again only where there is proof that no tool got it."""
        for attempt in count(1):
            try:
                await self._send(call)
            except NotSent as bounced:
                await self._prepare(call, bounced, attempt)
                if not self._supervisor.stopping:
                    continue
                self._return(call, "unsent", _STOPPED_FIRST)
            except Refused as refusal:
                self._return(call, "error", str(refusal))
            except NoResult as lost:
                self._record(Held.unknown(call, str(lost)))
            except BaseException:
                if self._state.in_flight:
                    cause = "the time limit ran out" if self._clock.expired else "the run was stopped"
                    self._record(Held.unknown(call, cause))
                raise
            return

    async def _cleared(self, call: Call) -> bool:
        ruling, why = self._toolbox.ruling(call)
        if ruling == "deny":
            self._return(call, "refused", f"This write was refused: {why}.")
        if ruling != "ask":
            return ruling == "allow"
        if not self._state.decision or self._state.decision.call != call:
            with self._clock.paused():
                decision = await self._supervisor.consent(call)
            if decision is None:
                self._record(Held(call, "approval", f"{call.label} is a write and needs approval; {why}"))
                return False
            self._record(decision)
            self.follow_decision()
        return call.id in self._state.open

    async def _deliver(self, call: Call) -> None:
        """A read, or a write that is safe to repeat."""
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
                in_doubt = call.write and lost.may_have_run
                if last or not (lost.passing or in_doubt):
                    fatal = lost.server_died or isinstance(lost, NotSent)
                    self._return(call, "lost" if fatal else "error", str(lost), began)
                    if fatal:
                        raise _fault(lost, attempt) from None
                    return
                await self._back_off(call, lost, attempt)

    async def _back_off(self, call: Call, cause: NoResult, attempt: int) -> None:
        wait = retry.backoff(attempt, cause.wait)
        self._record(Retried(call.label, str(cause), wait))
        sleep = asyncio.sleep(wait)
        await (self._wait_off_the_clock(call, sleep) if isinstance(cause, Refused) else sleep)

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
        if self._throttled:
            self._mind_clock()


def _fault(cause: NoResult, attempts: int) -> CaseError:
    return Outage(f"{cause} ({attempts} attempts)") if cause.passing else RunError(str(cause))
