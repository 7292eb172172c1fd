"""The worker pool. A task starts as soon as what it needs has ended, and its cases stream from the store."""

import asyncio
from collections import Counter
from typing import TYPE_CHECKING

from mcprun.agent.state import CaseState
from mcprun.engine.case import CaseRun
from mcprun.engine.context import RunContext
from mcprun.engine.executor import CaseResult, Executor
from mcprun.engine.logs import check_tables
from mcprun.engine.upstream import FigureMasker, Upstream
from mcprun.errors import JobError, RunError
from mcprun.events import CaseEnded
from mcprun.job.cases import EMPTY_LIST_REASON, CaseBuffer, row_cases
from mcprun.job.plan import Case, Task
from mcprun.store.records import FAILED_STATUSES

if TYPE_CHECKING:
    from mcprun.engine.batches import TaskBatches

# Cases that start in one pass of the event loop stay in step, and each waits for the others at every turn.
# Fewer than this would cost more CPU, since the same code runs faster for several cases in a row.
_STARTS_A_PASS = 16


def _batches_of(context: RunContext, task: Task) -> "TaskBatches | None":
    """The task's batches, if it uses any. None does in a test or a chat, since somebody waits."""
    if not (task.model and task.model.batch and context.recorder.run.kind == "run"):
        return None
    from mcprun.engine.batches import TaskBatches  # it imports `openai`

    return TaskBatches(context, task)


class WorkerPool:
    """Runs the cases that are `pending` in the store, at most `concurrency` at once."""

    def __init__(self, context: RunContext, executor: Executor) -> None:
        self._context, self._job, self._recorder = context, context.job, context.recorder
        self._executor, self._masker = executor, FigureMasker(context.reader, context.recorder.id)
        self._ended = {task: asyncio.Event() for task in self._job.tasks}
        self._counts = context.reader.counts(context.recorder.id, context.trial)
        self.not_started: dict[str, CaseEnded] = {}  # the tasks that lacked what they need

    @property
    def counts(self) -> Counter[str]:
        return sum(self._counts.values(), Counter())

    def is_complete(self, task: str) -> bool:
        """Whether all its cases are `ok`, declined, or skipped by `when` or `once`."""
        return task not in self.not_started and set(+self._counts[task]) <= {"ok", "skipped", "declined"}

    async def run(self) -> None:
        """Run every task. Where the servers or the model did not start, the first cases meet that error."""
        async with asyncio.TaskGroup() as group:
            for task in self._job.tasks.values():
                group.create_task(self._run_task(task))
        if self._executor.error:
            self._context.errors.append(self._executor.error)

    async def run_one(self, case: Case, state: CaseState | None = None) -> CaseState:
        """Add one case to its task and run it, as a chat does for each line."""
        context, task, counts = self._context, self._job.tasks[case.task], self._counts[case.task]
        await context.add_cases([case], first_row=counts.total())
        counts["pending"] += 1
        running = CaseRun(context, context.reader.case(self._recorder.id, case.id), state)
        await context.slots.acquire()
        await self._run_case(task, running, Upstream(context, task))
        return running.state

    async def _run_task(self, task: Task) -> None:
        context = self._context
        try:
            if batches := _batches_of(context, task):
                await batches.remote.collect_open()
            if not (upstream := await self._prepare(task)):
                return
            while True:  # a round, of which a task with no batches has one
                async with asyncio.TaskGroup() as group:
                    for number, stored in enumerate(context.cases(task.id, "pending")):
                        if 0 < number < self._job.concurrency and number % _STARTS_A_PASS == 0:
                            await asyncio.sleep(0)
                        await context.slots.acquire()
                        if context.stop_cause:
                            context.slots.release()
                            break
                        case = CaseRun(context, stored, add_to_batch=batches.add if batches else None)
                        group.create_task(self._run_case(task, case, upstream))
                if not (batches and await batches.exchange()):
                    break
        except RunError as error:
            context.errors.append(error)
        finally:
            self._ended[task.id].set()

    async def _run_case(self, task: Task, case: CaseRun, upstream: Upstream) -> None:
        try:
            await case.run(self._executor, upstream)
            await self._recorder.wait_for_room()
        except RunError as error:
            self._context.errors.append(error)
        finally:
            self._count(task, case)
            self._context.slots.release()

    async def _prepare(self, task: Task) -> Upstream | None:
        """Wait for what the task needs, and read it. Returns None where none of its cases is to run."""
        for need in task.spec.needs:
            await self._ended[need].wait()
        if self._context.stop_cause:
            return None
        if ending := self._unmet_need(task):
            self.not_started[task.id] = ending
            await self._end_all(task, ending)
            return None
        if not self._counts[task.id]["pending"]:
            return None
        if task.upstream:
            await self._recorder.sync()
        upstream = Upstream(self._context, task, self._masker)
        has_placeholder = task.rows_from and next(self._context.cases(task.id, "pending")).key is None
        if has_placeholder and (ending := await self._store_rows(task, upstream)):
            await self._end_all(task, ending)
            return None
        return upstream

    def _unmet_need(self, task: Task) -> CaseEnded | None:
        unmet = [] if task.spec.partial else [need for need in task.spec.needs if not self.is_complete(need)]
        for need in unmet:
            skipped = need in self.not_started and self.not_started[need].status == "skipped"
            if skipped or any(self._counts[need][status] for status in FAILED_STATUSES):
                return CaseEnded("skipped", f'it needs "{need}", which did not succeed')
        return CaseEnded("pending", f'it needs "{unmet[0]}", which is waiting') if unmet else None

    async def _store_rows(self, task: Task, upstream: Upstream) -> CaseEnded | None:
        """Replace the placeholder of a task with `each: {from}` by its cases, or say why it has none."""
        context, job = self._context, self._job
        assert task.rows_from
        for source in job.read_by([task.rows_from], task.upstream):
            for status in () if job.tasks[source].spec.each else ("skipped", "declined"):
                if self._counts[source][status]:
                    return CaseEnded("skipped", f'its rows come from "{source}", which was {status}')
        try:
            rows, cases = ((task.place, row) for row in upstream.rows()), CaseBuffer()
            cases.extend(row_cases(task, rows, job.scope, job.redactor, job.overrides.limit))
            check_tables(job, cases, task.id)
            del rows
        except JobError as error:
            return CaseEnded("error", str(error))
        if not cases:
            return CaseEnded("skipped", EMPTY_LIST_REASON)
        placeholder = next(context.cases(task.id, "pending"))
        await context.add_cases(cases, first_row=1)
        await self._recorder.drop_case(placeholder.id)  # last, as the proof that all the rows are stored
        self._counts[task.id]["pending"] = len(cases)
        context.observer.cases_added(job, len(cases) - 1)
        return None

    async def _end_all(self, task: Task, ending: CaseEnded) -> None:
        for stored in self._context.cases(task.id, "pending"):
            await self._recorder.wait_for_room()
            case = CaseRun(self._context, stored)
            case.end(CaseResult(ending))
            self._count(task, case)

    def _count(self, task: Task, case: CaseRun) -> None:
        if case.state.ended:
            self._counts[task.id]["pending"] -= 1
            self._counts[task.id][case.state.ended.status] += 1
