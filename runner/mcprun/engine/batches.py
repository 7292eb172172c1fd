"""Gathering a task's requests into batches, a round at a time, as far as the budget and the queue allow.

A case that waits for a batch is not in memory. It stays `pending`, with `BatchRequest` as its last event, and
the pool runs it again once the reply or a `BatchFailure` follows that. Batches are collected before their
task's cases run, so a request that is still unanswered then was never served, and is simply made again.
"""

import secrets
from contextlib import suppress
from dataclasses import dataclass
from typing import IO

from mcprun.engine.case import CaseRun
from mcprun.engine.context import RunContext
from mcprun.engine.ending import end_run, uncollected_batches
from mcprun.engine.remote_batches import RemoteBatches, scratch_file
from mcprun.errors import (
    BatchCancelledError,
    ContextOverflowError,
    RunError,
    StoreError,
)
from mcprun.events import BatchRequest
from mcprun.job.plan import Task
from mcprun.job.prices import worst_case_cost
from mcprun.store.records import StoredBatch
from mcprun.wording import plural

UNCAPPED_REPLY_TOKENS = 128_000  # the longest reply of OpenAI's models


@dataclass
class _Draft:
    """A batch whose requests are still being gathered."""

    id: str
    lines: IO[bytes]
    requests: int = 0
    tokens: int = 0  # at worst
    cost: float = 0.0  # likewise


class TaskBatches:
    """The batches of one task in one run. `remote` has those that have been submitted."""

    def __init__(self, context: RunContext, task: Task) -> None:
        assert task.model
        self._context, self._task, self._spec = context, task, task.model
        self._recorder, self._budget = context.recorder, context.budget
        self.remote = RemoteBatches(context, task, self.add)
        self._api = self.remote.api
        self._drafts: list[_Draft] = []
        self._round_limit: int | None = None  # in requests, once the provider's queue has been too small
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
        self._drafts, self._over_budget, self.remote.refused = [], None, 0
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
                    f"at worst, the budget covers {plural(gathered, 'request')}, so the rest wait{fix}"
                )
            await self.remote.submit([(self._stored(draft), draft.lines) for draft in drafts])
        finally:
            for draft in drafts:
                with suppress(OSError):  # a full disk has been reported already
                    draft.lines.close()
                if not self.remote.is_open(draft.id):
                    self._budget.release(draft.id)
        self._fit_to_queue(gathered)
        return not self._context.stop_cause

    def _stored(self, draft: _Draft) -> StoredBatch:
        return StoredBatch(
            draft.id, self._recorder.id, self._task.id, draft.requests, draft.tokens, draft.cost
        )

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
            self._drafts.append(_Draft(secrets.token_hex(8), scratch_file(self._context.home)))
        return self._drafts[-1]

    def _fit_to_queue(self, gathered: int) -> None:
        """Make the next round as large as the provider's queue seems to be. A refused batch costs nothing."""
        if self.remote.refused == gathered == 1:
            problem = "the provider's batch queue has no room for even one request"
            raise RunError(f"{problem}; wait for the account's other batches or raise its limit, and resume")
        if self.remote.refused:
            self._round_limit = gathered - self.remote.refused or gathered // 2
            self._context.say(
                f"the provider's queue is full; trying {plural(self._round_limit, 'request')} at a time"
            )
        elif self._round_limit:
            self._round_limit += self._round_limit // 4 + 1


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


def _unclosed(context: RunContext) -> list[RemoteBatches]:
    tasks = {batch.task for batch in context.reader.unclosed_batches(context.recorder.id)}
    return [TaskBatches(context, task).remote for task in context.job.tasks.values() if task.id in tasks]
