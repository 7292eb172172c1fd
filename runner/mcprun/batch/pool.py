"""The worker pool. A task starts as soon as what it needs has ended, and its cases stream from the store."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import groupby

from mcprun.agent.state import State
from mcprun.batch.case import CaseRun, Upstream
from mcprun.batch.equipment import Equipment
from mcprun.batch.host import Host
from mcprun.events import Ended, RunError
from mcprun.job.cases import row_cases, rows_from
from mcprun.job.errors import JobError
from mcprun.job.plan import Case, Job, Task
from mcprun.store.reader import Reader, StoredCase
from mcprun.store.recording import Recording
from mcprun.views.results import results

BAD = ("failed", "capped", "error")
TASK_STRIDE = 10**9  # each task has its own range of positions, since its rows may come only later


def positioned(job: Job) -> Iterator[tuple[int, Case]]:
    for task, cases in groupby(job.cases, lambda case: case.task):
        yield from enumerate(cases, _positions(job, task).start)


def _positions(job: Job, task: str) -> range:
    start = list(job.tasks).index(task) * TASK_STRIDE
    return range(start, start + TASK_STRIDE)


class Pool:
    def __init__(
        self, job: Job, equipment: Equipment, recording: Recording, reader: Reader, host: Host
    ) -> None:
        self._job, self._equipment, self._host = job, equipment, host
        self._recording, self._reader = recording, reader
        stored = reader.tasks(recording.id)
        self._slots = asyncio.Semaphore(job.concurrency)
        self._over = {task: asyncio.Event() for task in job.tasks}
        self._counts = {task: Counter(pending=len(stored.get(task, ()))) for task in job.tasks}
        self._cut_off: dict[str, Ended] = {}  # the tasks that could not start for lack of what they need
        self.fault: RunError | None = None

    @property
    def counts(self) -> Counter[str]:
        return sum(self._counts.values(), Counter())

    @property
    def stopping(self) -> bool:
        return self.fault is not None or self._host.stop.asked.is_set()

    def complete(self, task: str) -> bool:
        """Whether all its cases are `ok`, or skipped by their `when`."""
        return task not in self._cut_off and set(+self._counts[task]) <= {"ok", "skipped"}

    async def run(self) -> None:
        """Where the servers or the model did not come up, the first cases to start meet that fault."""
        async with asyncio.TaskGroup() as group:
            for task in self._job.tasks.values():
                group.create_task(self._run_task(task))
        self.fault = self.fault or self._equipment.fault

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
            case = CaseRun(self._job, stored, self._recording, self._host)
            case.end(ending)
            self._count(task, case)

    async def _feed(self, task: Task) -> None:
        upstream = await self._upstream(task)
        sourced_rows = await self._take_rows(task, upstream) if task.rows_from else []
        if sourced_rows is None:
            return
        async with asyncio.TaskGroup() as group:
            for stored in self._stored(task):
                await self._slots.acquire()
                if self.stopping:
                    self._slots.release()
                    break
                case = CaseRun(self._job, stored, self._recording, self._host)
                row = sourced_rows[stored.position % TASK_STRIDE] if sourced_rows else None
                group.create_task(self._run_case(task, case, replace(upstream, sourced_row=row)))

    async def _take_rows(self, task: Task, upstream: Upstream) -> list[object] | None:
        """Store a task's cases in place of the one that stood for them. With none, that one is ended."""
        job, start = self._job, _positions(self._job, task.id).start
        assert task.rows_from
        for source in job.read_by([task.rows_from], task.upstream):
            if not job.tasks[source].spec.each and self._counts[source]["skipped"]:
                await self._pass_over(
                    task, Ended("skipped", f'its rows come from "{source}", which was skipped')
                )
                return None
        try:
            rows = rows_from(task, {**job.scope, "tasks": upstream.results})
            cases = list(
                row_cases(task, ((task.place, row) for row in rows), job.scope, job.redactor, job.row_limit)
            )
        except JobError as error:
            await self._pass_over(task, Ended("error", str(error)))
            return None
        if not cases:
            await self._pass_over(task, Ended("skipped", 'the list that it takes its rows "from" is empty'))
            return None
        await self._recording.drop_case(start)
        await self._recording.add_cases(enumerate(cases, start))
        self._counts[task.id]["pending"] = len(cases)
        self._host.watcher.counted(job, self.counts.total())
        with suppress(JobError):
            if len(sourced := rows_from(task, {**job.scope, "tasks": upstream.sourced})) == len(rows):
                return sourced
        return []  # an unsourced figure chose the rows, so none of theirs is vouched for

    async def run_one(self, case: Case, before: Upstream) -> State:
        """Add a case to its task, and run it after what has been said."""
        task, counts = self._job.tasks[case.task], self._counts[case.task]
        await self._recording.add_cases([(_positions(self._job, task.id).start + counts.total(), case)])
        counts["pending"] += 1
        running = CaseRun(
            self._job, self._reader.case(self._recording.id, case.id), self._recording, self._host
        )
        await self._slots.acquire()
        await self._run_case(task, running, before)
        return running.state

    def _stored(self, task: Task) -> Iterator[StoredCase]:
        return self._reader.cases(self._recording.id, _positions(self._job, task.id))

    async def _run_case(self, task: Task, case: CaseRun, upstream: Upstream) -> None:
        try:
            await case.run(self._equipment, upstream)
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
        reader, run, partial = self._reader, self._recording.id, task.spec.partial
        told = read if task.tells_results else {}
        return Upstream(
            results(reader, run, read, partial=partial),
            results(reader, run, told, partial=partial, sourced_only=True),
        )

    def _count(self, task: Task, case: CaseRun) -> None:
        if case.state.ended:
            self._counts[task.id]["pending"] -= 1
            self._counts[task.id][case.state.ended.status] += 1
