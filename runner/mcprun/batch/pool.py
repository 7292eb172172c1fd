"""The worker pool. A task starts as soon as what it needs has ended, and its cases stream from the store."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from mcprun.agent.state import State
from mcprun.batch.case import CaseRun, Upstream
from mcprun.batch.context import TASK_STRIDE, Context
from mcprun.events import Ended, RunError
from mcprun.job.cases import row_cases, rows_from
from mcprun.job.errors import JobError
from mcprun.job.plan import Case, Task
from mcprun.store.rows import StoredCase
from mcprun.views.results import results

BAD = ("failed", "capped", "error")


class Pool:
    """Runs the cases that are `pending` in the store."""

    def __init__(self, context: Context) -> None:
        self._context, self._job = context, context.job
        self._recording, self._reader = context.recording, context.reader
        self._slots, self._trial = context.slots, context.trial
        self._over = {task: asyncio.Event() for task in self._job.tasks}
        self._counts = self._reader.counts(self._recording.id, self._trial.positions)
        self.to_do = self.counts["pending"]
        self._cut_off: dict[str, Ended] = {}  # the tasks that could not start for lack of what they need
        self.fault: RunError | None = None

    @property
    def counts(self) -> Counter[str]:
        return sum(self._counts.values(), Counter())

    @property
    def stopping(self) -> bool:
        return self.fault is not None or self._context.stopping

    def complete(self, task: str) -> bool:
        """Whether all its cases are `ok`, or skipped by `when` or `once`."""
        return task not in self._cut_off and set(+self._counts[task]) <= {"ok", "skipped"}

    def cut_off(self, task: str) -> bool:
        """Whether it could not start for lack of what it needs."""
        return task in self._cut_off

    async def run(self) -> None:
        """Where the servers or the model did not come up, the first cases to start meet that fault."""
        async with asyncio.TaskGroup() as group:
            for task in self._job.tasks.values():
                group.create_task(self._run_task(task))
        self.fault = self.fault or self._context.site.fault

    async def _run_task(self, task: Task) -> None:
        try:
            for need in task.spec.needs:
                await self._over[need].wait()
            if self.stopping:
                return
            if ending := self._obstacle(task):
                self._cut_off[task.id] = ending
                await self._pass_over(task, ending)
            else:
                await self._feed(task)
        except RunError as fault:
            self.fault = self.fault or fault
        finally:
            self._over[task.id].set()

    def _obstacle(self, task: Task) -> Ended | None:
        lacking = [] if task.spec.partial else [need for need in task.spec.needs if not self.complete(need)]
        for need in lacking:
            passed_over = need in self._cut_off and self._cut_off[need].status == "skipped"
            if passed_over or any(self._counts[need][status] for status in BAD):
                return Ended("skipped", f'it needs "{need}", which did not succeed')
        return Ended("pending", f'it needs "{lacking[0]}", which is waiting') if lacking else None

    async def _pass_over(self, task: Task, ending: Ended) -> None:
        for stored in self._stored(task):
            await self._recording.writer.room()
            case = CaseRun(self._context, stored)
            case.end(ending)
            self._count(task, case)

    async def _feed(self, task: Task) -> None:
        if not self._counts[task.id]["pending"]:
            return
        upstream = await self._upstream(task)
        if task.rows_from and next(self._stored(task)).key is None:
            await self._take_rows(task, upstream)
            if not self._counts[task.id]["pending"]:
                return
        sourced_rows = self._sourced_rows(task, upstream) if task.rows_from else []
        async with asyncio.TaskGroup() as group:
            for stored in self._stored(task):
                await self._slots.acquire()
                if self.stopping:
                    self._slots.release()
                    break
                row = sourced_rows[stored.position % TASK_STRIDE - 1] if sourced_rows else None
                case = CaseRun(self._context, stored)
                group.create_task(self._run_case(task, case, replace(upstream, sourced_row=row)))

    async def _take_rows(self, task: Task, upstream: Upstream) -> None:
        """Store a task's cases in place of the one that stood for them. With none, that one is ended."""
        job, start = self._job, self._trial.positions_of(self._job, task.id).start
        assert task.rows_from
        for source in job.read_by([task.rows_from], task.upstream):
            if not job.tasks[source].spec.each and self._counts[source]["skipped"]:
                await self._pass_over(
                    task, Ended("skipped", f'its rows come from "{source}", which was skipped')
                )
                return
        try:
            rows = rows_from(task, {**job.scope, "tasks": upstream.results})
            cases = list(
                row_cases(task, ((task.place, row) for row in rows), job.scope, job.redactor, job.row_limit)
            )
        except JobError as error:
            await self._pass_over(task, Ended("error", str(error)))
            return
        if not cases:
            await self._pass_over(task, Ended("skipped", 'the list that it takes its rows "from" is empty'))
            return
        await self._recording.add_cases(self._trial.placed(job, cases, first=1))
        await self._recording.drop_case(start)  # last, as the proof that all the rows are stored
        self._counts[task.id]["pending"] = len(cases)
        self._context.host.watcher.counted(job, len(cases) - 1)

    def _sourced_rows(self, task: Task, upstream: Upstream) -> list[object]:
        """Where an unsourced figure chose the rows, none of theirs is vouched for."""
        with suppress(JobError):
            rows, sourced = (
                rows_from(task, {**self._job.scope, "tasks": tasks})
                for tasks in (upstream.results, upstream.sourced)
            )
            if len(sourced) == len(rows) and self._counts[task.id].total() == len(
                rows[: self._job.row_limit]
            ):
                return sourced
        return []

    async def run_one(self, case: Case, before: Upstream) -> State:
        """Add a case to its task, and run it after what has been said."""
        task, counts = self._job.tasks[case.task], self._counts[case.task]
        await self._recording.add_cases(self._trial.placed(self._job, [case], counts.total()))
        counts["pending"] += 1
        running = CaseRun(self._context, self._reader.case(self._recording.id, case.id))
        await self._slots.acquire()
        await self._run_case(task, running, before)
        return running.state

    def _stored(self, task: Task) -> Iterator[StoredCase]:
        return self._reader.cases(self._recording.id, self._trial.positions_of(self._job, task.id), "pending")

    async def _run_case(self, task: Task, case: CaseRun, upstream: Upstream) -> None:
        try:
            await case.run(upstream)
            await self._recording.writer.room()
        except RunError as fault:
            self.fault = self.fault or fault
        finally:
            self._count(task, case)
            self._slots.release()

    async def _upstream(self, task: Task) -> Upstream:
        read = self._job.read_by(task.templates(), task.upstream)
        if not read:
            return Upstream()
        await self._recording.writer.sync()
        of = partial(
            results, self._reader, self._recording.id, partial=task.spec.partial, within=self._trial.positions
        )
        told = read if task.tells_results else {}
        return Upstream(of(read), of(told, sourced_only=True))

    def _count(self, task: Task, case: CaseRun) -> None:
        if case.state.ended:
            self._counts[task.id]["pending"] -= 1
            self._counts[task.id][case.state.ended.status] += 1
