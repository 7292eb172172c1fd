"""Whether a run begins, goes on or is passed over. A job has one run under way at a time."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TypeVar

import mcp  # noqa: F401 (at the end of a long chain of imports, it takes a quarter longer)

from mcprun.batch.budget import Budget
from mcprun.batch.closing import Audience, close
from mcprun.batch.context import Context, Trial
from mcprun.batch.decisions import Decision
from mcprun.batch.equipment import Equipment
from mcprun.batch.host import Host
from mcprun.batch.moves import mind_moves
from mcprun.batch.reopening import redo_partial, refuse_if_redone, reopen
from mcprun.batch.run import Run
from mcprun.batch.site import Here, Site
from mcprun.job.errors import JobError
from mcprun.job.frozen import refuse_new_vars
from mcprun.job.load import load_frozen
from mcprun.job.paths import job_id
from mcprun.job.plan import Job
from mcprun.job.source import Overrides, whom_to_tell
from mcprun.models.prices import check_prices
from mcprun.models.sources import ModelSources
from mcprun.store.database import StoreError
from mcprun.store.locks import Busy, job_lock, run_lock, tick_lock
from mcprun.store.reader import open_reader
from mcprun.store.recording import Recording, new_run
from mcprun.store.rows import StoredRun
from mcprun.store.writer import Writer, open_writer

T = TypeVar("T")
Conduct = Callable[[Context], Awaitable[StoredRun]]


@asynccontextmanager
async def open_runner(host: Host) -> AsyncIterator["Runner"]:
    async with AsyncExitStack() as stack, ModelSources(show_progress=host.show_downloads) as models:
        yield Runner(host, models, stack)


async def side_by_side(works: Iterable[Awaitable[T]]) -> list[T]:
    """Each gets to stop its servers, whatever happens to the others."""
    results = []
    for outcome in await asyncio.gather(*works, return_exceptions=True):
        if isinstance(outcome, BaseException):
            raise outcome
        results.append(outcome)
    return results


class Runner:
    """Each method returns the id of the run that it has stored, and raises `StoreError` if it cannot."""

    def __init__(self, host: Host, models: ModelSources, stack: AsyncExitStack) -> None:
        self.host, self._models, self._stack = host, models, stack
        self._writer: asyncio.Future[Writer] | None = None

    async def start(self, job: Job, *, fresh: bool = False, moved_from: Path | None = None) -> str | None:
        """None where the job has a tick, and either that is taken or the job is busy."""
        run = _new_run(job)
        async with self._recording(run, audience := Audience.of(job)) as recording:
            try:
                with job_lock(self.host.home, run.job):
                    with open_reader(self.host.home) as reader:
                        mind_moves(job, recording, reader, moved_from, fresh=fresh)
                    return await self._begin_or_go_on(job, recording, fresh=fresh)
            except Busy as busy:
                if job.tick:
                    return None
                run = replace(run, status="skipped", reason=str(busy), exit_code=3)
            except JobError as error:
                run = replace(run, status="skipped", reason=str(error), exit_code=2)
            await close(run, recording, audience, self.host)
            return run.id

    async def resume(
        self,
        run: str,
        given: Overrides | None = None,
        *,
        errors: bool = False,
        decision: Decision | None = None,
    ) -> str:
        """Raises `Busy`, or `JobError` where the job or the decision is wrong."""
        home = self.host.home
        with open_reader(home) as reader:
            plan, stored = reader.plan(run), reader.run(run)
        if plan is None:
            raise JobError(
                f"run {run}", "it is a chat or a test, or it never began, so there is nothing to go on with"
            )
        if stored.status == "ok" and not decision:
            return run
        refuse_new_vars(plan, given.vars if given else ())
        check_prices(job := load_frozen(plan, given or Overrides()))
        with job_lock(home, plan.job):
            with open_reader(home) as reader:
                stored = reader.run(run)  # only now can it not change
                refuse_if_redone(job, stored, reader, decided=bool(decision))
            async with self._recording(stored, Audience.of(job)) as recording:
                return await self._go_on(job, recording, errors=errors, decision=decision)

    async def aside(self, job: Job, kind: str, conduct: Conduct) -> str:
        """A chat, a test or a tuning. It takes no lock on the job, sends no notice and cannot be resumed."""
        job, run = replace(job, notify=()), replace(_new_run(job), kind=kind)
        async with self._recording(run, Audience.of(job)) as recording:
            with run_lock(self.host.home, run.id):
                await recording.store(run)
                return await self._run(job, recording, conduct, resumed=False)

    async def pass_over(
        self, job: Job | Path, status: str, reason: str, exit_code: int, *, tick: datetime | None = None
    ) -> str | None:
        """Store a run with no cases, for a job that need not load. None where the tick is taken."""
        if isinstance(job, Job):
            run, audience = _new_run(job), Audience.of(job)
        else:
            name, notices, redactor = whom_to_tell(job)
            run, audience = new_run(job_id(job), name, tick=tick), Audience(notices, redactor)
        run = replace(run, status=status, reason=audience.redactor.text(reason), exit_code=exit_code)
        async with self._recording(run, audience) as recording:
            if not await self._store_first(recording):
                return None
            await close(run, recording, audience, self.host)
            return run.id

    async def give_up(self, run: str) -> str:
        """Close a run that was killed, so that somebody hears of it. Raises `Busy`."""
        with open_reader(self.host.home) as reader, job_lock(self.host.home, reader.run(run).job):
            if (stored := reader.run(run)).ended_at is None:
                audience = Audience(*whom_to_tell(Path(stored.job))[1:])
                async with self._recording(stored, audience) as recording:
                    await close(stored, recording, audience, self.host)
        return run

    @asynccontextmanager
    async def _recording(self, run: StoredRun, audience: Audience) -> AsyncIterator[Recording]:
        """A store that fails, even to open, is news for the job's audience."""
        host = self.host
        try:
            self._writer = self._writer or asyncio.ensure_future(
                self._stack.enter_async_context(open_writer(host.home, host.stop.forced))
            )
            yield Recording(await self._writer, run)
        except StoreError as error:
            await audience.tell(
                replace(run, status="failed", reason=str(error), exit_code=1, report=None), host
            )
            raise

    async def _begin_or_go_on(self, job: Job, recording: Recording, *, fresh: bool) -> str | None:
        """Where the same command has left a run half done, to begin again would repeat its writes."""
        with open_reader(self.host.home) as reader:
            unfinished = [] if job.tick else reader.unfinished(job.frozen.job, job.frozen.command)
            half_done = [
                run for run in unfinished if reader.has_written(run.id) and not reader.replaced_by(run)
            ]
            plan = reader.plan(half_done[0].id) if half_done and not fresh else None
        if plan is None:
            for run in half_done:
                recording.abandon(run.id)
            return await self._begin(job, recording)
        run = half_done[0]
        if plan.fingerprint != job.frozen.fingerprint:
            raise JobError(f"run {run.id}", _CHANGED.format(run=run.id))
        again = load_frozen(
            plan, Overrides(vars=job.given_vars, concurrency=job.concurrency, site=job.given_site)
        )
        self.host.watcher.note(job, f"resuming run {run.id}, which has sent writes; --fresh would start anew")
        return await self._go_on(again, Recording(recording.writer, run))

    async def _store_first(self, recording: Recording) -> bool:
        """Store a new run's row, unless another process has its tick."""
        run = recording.run
        if run.tick is None:
            await recording.store(run)
            return True
        try:
            with tick_lock(self.host.home, run.job), open_reader(self.host.home) as reader:
                if free := reader.seen_through(run.job) < run.tick:
                    await recording.store(run)
                return free
        except Busy:
            return False

    async def _begin(self, job: Job, recording: Recording) -> str | None:
        with run_lock(self.host.home, recording.id):
            if not await self._store_first(recording):
                return None
            await recording.begin(Trial().placed(job, job.cases), job.frozen)
            return await self._run(job, recording, _run_cases, resumed=False)

    async def _go_on(
        self,
        job: Job,
        recording: Recording,
        *,
        errors: bool = False,
        decision: Decision | None = None,
    ) -> str:
        with open_reader(self.host.home) as reader:
            reopened = reopen(job, recording, reader, errors=errors, decision=decision)
            if not (reopened or recording.run.unfinished or recording.run.reason):
                return recording.id
            for note in redo_partial(job, reopened, recording, reader, decided=bool(decision)):
                self.host.watcher.note(job, note)
            with run_lock(self.host.home, recording.id):
                reader.run(recording.id)  # raises if it has been pruned just now
                await recording.go_on(job.frozen.site)
                return await self._run(job, recording, _run_cases, resumed=True)

    async def _run(self, job: Job, recording: Recording, conduct: Conduct, *, resumed: bool) -> str:
        host = self.host
        with open_reader(host.home) as reader:
            budget, slots = Budget(job, recording, reader), asyncio.Semaphore(job.concurrency)
            context = Context(
                job, host, self._site(job), self._models, recording, reader, budget, slots, resumed
            )
            for note in job.notes:
                context.note(note)
            ended = await conduct(context)
        ended = replace(ended, notes=list(dict.fromkeys([*ended.notes, *context.notes])))
        await close(ended, recording, Audience.of(job), host)
        return recording.id

    def _site(self, job: Job) -> Site:
        if not job.frozen.site:
            return Here(Equipment(job, self._models, self.host.home))
        assert self.host.elsewhere
        return self.host.elsewhere(job.frozen.site)


async def _run_cases(context: Context) -> StoredRun:
    return await Run(context).run()


def _new_run(job: Job) -> StoredRun:
    run = new_run(job.frozen.job, job.name, job.period and str(job.period), job.tick)
    return replace(run, narrowed=job.narrowed)


_CHANGED = (
    "it has sent writes and is unfinished, and the job, its rows, --limit or --model have changed since; "
    "finish it as it was with `mcp-run resume {run}`, or give --fresh to start anew and risk repeats"
)
