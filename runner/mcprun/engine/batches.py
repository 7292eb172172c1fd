"""A task's batches: gathering its cases' requests, submitting each batch once, and storing the replies.

A case that waits for a batch is not in memory. It stays `pending`, with `BatchRequest` as its last event, and
the pool runs it again once the reply or a `BatchFailure` follows that. Batches are collected before their
task's cases run, so a request that is still unanswered then was never served, and is simply made again.
"""

import asyncio
import json
import secrets
import tempfile
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from itertools import count
from typing import IO, Any, TypeVar

from mcprun.agent.retry import MODEL_ATTEMPTS, backoff
from mcprun.engine.case import CaseRun
from mcprun.engine.context import RunContext
from mcprun.engine.ending import end_run, uncollected_batches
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
from mcprun.events import BatchFailure, BatchRequest, ModelReply
from mcprun.job.plan import Task
from mcprun.job.prices import worst_case_cost
from mcprun.models.batch_api import BatchApi, RemoteBatch
from mcprun.models.wires.wire import Json
from mcprun.outages import WAITING_NOTE
from mcprun.store.database import now
from mcprun.store.records import StoredBatch

T = TypeVar("T")

FIRST_POLL_SECONDS, MAX_POLL_SECONDS = 1.0, 60.0
LISTING_DELAY = 15.0  # seconds within which a batch that has been created is taken to be listed
UNCAPPED_REPLY_TOKENS = 128_000  # the longest reply of OpenAI's models
_STOP_CHECK_SECONDS = 0.2


class _StoppedError(Exception):
    """The run is stopping, so it waits no longer. What has been submitted goes on at the provider."""


@dataclass
class _Draft:
    """A batch whose requests are still being gathered."""

    id: str
    lines: IO[bytes]
    requests: int = 0
    tokens: int = 0  # at worst
    cost: float = 0.0  # likewise


