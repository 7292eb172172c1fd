"""A case's life: whether it runs at all, its execution, and storing every step and its end."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from mcprun import events
from mcprun.agent.context import AddToBatch, CaseClock
from mcprun.agent.loop import STOPPED
from mcprun.agent.state import CaseState
from mcprun.engine.adoption import EarlierCase
from mcprun.engine.approvals import new_decision
from mcprun.engine.context import RunContext
from mcprun.engine.executor import CaseInput, CaseResult, Executor
from mcprun.engine.logs import LOGGED_STATUSES, has_been_logged, queue_lines
from mcprun.engine.once import OnceKey
from mcprun.engine.upstream import Upstream
from mcprun.errors import RunError, WaitingForBatch
from mcprun.events import CaseEnded, Event
from mcprun.store.files import store_blob
from mcprun.store.records import WAITING_FOR_BATCH, KeyEvent, StoredCase
from mcprun.templating.template import Scope

_RESUMPTIONS = (events.CaseAdopted, events.CaseRedone, events.CaseRetried)


class CaseRun:
    """Runs one case and stores its events. It is the `CaseContext` of the case's agent loop."""

    def __init__(
        self,
        context: RunContext,
        stored: StoredCase,
        state: CaseState | None = None,
        *,
        add_to_batch: Callable[["CaseRun", bytes], None] | None = None,
    ) -> None:
        """`state` is for a chat, whose cases begin with what has been said so far."""
        self._context, self._job, self._recorder = context, context.job, context.recorder
        self._stored, self._case, self._task = stored, stored.case, context.job.tasks[stored.task]
        run, reader = self._recorder.id, context.reader
        trace = reader.events(run, stored.id) if context.resumed or add_to_batch else []
        self.add_to_batch: AddToBatch = partial(add_to_batch, self) if add_to_batch else None
        # Between two rounds of batches a case has not stopped, and all its steps are on disk.
        self._is_between_rounds = bool(add_to_batch and trace) and stored.reason == WAITING_FOR_BATCH.reason
        self._is_logged = has_been_logged(trace)
        self.state = state or CaseState.of(trace)
        has_key = self._task.spec.once and not self._case.variant  # a test neither reads nor stores keys
        self._key = OnceKey(context, self._case, self.state) if has_key else None
        spent = reader.clock(run, stored.id) if self.state.events else 0.0
        self.clock, self.on_text = CaseClock(self._task.limits.time, spent), context.on_text
        self._began = time.monotonic() - max(stored.seconds, spent)

    async def run(self, executor: Executor, upstream: Upstream) -> None:
        """Take the case to its end or its next batch. A `RunError` or a cancellation is then raised again."""
        result = None
        try:
            if self.state.dispatched:
                await executor.catch_up(self)
            if earlier := self._earlier_case(upstream):
                result = await self._compare_and_adopt(earlier, executor, upstream)
            while result is None:  # a case that has lost its worker goes round again
                result = self._skip_or_wait(upstream) or await executor.execute(
                    self, await self._input(upstream)
                )
                if result is None and self.stopping:
                    result = CaseResult(STOPPED)
        except WaitingForBatch:
            self.suspend()
            return
        except asyncio.CancelledError:
            self.end(CaseResult(STOPPED))
            raise
        except RunError as error:
            self.end(CaseResult.of_error(error))
            raise
        except Exception as error:  # one case must not take the others' results down with it
            result = CaseResult.of_error(error)
        self.end(result)

    def _earlier_case(self, upstream: Upstream) -> EarlierCase | None:
        """The case of an earlier run that this one may go on from, unless `when` or `once` settles it."""
        runs = self._context.earlier
        earlier = runs.find(self._case) if runs and not self.state.begun else None
        if not earlier or self._is_excluded(upstream):
            return None
        return earlier if not self._key or self._key.may_adopt(earlier.run, redo=earlier.redo) else None

    async def _compare_and_adopt(
        self, earlier: EarlierCase, executor: Executor, upstream: Upstream
    ) -> CaseResult | None:
        """Adopt the earlier case, unless this one is to run anew. Returns a result only after a failure."""
        while not (
            result := await executor.execute(self, await self._input(upstream, fingerprint_only=True))
        ):
            if self.stopping:
                return CaseResult(STOPPED)
        if not result.fingerprint:
            return result
        if steps := earlier.adoption(self._case, result.fingerprint, self._scope(upstream)):
            self._adopt(earlier, steps)
        return None

    def _adopt(self, earlier: EarlierCase, steps: list[Event]) -> None:
        """Store the earlier case's events, those that follow from them, and its key, in one transaction."""
        for stored, event in earlier.events:
            self._recorder.copy_event(self._case, self.state.seq, stored)
            self.state.apply(event)
        for step in steps:
            self.record(step)
        self._is_logged = has_been_logged([*(event for _, event in earlier.events), *steps])
        if self._key:
            self._key.take()
            self._key.store_progress()

    def _skip_or_wait(self, upstream: Upstream) -> CaseResult | None:
        """The result of a case that is not to be executed, because of a pending write, `when` or `once`."""
        state = self.state
        if state.events and not (self._is_between_rounds or isinstance(state.events[-1], _RESUMPTIONS)):
            self.record(events.CaseResumed())
        if (pending := state.pending_write) and not (state.ask_again and pending.why == "approval"):
            return CaseResult(CaseEnded("waiting", pending.reason))
        if self._task.when and not state.started and self._is_excluded(upstream):
            return CaseResult(CaseEnded("skipped", f"its condition is false: {self._task.when.written}"))
        return self._result_of_key(self._key.take()) if self._key else None

    def _result_of_key(self, stored: KeyEvent) -> CaseResult | None:
        match stored:
            case CaseEnded():
                return CaseResult(stored)
            case events.WriteBlocked():
                self.record(stored)
                return CaseResult(CaseEnded("waiting", stored.reason))
            case events.ResultReused():
                self.record(stored)
                ending = CaseEnded("skipped", f"it has been done since run {stored.run}")
                return CaseResult(ending, stored.output if self._task.prompts else None)
        return None

    def _is_excluded(self, upstream: Upstream) -> bool:
        when = self._task.when
        return bool(when and not when.is_true(self._scope(upstream)))

    def _scope(self, upstream: Upstream) -> Scope:
        return self._job.scope_for(self._case, upstream.results(self._case))

    async def _input(self, upstream: Upstream, *, fingerprint_only: bool = False) -> CaseInput:
        system = tools = None
        if self.state.started:
            if not (self._is_between_rounds or isinstance(self.state.events[-1], events.CaseAdopted)):
                await self.sync()  # an execution that has just been cut short may have stored it
            system = self._context.reader.text(self.state.started.system)
        if self.state.model_calls:
            tools = self._context.reader.text(self.state.tools)
        results, unsourced = upstream.results(self._case), upstream.unsourced_figures(self._case)
        return CaseInput(self._case, results, upstream.needs, unsourced, system, tools, fingerprint_only)

    def suspend(self) -> None:
        """Store the row of a case that waits for a batch, so that it shows what has been spent so far."""
        seconds = time.monotonic() - self._began
        self._recorder.finish_case(self._stored.position, self._case, self.state, None, seconds)

    def end(self, result: CaseResult) -> None:
        """Store the case's last event, its row, its `once` key and its log lines, in one transaction."""
        state, ending = self.state, result.ending
        if state.pending_write and not state.blocked:
            self.record(state.pending_write)
        if state.blocked:  # outranks whatever else happened: somebody must look
            ending = CaseEnded("waiting", state.blocked.reason)
        ending = replace(ending, reason=ending.reason and self._job.redactor.text(ending.reason))
        seconds = time.monotonic() - self._began
        self.record(ending)
        if self._key:
            self._key.store_end(ending.status, result)
        self._recorder.finish_case(self._stored.position, self._case, state, result.output, seconds)
        if ending.status in LOGGED_STATUSES and not self._is_logged:
            ended = replace(self._stored, status=ending.status, reason=ending.reason)
            queue_lines(self._context, replace(ended, answer=state.answer, output=result.output), state)
        self._context.observer.case_ended(self._job, self._case, ending, seconds)

    # The rest is the `CaseContext`.

    @property
    def stopping(self) -> bool:
        return self._context.stopping

    def record(self, event: Event) -> None:
        self.state.apply(event)
        self._recorder.add_event(self._case, self.state.seq - 1, self.clock.spent, event)
        if isinstance(event, events.ModelReply | events.JudgeReply | events.ProbeReply):
            self._spend(event.usage)
        elif self._key and isinstance(event, events.WriteIntent):  # the two reach the disk together
            self._key.store_progress()
        self._context.observer.event_recorded(self._job, self._case, event)

    def _spend(self, usage: events.Usage) -> None:
        """Count a reply against the budget, under the model that the case has come to."""
        models = self._task.models
        name = self._job.redactor.text(models[min(self.state.fallbacks, len(models) - 1)].name)
        self._context.budget.spend(name, usage)

    def store_text(self, text: str) -> str:
        return self._recorder.store_text(text)

    def store_blob(self, blob: events.Blob) -> events.StoredFile:
        return store_blob(self._context.home, blob)

    async def sync(self) -> None:
        await self._recorder.sync()

    async def before_request(self) -> None:
        """In this process, the model keeps the rate limit and `stopping` keeps the budget."""

    async def ask_approval(self, call: events.ToolCall, warning: str) -> events.WriteDecision | None:
        allowed = await self._context.observer.ask_approval(self._job, self._case, call, warning)
        return None if allowed is None else new_decision(call, "yes" if allowed else "no")
