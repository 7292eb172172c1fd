"""Executing the tool calls of a reply: reads in parallel, and each write alone and at most once."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from contextlib import ExitStack, nullcontext
from itertools import count, islice

from mcprun.agent import consent, retry
from mcprun.agent.context import CaseContext
from mcprun.errors import CaseError, OutageError, RunError
from mcprun.events import Blob, Retry, ToolCall, ToolOutcome, ToolResult, WriteBlocked, WriteIntent
from mcprun.job.spec.job import Limits
from mcprun.tools.results import CallRefusedError, NoResultError, NotSentError
from mcprun.tools.toolbox import Toolbox

Send = Callable[[ToolCall], Coroutine[None, None, None]]

_STOPPED_FIRST = "Not sent: the case was stopped first."
_FAKE_RESULT = "Done."


class ToolExecutor:
    """Sends one case's tool calls, gets approval for its writes, and retries what is safe to repeat."""

    def __init__(self, toolbox: Toolbox, limits: Limits, case: CaseContext) -> None:
        self._toolbox, self._limits, self._case = toolbox, limits, case
        self._record, self._state, self._clock = case.record, case.state, case.clock
        self._running: list[ToolCall] = []
        self._throttled: set[str] = set()  # the ids of those that wait for a slot, or as the server told them
        self._pause: ExitStack | None = None

    @property
    def awaited(self) -> str:
        return ", ".join(
            dict.fromkeys(call.label for call in self._running if call.id in self._state.open_calls)
        )

    async def run_next(self) -> None:
        """Run the reads that come before the next write, or else that write. The model's order is kept."""
        state = self._state
        room = self._limits.tool_calls - state.tool_calls
        if room <= 0:
            for raw in list(state.open_calls.values()):
                text = "Not run: the limit on tool calls is reached. Answer now with what you have."
                self._record_result(self._toolbox.resolve(raw)[0], "over_limit", text)
            return
        self._running = reads = []
        for raw in list(islice(state.open_calls.values(), room)):
            call, problem = self._toolbox.resolve(raw)
            if problem:
                self._record_result(call, "invalid", problem)
            elif self._toolbox.tools[call.name].faked:
                self._record(ToolResult(call, "ok", _FAKE_RESULT, faked=True))
            elif not call.write:
                reads.append(call)
            elif reads:
                break
            else:
                self._running = [call]
                if await consent.is_permitted(call, self._toolbox, self._case):
                    await self._in_slot(call, self._write)
                return
        await self._read(reads)

    async def _read(self, calls: list[ToolCall]) -> None:
        if len(calls) == 1:
            await self._in_slot(calls[0], self._send_with_retries)
            return
        try:
            async with asyncio.TaskGroup() as group:
                for call in calls:
                    group.create_task(self._in_slot(call, self._send_with_retries))
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None

    def _in_slot(self, call: ToolCall, run: Send) -> Coroutine[None, None, None]:
        slots = self._toolbox.connection(call).slots
        return run(call) if slots is None else self._queue_for(slots, call, run)

    async def _queue_for(self, slots: asyncio.Semaphore, call: ToolCall, run: Send) -> None:
        await self._wait_throttled(call, slots.acquire())
        try:
            await run(call)
        finally:
            slots.release()

    async def _wait_throttled(self, call: ToolCall, wait: Awaitable[object]) -> None:
        self._throttled.add(call.id)
        self._update_clock()
        try:
            await wait
        finally:
            self._throttled.remove(call.id)
            self._update_clock()

    def _update_clock(self) -> None:
        """Pause the clock only while every unfinished call is throttled, since any other may hang."""
        unfinished = {call.id for call in self._running} & self._state.open_calls.keys()
        idle = bool(self._throttled) and unfinished <= self._throttled
        if idle and not self._pause:
            self._pause = ExitStack()
            self._pause.enter_context(self._clock.paused())
        elif self._pause and not idle:
            self._pause.close()
            self._pause = None

    async def _write(self, call: ToolCall) -> None:
        await self._toolbox.connection(call).ready()
        if self._case.stopping:
            return
        repeatable = self._toolbox.tools[call.name].repeatable
        self._record(WriteIntent(call, repeatable))
        await self._before_sending(call)
        await (self._send_with_retries(call) if repeatable else self._send_once(call))

    async def _before_sending(
        self, call: ToolCall, not_sent: NotSentError | None = None, attempt: int = 0
    ) -> None:
        """Wait until the server is up and the write's intent is on disk, with no wait after that.

        Until this returns, the write is known not to have been sent.
        """
        try:
            if not_sent:
                if not not_sent.retryable or attempt == retry.TOOL_ATTEMPTS:
                    raise _case_error(not_sent, attempt) from None
                await self._back_off(call, not_sent, attempt)
            synced_with = object()
            while (session := await self._toolbox.connection(call).ready()) is not synced_with:
                synced_with = session
                with self._clock.paused():
                    await self._case.sync()
        except BaseException as error:
            self._record_result(
                call, "unsent", f"Not sent: {error}" if isinstance(error, CaseError) else _STOPPED_FIRST
            )
            raise

    async def _send_once(self, call: ToolCall) -> None:
        """Send a write. It is sent again only where there is proof that no tool got it."""
        for attempt in count(1):
            try:
                await self._send(call)
            except NotSentError as not_sent:
                await self._before_sending(call, not_sent, attempt)
                if not self._case.stopping:
                    continue
                self._record_result(call, "unsent", _STOPPED_FIRST)
            except CallRefusedError as refusal:
                self._record_result(call, "error", str(refusal))
            except NoResultError as error:
                self._record(WriteBlocked.unknown(call, str(error)))
            except BaseException:
                if self._state.in_flight:
                    cause = "the time limit ran out" if self._clock.expired else "the run was stopped"
                    self._record(WriteBlocked.unknown(call, cause))
                raise
            return

    async def _send_with_retries(self, call: ToolCall) -> None:
        """Send a read, or a write that is safe to repeat."""
        began = time.monotonic()
        for attempt in count(1):
            last = attempt == retry.TOOL_ATTEMPTS
            try:
                # The calls that a server's crash has cut short make their last attempts one by one, so that
                # the one which causes it does not take the others along.
                async with self._toolbox.connection(call).crash_lock if last else nullcontext():
                    await self._send(call)
                return
            except NoResultError as error:
                in_doubt = call.write and error.may_have_run
                if last or not (error.retryable or in_doubt):
                    fatal = error.server_died or isinstance(error, NotSentError)
                    self._record_result(call, "lost" if fatal else "error", str(error), began)
                    if fatal:
                        raise _case_error(error, attempt) from None
                    return
                await self._back_off(call, error, attempt)

    async def _back_off(self, call: ToolCall, cause: NoResultError, attempt: int) -> None:
        wait = retry.backoff(attempt, cause.wait)
        self._record(Retry(call.label, str(cause), wait))
        sleep = asyncio.sleep(wait)
        await (self._wait_throttled(call, sleep) if isinstance(cause, CallRefusedError) else sleep)

    async def _send(self, call: ToolCall) -> None:
        began = time.monotonic()
        result = await self._toolbox.send(call, self._limits.tool_time)
        self._record_result(call, "error" if result.failed else "ok", result.text, began, result.blobs)

    def _record_result(
        self,
        call: ToolCall,
        outcome: ToolOutcome,
        text: str,
        began: float | None = None,
        blobs: Iterable[Blob] = (),
    ) -> None:
        size, limit = len(text), self._limits.result_chars
        cut = size > limit and outcome != "over_limit"
        seconds = round(time.monotonic() - began, 3) if began else 0.0
        files = tuple(map(self._case.store_blob, blobs))
        self._record(
            ToolResult(call, outcome, text[:limit] if cut else text, size if cut else None, seconds, files)
        )
        if self._throttled:
            self._update_clock()


def _case_error(cause: NoResultError, attempts: int) -> CaseError:
    return OutageError(f"{cause} ({attempts} attempts)") if cause.retryable else RunError(str(cause))