class TaskBatches:
    """The batches of one task in one run."""

    def __init__(self, context: RunContext, task: Task) -> None:
        assert task.model
        self._context, self._task, self._spec = context, task, task.model
        self._recorder, self._budget = context.recorder, context.budget
        self._api = BatchApi(context.models, task.model, context.job.redactor)
        self._drafts: list[_Draft] = []
        self._round_limit: int | None = None  # in requests, once the provider's queue has been too small
        self._refused = 0  # the requests of this round for which that queue had no room
        self._over_budget: tuple[int, float] | None = None  # a worst case that did not fit in this round

    def add(self, case: CaseRun, body: bytes) -> None:
        """Put a case's request into a batch, unless it must wait for a later round. Raises `CaseError`."""
        rules, gathered = self._api.rules, sum(draft.requests for draft in self._drafts)
        request = secrets.token_hex(12)
        line = self._api.request_line(request, body)
        if len(line) > (most := min(rules.most_request_bytes, rules.most_bytes)):
            reason = f"the request has {len(line):,} bytes, and a batch takes {most:,}"
            raise ContextOverflowError(reason, 'shorten the prompt or its attachments, or remove "batch"')
        if self._round_limit and gathered >= self._round_limit:
            return
        tokens, cost = self._worst_case(body)
        if not self._budget.has_room(tokens, cost):
            self._over_budget = tokens, cost
            return
        try:
            draft = self._draft_with_room(len(line))
            draft.lines.write(line)
            draft.lines.flush()
        except OSError as error:
            raise StoreError(self._context.home, error) from None
        draft.requests, draft.tokens, draft.cost = (
            draft.requests + 1,
            draft.tokens + tokens,
            draft.cost + cost,
        )
        self._budget.reserve(draft.id, draft.tokens, draft.cost)
        case.record(BatchRequest(draft.id, request))

    async def exchange(self) -> bool:
        """Submit what has been gathered, and store the replies. Returns whether another round is due."""
        drafts, over_budget = self._drafts, self._over_budget
        self._drafts, self._over_budget, self._refused = [], None, 0
        gathered = sum(draft.requests for draft in drafts)
        try:
            await self._recorder.sync()
            if self._context.stop_cause or not (drafts or over_budget):
                return False
            if over_budget and not drafts:
                await self._budget.wait_for_room(*over_budget, lambda: self._context.stop_cause)
            elif over_budget:
                fix = "" if self._api.model.output_cap else "; cap the replies' tokens in params to fit more"
                self._context.say(
                    f"at worst, the budget covers {gathered:,} request(s), so the rest wait{fix}"
                )
            await self._side_by_side(self._submit(draft) for draft in drafts)
        finally:
            for draft in drafts:
                with suppress(OSError):  # a full disk has been reported already
                    draft.lines.close()
                if not self._is_open(draft.id):
                    self._budget.release(draft.id)
        self._fit_to_queue(gathered)
        return not self._context.stop_cause

    async def collect_open(self) -> None:
        """Finish the batches that an earlier process has left, at whatever stage. Raises `RunError`."""
        await self._side_by_side(map(self._recover, self._open()))

    async def cancel(self) -> None:
        """Ask the provider to cancel them. This stores nothing, so another process may be waiting."""
        await self._side_by_side(map(self._cancel, self._open()))

    # Gathering

    def _worst_case(self, body: bytes) -> tuple[int, float]:
        """The most tokens and dollars that a request can use. No token is shorter than a byte."""
        if not self._budget.limits_spending:
            return 0, 0.0
        replies = self._spec.params.get("n")
        output = (self._api.model.output_cap or UNCAPPED_REPLY_TOKENS) * (
            replies if isinstance(replies, int) else 1
        )
        return len(body) + output, worst_case_cost(self._spec, len(body), output, batch=True) or 0.0

    def _draft_with_room(self, size: int) -> _Draft:
        rules, last = self._api.rules, self._drafts[-1] if self._drafts else None
        if not last or last.requests >= rules.most_requests or last.lines.tell() + size > rules.most_bytes:
            self._drafts.append(_Draft(secrets.token_hex(8), self._scratch_file()))
        return self._drafts[-1]

    def _scratch_file(self) -> IO[bytes]:
        """A file with no name, so that a kill leaves none of the user's data behind."""
        return tempfile.TemporaryFile(dir=self._context.home)

    def _fit_to_queue(self, gathered: int) -> None:
        """Make the next round as large as the provider's queue seems to be. A refused batch costs nothing."""
        if self._refused == gathered == 1:
            problem = "the provider's batch queue has no room for even one request"
            raise RunError(f"{problem}; wait for the account's other batches or raise its limit, and resume")
        if self._refused:
            self._round_limit = gathered - self._refused or gathered // 2
            self._context.say(
                f"the provider's queue is full; trying {self._round_limit:,} request(s) at a time"
            )
        elif self._round_limit:
            self._round_limit += self._round_limit // 4 + 1

    # Submitting

    async def _submit(self, draft: _Draft) -> None:
        """Upload a batch and follow it. Each step is stored first, so `_recover` knows what may exist."""
        batch = StoredBatch(
            draft.id, self._recorder.id, self._task.id, draft.requests, draft.tokens, draft.cost
        )
        await self._recorder.store_batch(batch)
        tries = count()

        async def upload() -> str:
            if next(tries):
                await self._delete_uploads(batch)
            return await self._api.upload(batch.file_name, draft.lines)

        try:
            file = await self._retried(upload, has_worked=self._has_worked())
        except RunError as error:
            if not isinstance(error, LongOutageError):
                await self._close(batch)
            if isinstance(error, BatchGoneError):
                raise RunError(f'{error}; check the model\'s base_url, or remove "batch"') from None
            raise
        draft.lines.close()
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
            self._refused += batch.requests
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
                while not await self._api.is_ready(file):
                    await self._pause(FIRST_POLL_SECONDS)
                if self._context.stop_cause or self._context.cancelling:
                    return None
                await self._recorder.store_batch(batch := replace(batch, attempted_at=now()))
                return await self._api.create(file)
            except BatchQueueFullError:
                self._refused += batch.requests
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
        if (found := await self._api.find(file)) or age >= LISTING_DELAY:
            return found
        self._context.say("waiting to see whether the provider has created the batch")
        await self._pause(LISTING_DELAY - max(0.0, age))
        return await self._api.find(file)

    async def _cancel(self, batch: StoredBatch) -> None:
        async def attempt() -> None:
            if batch.remote_id:
                found: RemoteBatch | None = await self._api.get(batch.remote_id)
            elif batch.input_file and batch.attempted_at:
                found = await self._find(batch.input_file, batch.attempted_at)
            else:
                return
            if found and found.status in ("validating", "in_progress"):
                await self._api.cancel(found.id)
                self._context.say(f"batch {found.id} is being cancelled")

        await self._retried(attempt, patient=False)

    # Collecting

    async def _wait_for_end(self, batch: StoredBatch) -> RemoteBatch:
        interval, shown = FIRST_POLL_SECONDS, None
        while True:
            try:
                remote = await self._retried(lambda: self._api.get(batch.remote_id or ""))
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
                with self._scratch_file() as results:
                    await self._retried(partial(self._api.download, file, results))
                    for line in _result_lines(results):
                        if case := waiting.pop(line["custom_id"], None):
                            outcome = self._api.outcome(line)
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
        case = CaseRun(context, context.reader.case(self._recorder.id, case_id), add_to_batch=self.add)
        event: ModelReply | BatchFailure
        try:
            if isinstance(outcome, Exception):
                raise outcome
            event = self._api.model.decode_batched(outcome, case.state.turns)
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
                await self._retried(partial(self._api.delete, file), patient=False)
            except RunError as error:
                self._context.note(f"file {file} is still at the provider, so delete it there: {error}")
        self._budget.release(batch.id)
        await self._recorder.store_batch(replace(batch, state="closed"))

    async def _delete_uploads(self, batch: StoredBatch) -> None:
        """Delete what an upload whose answer was lost may have left."""
        with suppress(BatchGoneError):
            for file in await self._api.find_files(batch.file_name):
                await self._api.delete(file)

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

    def _is_open(self, batch: str) -> bool:
        return any(one.id == batch for one in self._open())

    def _has_worked(self) -> bool:
        return any(batch.input_file for batch in self._context.reader.batches(self._recorder.id))


