"""Batches at the provider: submitting each exactly once, waiting for it, and storing its replies."""

import asyncio
import json
import tempfile
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from itertools import count
from pathlib import Path
from typing import IO, Any, TypeVar

from mcprun.agent.retry import MODEL_ATTEMPTS
from mcprun.engine.case import CaseRun
from mcprun.engine.context import RunContext
from mcprun.errors import (
    BatchCancelledError,
    BatchGoneError,
    BatchQueueFullError,
    CaseError,
    ContextOverflowError,
    LongOutageError,
    RetryableModelError,
    RunError,
    StoreError,
)
from mcprun.events import BatchFailure, ModelReply
from mcprun.job.plan import Task
from mcprun.models.batch_api import BatchApi, RemoteBatch
from mcprun.models.wires.wire import Json
from mcprun.network import backoff
from mcprun.outages import WAITING_NOTE
from mcprun.store.database import now
from mcprun.store.records import StoredBatch

T = TypeVar("T")

FIRST_POLL_SECONDS, MAX_POLL_SECONDS = 1.0, 60.0
LISTING_DELAY = 15.0  # seconds within which a batch that has been created is taken to be listed
_STOP_CHECK_SECONDS = 0.2


class _StoppedError(Exception):
    """The run is stopping, so it waits no longer. What has been submitted goes on at the provider."""


def scratch_file(home: Path) -> IO[bytes]:
    """A file with no name, so that a kill leaves none of the user's data behind."""
    return tempfile.TemporaryFile(dir=home)


