"""Starts, resumes or skips a run, under the job's lock. A job has one run under way at a time."""

import asyncio
import os
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from mcprun.engine.adoption import EarlierRuns
from mcprun.engine.budget import Budget
from mcprun.engine.context import RunContext, RunOptions
from mcprun.engine.ending import finish_run, ping_ending, send_notices
from mcprun.engine.executor import Executor, LocalExecutor
from mcprun.engine.identity import claim_history, in_job_history, locate_job
from mcprun.engine.logs import check_tables
from mcprun.engine.outputs import restore_outputs
from mcprun.engine.redacted_rows import restore_rows
from mcprun.engine.reruns import Rerun, Start, plan_start
from mcprun.engine.resources import JobResources
from mcprun.engine.resume import Reopen, refuse_if_redone, reopen_cases, runs_that_waited
from mcprun.engine.run import run_job
from mcprun.errors import Busy, JobError, StoreError
from mcprun.job.frozen import refuse_new_vars
from mcprun.job.load import load_frozen
from mcprun.job.plan import Job, Overrides
from mcprun.job.source import read_notify_settings
from mcprun.models.client import ModelRegistry
from mcprun.notices.send import Notifier
from mcprun.parsing.files import job_id
from mcprun.store.database import timestamp
from mcprun.store.decisions import decided_runs, decided_writes
from mcprun.store.lineage import Work, unguarded_tasks
from mcprun.store.locks import job_lock, run_lock, tick_lock
from mcprun.store.pending_writes import pending_writes
from mcprun.store.reader import Reader, open_reader
from mcprun.store.recorder import RunRecorder
from mcprun.store.records import StoredRun
from mcprun.store.writer import Writer, open_writer

T = TypeVar("T")
PLAIN_RUN, PLAIN_RESUME = Rerun(), Reopen()


async def run_all(options: RunOptions, work: Callable[["Runner"], Iterable[Awaitable[T]]]) -> list[T]:
    """Run all that `work` asks of a runner side by side. Each stops its servers, whatever the others do."""
    results = []
    async with (
        AsyncExitStack() as stack,
        aclosing(ModelRegistry(show_progress=options.show_downloads)) as models,
    ):
        for outcome in await asyncio.gather(*work(Runner(options, models, stack)), return_exceptions=True):
            if isinstance(outcome, BaseException):
                raise outcome
            results.append(outcome)
    return results