async def cancel_batches(context: RunContext) -> None:
    """Have the provider cancel the run's batches. This needs no lock, since it stores nothing."""
    for batches in _unclosed(context):
        await batches.cancel()


async def collect_cancelled(context: RunContext) -> None:
    """Store the replies that cancelled batches had finished, and end the run. No case is run."""
    for batches in _unclosed(context):
        try:
            await batches.collect_open()
        except BatchCancelledError:
            pass
        except RunError as error:
            context.errors.append(error)
    problem = context.stop_reason if context.errors else None
    reasons = ["its batches were cancelled", problem, uncollected_batches(context)]
    await end_run(context, "interrupted", "; ".join(filter(None, reasons)), "cancel")


def _unclosed(context: RunContext) -> list[TaskBatches]:
    tasks = {batch.task for batch in context.reader.unclosed_batches(context.recorder.id)}
    return [TaskBatches(context, task) for task in context.job.tasks.values() if task.id in tasks]


def _result_lines(results: IO[bytes]) -> Iterator[Json]:
    """The lines that can be matched. The request of any other counts as missing."""
    for text in results:
        try:
            line = json.loads(text)
        except (ValueError, RecursionError):
            continue
        if isinstance(line, dict) and isinstance(line.get("custom_id"), str):
            yield line
