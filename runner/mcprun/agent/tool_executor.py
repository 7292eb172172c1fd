"""Executing the tool calls of a reply: reads in parallel, and each write alone and at most once."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager, nullcontext
from functools import partial
from itertools import count, islice

from mcprun import network
from mcprun.agent import consent
from mcprun.agent.context import CaseContext
from mcprun.agent.read_result import read_result
from mcprun.errors import CaseError, OutageError, RunError
from mcprun.events import Blob, Retry, ToolCall, ToolOutcome, ToolResult, WriteBlocked, WriteIntent
from mcprun.job.spec.job import Limits
from mcprun.tools.connection import REQUEST_ATTEMPTS
from mcprun.tools.results import CallRefusedError, NoResultError, NotSentError
from mcprun.tools.toolbox import Toolbox
from mcprun.tools.waiter import Waiter

_STOPPED_FIRST = "Not sent: the case was stopped first."
_FAKE_RESULT = "Done."
_WRITE_PREPARATIONS = 100  # a server that exits as soon as it is up would be restarted without end


class ToolExecutor:
    """Sends one case's tool calls, gets approval for its writes, and retries what is safe to repeat."""

    def __init__(self, toolbox: Toolbox, limits: Limits, case: CaseContext) -> None:
        self._toolbox, self._limits, self._case = toolbox, limits, case
        self._record, self._state, self._clock = case.record, case.state, case.clock
        self._running: list[ToolCall] = []
        self._intended: ToolCall | None = None
        self._waiter = Waiter(case, limits.outage)

    @property
    def awaited(self) -> str:
        return ", ".join(
            dict.fromkeys(call.label for call in self._running if call.id in self._state.open_calls)
        )

    async def run_next(self) -> None:
        """Run the reads that come before the next write, or else that write. The model's order is kept."""
        state = self._state
        for raw in [raw for raw in state.open_calls.values() if raw.name == self._toolbox.read_result]:
            self._record(read_result(*self._toolbox.resolve(raw), state, self._limits))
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
            elif self._is_faked(call):
                self._record(self._fake_result(call))
            elif not call.write:
                reads.append(call)
            elif reads:
                break
            else:
                self._running = [call]
                if await consent.is_permitted(call, self._toolbox, self._case):
                    async with self._holding(self._toolbox.connection(call).slots):
                        await self._write(call)
                return
        await (self._read(reads[0]) if len(reads) == 1 else self._read_side_by_side(reads))

    def _is_faked(self, call: ToolCall) -> bool:
        tool = self._toolbox.tools[call.name]
        return tool.faked and not tool.sandboxed and (call.write or tool.read_only)

    def _fake_result(self, call: ToolCall) -> ToolResult:
        if given := self._toolbox.connection(call).stand_in(self._toolbox.tools[call.name]):
            return ToolResult(call, "error" if given.failed else "ok", given.text, faked=True, stand_in=True)
        return ToolResult(call, "ok", _FAKE_RESULT, faked=True)

    async def _read_side_by_side(self, calls: list[ToolCall]) -> None:
        async def read(call: ToolCall) -> None:
            with self._waiter.side_by_side():
                await self._read(call)

        try:
            async with asyncio.TaskGroup() as group:
                for call in calls:
                    group.create_task(read(call))
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None

    async def _read(self, call: ToolCall) -> None:
        async with self._holding(self._toolbox.connection(call).slots):
            await self._send_with_retries(call)

    def _holding(self, lock: asyncio.Lock | asyncio.Semaphore | None) -> AbstractAsyncContextManager[None]:
        return nullcontext() if lock is None else self._acquired(lock)

    @asynccontextmanager
    async def _acquired(self, lock: asyncio.Lock | asyncio.Semaphore) -> AsyncIterator[None]:
        """Hold the lock. The wait for it is off the case's clock."""
        with self._waiter.waiting():
            await lock.acquire()
        try:
            yield
        finally:
            lock.release()

    async def _write(self, call: ToolCall) -> None:
        """Send a write. It is sent again only if it is repeatable, or with proof that no tool got it."""
        if self._toolbox.tools[call.name].sandboxed:
            await self._write_to_sandbox(call)
            return
        for attempt in count(1):
            if not await self._prepare_write(call):
                return
            if self._toolbox.tools[call.name].repeatable:
                await self._send_with_retries(call)
                return
            try:
                await self._send_once(call)
                return
            except NotSentError as not_sent:
                with self._not_sent(call):
                    if not not_sent.retryable or attempt == REQUEST_ATTEMPTS:
                        raise _case_error(not_sent, attempt) from None
                    await self._back_off(call, not_sent, attempt)

    async def _write_to_sandbox(self, call: ToolCall) -> None:
        """Send a write that needs no intent on disk, since its effect ends with the case's copy."""
        try:
            await self._toolbox.connection(call).wait_until_up(self._waiter)
            await self._send(call)
        except CallRefusedError as refusal:
            self._record_result(call, "error", str(refusal))
        except NoResultError as error:
            self._record_result(call, "lost", str(error))
            raise CaseError(f"{error}, so the state of its sandbox is not known") from None

    async def _prepare_write(self, call: ToolCall) -> bool:
        """Wait until the server is up and the write's intent is on disk, with no wait after that.

        Returns False if the case is stopping. The intent is withdrawn for the length of an outage, so that
        a kill during it leaves nobody in doubt.
        """
        connection, repeatable = self._toolbox.connection(call), self._toolbox.tools[call.name].repeatable
        withdraw = partial(self._withdraw_intent, call, "Not sent: the server is down.")
        with self._not_sent(call):
            for _ in range(_WRITE_PREPARATIONS):
                await connection.wait_until_up(self._waiter, on_down=withdraw)
                if self._case.stopping:
                    self._withdraw_intent(call, _STOPPED_FIRST)
                    return False
                if not self._is_intended(call):
                    self._record(WriteIntent(call, repeatable))
                    self._intended = call
                with self._waiter.waiting():
                    await self._case.sync()
                if not connection.may_be_down:
                    return True
            raise OutageError(f'server "{connection.server.name}" keeps going down')

    def _is_intended(self, call: ToolCall) -> bool:
        """Whether this executor has stored the write's intent, and it still stands."""
        return self._intended is call and self._state.in_flight is not None

    def _withdraw_intent(self, call: ToolCall, why: str) -> None:
        if self._is_intended(call):
            self._record_result(call, "unsent", why)

    @contextmanager
    def _not_sent(self, call: ToolCall) -> Iterator[None]:
        """Record that the write was not sent, if the block is cut short."""
        try:
            yield
        except BaseException as error:
            self._withdraw_intent(
                call, f"Not sent: {error}" if isinstance(error, CaseError) else _STOPPED_FIRST
            )
            raise

    async def _send_once(self, call: ToolCall) -> None:
        """Send a write and record what became of it, or raise `NotSentError`."""
        try:
            await self._send(call)
        except NotSentError:
            raise
        except CallRefusedError as refusal:
            self._record_result(call, "error", str(refusal))
        except NoResultError as error:
            self._record(WriteBlocked.unknown(call, str(error)))
        except BaseException:
            if self._state.in_flight:
                cause = "the time limit ran out" if self._clock.expired else "the run was stopped"
                self._record(WriteBlocked.unknown(call, cause))
            raise

    async def _send_with_retries(self, call: ToolCall) -> None:
        """Send a read, or a write that is safe to repeat. However long an outage is, it costs one attempt."""
        began, connection = time.monotonic(), self._toolbox.connection(call)
        for attempt in count(1):
            last = attempt == REQUEST_ATTEMPTS
            try:
                # The calls that a server's crash has cut short make their last attempts one by one, so that
                # the one which causes it does not take the others along.
                async with self._holding(connection.crash_lock if last else None):
                    await connection.wait_until_up(self._waiter)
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
        wait = network.backoff(attempt, cause.wait)
        self._record(Retry(call.label, str(cause), wait))
        with self._waiter.waiting():
            await asyncio.sleep(wait)

    async def _send(self, call: ToolCall) -> None:
        began = time.monotonic()
        result = await self._toolbox.send(call, self._limits.tool_time, self._waiter)
        data = self._toolbox.data_of(result) if call.id in self._state.scripted else None
        self._record_result(call, "error" if result.failed else "ok", result.text, began, result.blobs, data)

    def _record_result(
        self,
        call: ToolCall,
        outcome: ToolOutcome,
        text: str,
        began: float | None = None,
        blobs: Iterable[Blob] = (),
        data: str | None = None,
    ) -> None:
        limit = self._limits.result_chars
        shown = limit if len(text) > limit and outcome != "over_limit" else None
        seconds = round(time.monotonic() - began, 3) if began else 0.0
        files = tuple(map(self._case.store_blob, blobs))
        self._record(ToolResult(call, outcome, text, None, seconds, files, shown=shown, data=data))


def _case_error(cause: NoResultError, attempts: int) -> CaseError:
    return OutageError(f"{cause} ({attempts} attempts)") if cause.retryable else RunError(str(cause))