class Runner:
    """Starts and resumes runs. Each method returns the id of the run, or raises `StoreError`."""

    def __init__(self, options: RunOptions, models: ModelRegistry, stack: AsyncExitStack) -> None:
        self.options, self._home, self._models, self._stack = options, options.home, models, stack
        self._writer: asyncio.Future[Writer] | None = None

    async def start(self, job: Job, rerun: Rerun = PLAIN_RUN, moved_from: Path | None = None) -> str | None:
        """Run a job. Returns None where it has a tick, and either that is taken or the job is busy."""
        run, notifier = _new_run(job), Notifier.of(job)
        async with self._recorder(run, notifier) as recorder:
            try:
                with job_lock(self._home, run.job):
                    await claim_history(job, recorder, moved_from, fresh=rerun.fresh)
                    with open_reader(self._home) as reader:
                        start = plan_start(job, rerun, reader)
                    if start.resume is None:
                        check_tables(start.job, start.job.cases)
                        id = await self._begin(start, recorder, rerun)
                    else:
                        resumed = RunRecorder(recorder.writer, start.resume)
                        id = await self._resume(start.job, resumed, Reopen(errors=True), start)
                if not (job.overrides.tick or self.options.report):  # which is for this run's report alone
                    await self._catch_up_on_decisions(run.job)
                return id
            except Busy as busy:
                if job.overrides.tick:
                    return None
                run = replace(run, status="skipped", reason=str(busy), exit_code=3)
            except JobError as error:
                run = replace(run, status="skipped", reason=str(error), exit_code=2)
                notifier = Notifier.of(job.silenced()) if error.is_in_option else notifier
            await finish_run(in_job_history(self._home, run), recorder, notifier, self.options)
            return run.id

    async def resume(self, run: str, given: Overrides | None = None, which: Reopen = PLAIN_RESUME) -> str:
        """Go on with a run. Raises `Busy`, or `JobError` where the job or the approval is wrong."""
        await locate_job(self._home, run)
        with open_reader(self._home) as reader:
            frozen, stored = reader.frozen_job(run), reader.run(run)
        if frozen is None:
            raise JobError(f"run {run}", "it is a chat or a test, or it never began, so it cannot be resumed")
        if stored.status == "ok" and not which.approval and all(map(os.path.exists, stored.outputs)):
            self.options.observer.say(f"run {run} has ended ok, so there is nothing to do")
            return run
        refuse_new_vars(frozen, given.vars if given else ())
        job = load_frozen(frozen, given or Overrides())
        with job_lock(self._home, frozen.job):
            with open_reader(self._home) as reader:
                stored = reader.run(run)  # only now can it not change
                if stored.job != frozen.job:
                    raise Busy("this job has just started in another checkout")
                is_decided = bool(decided_writes(reader, run))
                if which.decided and not is_decided:
                    self.options.observer.say(f"no decision is kept for run {run}, so there is nothing to do")
                    return run
                if stored.status != "ok":
                    refuse_if_redone(stored, reader, decided=bool(which.approval) or is_decided)
            async with self._recorder(stored, Notifier.of(job)) as recorder:
                if stored.status == "ok" and not which.approval:
                    with self._context(job, recorder, resumed=True) as context:
                        await restore_outputs(context)
                else:
                    await self._resume(job, recorder, which)
        if not which.settled:
            await self._clear_runs_that_waited(job, stored, given)
        return run

    async def cancel(self, run: str, given: Overrides) -> str | None:
        """Cancel a run's batches, and collect what they had finished. Raises `JobError` or `RunError`.

        Returns None where the run is under way, since its own process then does the collecting.
        """
        from mcprun.engine.batches import cancel_batches, collect_cancelled  # it imports `openai`

        await locate_job(self._home, run)
        with open_reader(self._home) as reader:
            frozen, stored = reader.frozen_job(run), reader.run(run)
            if frozen is None or not reader.unclosed_batches(run):
                raise JobError(f"run {run}", "it has no batch to cancel; Ctrl-C or SIGTERM stops a run")
        job = load_frozen(frozen, given).silenced()
        async with self._recorder(stored, Notifier.of(job)) as recorder:
            with self._context(job, recorder, resumed=True) as context:
                await cancel_batches(context)
            with suppress(Busy), job_lock(self._home, frozen.job), run_lock(self._home, run):
                with open_reader(self._home) as reader:
                    recorder.run = reader.run(run)  # only now can it not change
                with self._context(job, recorder, resumed=True) as context:
                    await collect_cancelled(replace(context, cancelling=True))
                return run
        return None

    async def run_adhoc(self, job: Job, kind: str, work: Callable[[RunContext], Awaitable[None]]) -> str:
        """Run a chat, a test or a tuning. It takes no lock on the job, sends no notice and is not resumed."""
        job, run = job.silenced(), in_job_history(self._home, replace(_new_run(job), kind=kind))
        async with self._recorder(run, Notifier.of(job)) as recorder:
            with run_lock(self._home, run.id):
                await recorder.store_run(run)
                with self._context(job, recorder) as context:
                    await work(context)
        return run.id

    async def record_skipped(
        self, job: Job | Path, status: str, reason: str, exit_code: int, *, tick: datetime | None = None
    ) -> str | None:
        """Store a run with no cases, for a job that need not load. Returns None where the tick is taken."""
        if isinstance(job, Job):
            run, notifier = _new_run(job), Notifier.of(job)
        else:
            name, notices, redactor, ping = read_notify_settings(job)
            run, notifier = (
                StoredRun(job_id(job), name, tick=timestamp(tick) if tick else None),
                Notifier(notices, redactor, ping),
            )
        run = in_job_history(self._home, run)
        run = replace(run, status=status, reason=notifier.redactor.text(reason), exit_code=exit_code)
        async with self._recorder(run, notifier) as recorder:
            if not await self._store_new(recorder):
                return None
            await finish_run(run, recorder, notifier, self.options)
            return run.id

    async def close_killed_run(self, run: str) -> str:
        """Finish a run that was killed, so that somebody hears of it. Raises `Busy`."""
        with open_reader(self._home) as reader, job_lock(self._home, reader.run(run).job):
            if (stored := reader.run(run)).ended_at is None:
                notifier = Notifier(*read_notify_settings(Path(stored.job))[1:])
                async with self._recorder(stored, notifier) as recorder:
                    await finish_run(stored, recorder, notifier, self.options)
        return run

    async def _begin(self, start: Start, recorder: RunRecorder, rerun: Rerun) -> str | None:
        with run_lock(self._home, recorder.id):
            if not await self._store_new(recorder):
                return None
            await recorder.store_job(start.job, start.sources, rerun.redo, start.abandoned)
            with self._context(start.job, recorder, start) as context:
                await run_job(context, executor_for(context))
        return recorder.id

    async def _resume(
        self, job: Job, recorder: RunRecorder, which: Reopen, start: Start | None = None
    ) -> str:
        with open_reader(self._home) as reader:
            check_tables(job, (stored.case for stored in reader.cases(recorder.id)))
            if which.settled and not all(write.is_done for write in pending_writes(reader, recorder.id)):
                job = job.silenced()  # it has said already that it waits
            if job.ping and not _is_latest(recorder.run, reader):
                job = replace(job, ping=None)  # the monitor shows how the latest run went
            reopened, notes = reopen_cases(job, which, recorder, reader)
            if not (reopened or recorder.run.unfinished or recorder.run.reason):
                self.options.observer.say(f"run {recorder.id} has no case to go on with")
                return recorder.id
            for note in notes:
                self.options.observer.note(job, note)
            with run_lock(self._home, recorder.id):
                reader.run(recorder.id)  # raises if it has been pruned just now
                restore_rows(job, recorder, reader)
                after_outage = recorder.run.stopped_by == "outage"
                await recorder.mark_resumed(job.frozen.site)
                with self._context(job, recorder, start, resumed=True) as context:
                    context = replace(context, after_outage=after_outage)
                    await run_job(context, executor_for(context))
        return recorder.id

    async def _clear_runs_that_waited(self, job: Job, run: StoredRun, given: Overrides | None) -> None:
        """Go on with the runs that waited for keys which this one has finished, unless they may write."""
        with open_reader(self._home) as reader:
            waiting = list(runs_that_waited(run, reader))
            writes = waiting and unguarded_tasks(reader, Work.of_job(job), [run])
        for other in waiting:
            needs_a_person = other.stopped_by or (other.unfinished and writes)
            with suppress(Busy, JobError):
                if not (needs_a_person or self.options.stop.requested.is_set()):
                    await self.resume(other.id, given, Reopen(settled=True))
                    continue
            self.options.observer.say(f"run {other.id} waited for this too; go on: mcp-run resume {other.id}")

    async def _catch_up_on_decisions(self, job: str) -> None:
        """Go on with the job's runs that were decided in a browser, which may lack the job's secrets."""
        with open_reader(self._home) as reader:
            runs = list(decided_runs(reader, job))
        for run in runs:
            try:
                if not self.options.stop.requested.is_set():
                    await self.resume(run.id, which=Reopen(decided=True))
                    self.options.observer.say(f"run {run.id} has gone on, as was decided in a browser")
            except (Busy, JobError) as error:
                self.options.observer.say(f"run {run.id} has been decided, and cannot go on yet: {error}")

    async def _store_new(self, recorder: RunRecorder) -> bool:
        """Store a new run's row, unless another process has its tick."""
        run = recorder.run
        if run.tick is None:
            await recorder.store_run(run)
            return True
        try:
            with tick_lock(self._home, run.job), open_reader(self._home) as reader:
                if free := reader.seen_through(run.job) < run.tick:
                    await recorder.store_run(run)
                return free
        except Busy:
            return False

    @asynccontextmanager
    async def _recorder(self, run: StoredRun, notifier: Notifier) -> AsyncIterator[RunRecorder]:
        """Open the one writer for this run. If the store fails, even to open, the notices say so."""
        try:
            self._writer = self._writer or asyncio.ensure_future(
                self._stack.enter_async_context(open_writer(self._home, self.options.stop.forced))
            )
            yield RunRecorder(await self._writer, run)
        except StoreError as error:
            failed = replace(run, status="failed", reason=str(error), exit_code=1, report=None)
            await send_notices(notifier, failed, self.options)
            await ping_ending(notifier, failed, self.options)
            raise

    @contextmanager
    def _context(
        self, job: Job, recorder: RunRecorder, start: Start | None = None, *, resumed: bool = False
    ) -> Iterator[RunContext]:
        with open_reader(self._home) as reader:
            context = RunContext(
                **vars(self.options),
                job=job,
                models=self._models,
                recorder=recorder,
                reader=reader,
                budget=Budget(job, recorder, reader),
                slots=asyncio.Semaphore(job.concurrency),
                resumed=resumed,
                earlier=EarlierRuns(job, reader, recorder.id) if reader.sources(recorder.id) else None,
                warning=start.note if start and start.is_stale and not self.options.attended else None,
            )
            if start and start.note:
                context.note(start.note)
            for note in job.notes:
                context.note(note)
            yield context


def executor_for(context: RunContext) -> Executor:
    if context.job.frozen.site:
        assert context.temporal_executor
        return context.temporal_executor(context)
    resources = JobResources(context.job, context.models, context.home, after_outage=context.after_outage)
    return LocalExecutor(resources)


def _is_latest(run: StoredRun, reader: Reader) -> bool:
    return next((each.id for each, _ in reader.began_runs(run.job) if not each.narrowed), None) == run.id


def _new_run(job: Job) -> StoredRun:
    period = job.period and str(job.period)
    tick = timestamp(job.overrides.tick) if job.overrides.tick else None
    return StoredRun(job.frozen.job, job.name, narrowed=job.narrowed, period=period, tick=tick)