class RemoteBatches:
    """Takes one task's batches from their upload to the deletion of their files."""

    def __init__(
        self, context: RunContext, task: Task, add_to_batch: Callable[[CaseRun, bytes], None]
    ) -> None:
        assert task.model
        self._context, self._task, self._add_to_batch = context, task, add_to_batch
        self._recorder, self._budget = context.recorder, context.budget
        self.api = BatchApi(context.models, task.model, context.job.redactor)
        self.refused = 0  # the requests for which the provider's queue had no room

    async def submit(self, batches: Iterable[tuple[StoredBatch, IO[bytes]]]) -> None:
        """Submit these batches, each with its file of requests, and collect them. Raises `RunError`."""
        await self._side_by_side(self._submit(batch, lines) for batch, lines in batches)

    async def collect_open(self) -> None:
        """Finish the batches that an earlier process has left, at whatever stage. Raises `RunError`."""
        await self._side_by_side(map(self._recover, self._open()))

    async def cancel(self) -> None:
        """Ask the provider to cancel them. This stores nothing, so another process may be waiting."""
        await self._side_by_side(map(self._cancel, self._open()))

    def is_open(self, batch: str) -> bool:
        return any(one.id == batch for one in self._open())

    # Submitting

    async def _submit(self, batch: StoredBatch, lines: IO[bytes]) -> None:
        """Upload a batch and follow it. Each step is stored first, so `_recover` knows what may exist."""
        await self._recorder.store_batch(batch)
        tries = count()

        async def upload() -> str:
            if next(tries):
                await self._delete_uploads(batch)
            return await self.api.upload(batch.file_name, lines)

        try:
            file = await self._retried(upload, has_worked=self._has_worked())
        except RunError as error:
            if not isinstance(error, LongOutageError):
                await self._close(batch)
            if isinstance(error, BatchGoneError):
                raise RunError(f'{error}; check the model\'s base_url, or remove "batch"') from None
            raise
        lines.close()
        await self._follow(replace(batch, input_file=file))

    async def _recover(self, batch: StoredBatch) -> None:
        if batch.input_file:
            await self._follow(batch)
        else:
            await self._retried(lambda: self._delete_uploads(batch), has_worked=False)
            await self._close(batch)

    async def _follow(self, batch: StoredBatch) -> None:
        """Take a batch whose file is uploaded to its end."""
        if not batch.remote_id and not (batch := await self._create(batch)).remote_id:
            await self._close(batch)
            return
        remote = await self._wait_for_end(batch)
        problem = None if batch.state == "collected" else await self._collect(batch, remote)
        await self._recorder.store_batch(batch := replace(batch, state="collected"))
        await self._close(batch, remote.files)
        if remote.found_queue_full:
            self.refused += batch.requests
        elif remote.status == "failed":
            raise RunError(f"batch {remote.id} failed: {remote.problem}")
        elif remote.status == "cancelled":
            raise BatchCancelledError(f"batch {remote.id} was cancelled; `resume` submits what has no reply")
        if problem:
            raise problem

    async def _create(self, batch: StoredBatch) -> StoredBatch:
        """Create the batch, unless an earlier attempt has. It has no `remote_id` if it is not to be."""
        assert batch.input_file
        file = batch.input_file

        async def attempt() -> RemoteBatch | None:
            nonlocal batch
            if batch.attempted_at and (found := await self._find(file, batch.attempted_at)):
                return found
            try:
                while not await self.api.is_ready(file):
                    await self._pause(FIRST_POLL_SECONDS)
                if self._context.stop_cause or self._context.cancelling:
                    return None
                await self._recorder.store_batch(batch := replace(batch, attempted_at=now()))
                return await self.api.create(file)
            except BatchQueueFullError:
                self.refused += batch.requests
                return None
            except RunError:  # a plain refusal, so there is no batch
                await self._close(batch)
                raise

        if remote := await self._retried(attempt):
            await self._recorder.store_batch(batch := replace(batch, remote_id=remote.id))
        return batch

    async def _find(self, file: str, attempted_at: str) -> RemoteBatch | None:
        """Search for the batch of an attempt whose answer was lost. The provider may still be making it."""
        age = (datetime.now(UTC) - datetime.fromisoformat(attempted_at)).total_seconds()
        if (found := await self.api.find(file)) or age >= LISTING_DELAY:
            return found
        self._context.say("waiting to see whether the provider has created the batch")
        await self._pause(LISTING_DELAY - max(0.0, age))
        return await self.api.find(file)

    async def _cancel(self, batch: StoredBatch) -> None:
        async def attempt() -> None:
            if batch.remote_id:
                found: RemoteBatch | None = await self.api.get(batch.remote_id)
            elif batch.input_file and batch.attempted_at:
                found = await self._find(batch.input_file, batch.attempted_at)
            else:
                return
            if found and found.status in ("validating", "in_progress"):
                await self.api.cancel(found.id)
                self._context.say(f"batch {found.id} is being cancelled")

        await self._retried(attempt, patient=False)

    # Collecting

    async def _wait_for_end(self, batch: StoredBatch) -> RemoteBatch:
        interval, shown = FIRST_POLL_SECONDS, None
        while True:
            try:
                remote = await self._retried(lambda: self.api.get(batch.remote_id or ""))
            except BatchGoneError as error:
                fix = "use the key that submitted it, or run the job with --fresh"
                raise RunError(f"{error}; {fix}") from None
            if remote.has_ended:
                return remote
            progress = f"{remote.status.replace('_', ' ')}, {remote.done:,} of {batch.requests:,} done"
            if progress != shown:
                self._context.say(f'"{self._task.id}" is waiting for batch {remote.id}: {progress}')
            await self._pause(interval)
            interval, shown = min(MAX_POLL_SECONDS, interval * 1.5), progress

    async def _collect(self, batch: StoredBatch, remote: RemoteBatch) -> RunError | None:
        """Store each case's reply or failure. Returns any fault that every later request would meet too."""
        waiting = self._context.reader.cases_waiting_for(self._recorder.id, batch.id)
        problem, was_served = None, remote.status in ("completed", "expired")
        self._budget.release(batch.id)
        for file in remote.files if waiting else ():
            try:
                with scratch_file(self._context.home) as results:
                    await self._retried(partial(self.api.download, file, results))
                    for line in _result_lines(results):
                        if case := waiting.pop(line["custom_id"], None):
                            outcome = self.api.outcome(line)
                            if was_served or not isinstance(outcome, Exception):
                                problem = await self._deliver(case, outcome) or problem
            except BatchGoneError as error:
                problem = RunError(f"{error}; `resume` submits those requests again")
            except OSError as error:
                raise StoreError(self._context.home, error) from None
        for case in waiting.values() if was_served and not problem else ():
            await self._deliver(
                case, RetryableModelError(f"batch {remote.id} {remote.status} with no reply to it")
            )
        return problem

    async def _deliver(self, case_id: str, outcome: Json | Exception) -> RunError | None:
        """Add what came of a case's request to its events, in one transaction with what that cost."""
        context = self._context
        case = CaseRun(
            context, context.reader.case(self._recorder.id, case_id), add_to_batch=self._add_to_batch
        )
        event: ModelReply | BatchFailure
        try:
            if isinstance(outcome, Exception):
                raise outcome
            event = self.api.model.decode_batched(outcome, case.state.turns)
        except RunError as error:
            return error
        except RetryableModelError as error:
            event = BatchFailure("retryable", str(error))
        except ContextOverflowError as error:
            event = BatchFailure("too_long", error.reason)
        except CaseError as error:
            event = BatchFailure("refused", str(error))
        case.record(event)
        case.suspend()
        await asyncio.sleep(0)  # which lets the writer and other tasks go on
        await self._recorder.wait_for_room()
        return None

    async def _close(self, batch: StoredBatch, results: Iterable[str] = ()) -> None:
        """Delete the batch's files at the provider, since they hold the user's data."""
        for file in filter(None, (batch.input_file, *results)):
            try:
                await self._retried(partial(self.api.delete, file), patient=False)
            except RunError as error:
                self._context.note(f"file {file} is still at the provider, so delete it there: {error}")
        self._budget.release(batch.id)
        await self._recorder.store_batch(replace(batch, state="closed"))

    async def _delete_uploads(self, batch: StoredBatch) -> None:
        """Delete what an upload whose answer was lost may have left."""
        with suppress(BatchGoneError):
            for file in await self.api.find_files(batch.file_name):
                await self.api.delete(file)

    # Waiting

    async def _side_by_side(self, batches: Iterable[Coroutine[Any, Any, None]]) -> None:
        """Await them all, and only then raise any failure, since the others' replies are paid for."""
        for outcome in await asyncio.gather(*batches, return_exceptions=True):
            if isinstance(outcome, BaseException) and not isinstance(outcome, _StoppedError):
                raise outcome

    async def _retried(
        self, request: Callable[[], Awaitable[T]], *, has_worked: bool = True, patient: bool = True
    ) -> T:
        """Repeat a request that fails in a way that may pass, for up to `limits.outage`."""
        clock, limit = asyncio.get_running_loop().time, self._task.limits.outage
        began, attempt = clock(), 0
        while True:
            try:
                return await request()
            except RetryableModelError as error:
                attempt += 1
                may_be_down = patient and (has_worked or error.throttled or error.unavailable)
                if attempt >= MODEL_ATTEMPTS and not may_be_down:
                    raise RunError(f"{error} ({attempt} attempts)") from None
                if may_be_down and attempt > 1 and clock() - began >= limit:
                    raise LongOutageError(
                        f"{error}; it was down for all of limits.outage, {limit:g}s"
                    ) from None
                if attempt == MODEL_ATTEMPTS:
                    self._context.say(f"{error}; {WAITING_NOTE}")
                await self._pause(backoff(min(attempt, 10), error.wait))

    async def _pause(self, seconds: float) -> None:
        """Sleep, unless the run stops. A budget that has no money left still lets a batch be collected."""
        context, clock = self._context, asyncio.get_running_loop().time
        until = clock() + seconds
        while not (context.stop.requested.is_set() or context.errors or self._budget.is_out_of_time):
            if clock() >= until:
                return
            await asyncio.sleep(min(_STOP_CHECK_SECONDS, until - clock()))
        raise _StoppedError

    def _open(self) -> list[StoredBatch]:
        batches = self._context.reader.unclosed_batches(self._recorder.id)
        return [batch for batch in batches if batch.task == self._task.id]

    def _has_worked(self) -> bool:
        return any(batch.input_file for batch in self._context.reader.batches(self._recorder.id))


def _result_lines(results: IO[bytes]) -> Iterator[Json]:
    """The lines that can be matched. The request of any other counts as missing."""
    for text in results:
        try:
            line = json.loads(text)
        except (ValueError, RecursionError):
            continue
        if isinstance(line, dict) and isinstance(line.get("custom_id"), str):
            yield line
