"""Doing what `cron.due` finds, one step after another for each job."""

import shlex
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from mcprun.cron.due import (
    ON_TIME,
    CloseKilledRun,
    DueAction,
    ForgetJob,
    ReportError,
    ReportOverrun,
    ResumeRun,
    SkipTicks,
    StartTick,
    error_action,
    next_action,
)
from mcprun.engine.runner import Runner
from mcprun.errors import Busy, JobError, NotScheduledError, StoreError
from mcprun.job.load import load_job
from mcprun.job.plan import Overrides
from mcprun.job.schedule import JobFile, Schedule
from mcprun.store.locks import job_lock
from mcprun.store.reader import open_reader
from mcprun.store.ticks import OpenRun, TickStore

MAX_VAIN_RESUMES = 5


class DueDispatcher:
    def __init__(
        self, file: JobFile, runner: Runner, ticks: TickStore, say: Callable[[JobError], None]
    ) -> None:
        """`say` is given each mistake that has been stored already."""
        self._file, self._runner, self._ticks, self._say = file, runner, ticks, say
        self._home = runner.options.home
        self._runs: list[str] = []
        self._may_resume = True

    async def run(self, found: DueAction, began: datetime) -> list[str]:
        """Returns the ids of the runs that it has stored."""
        if isinstance(found, ReportOverrun):  # by the `due` that has the lock below
            await self._take(found)
            return self._runs
        # This is not the job's own lock. It only keeps two `due`s from acting on the same finding.
        with suppress(Busy, NotScheduledError), job_lock(self._home, f"due {self._file.job}"):
            while not self._runner.options.stop.requested.is_set():
                step = next_action(self._file, self._ticks, began, may_resume=self._may_resume)
                if step is None or not await self._take(step):
                    break
        return self._runs

    async def _take(self, step: DueAction) -> bool:
        """Returns whether to look for another step."""
        match step:
            case StartTick():
                return await self._start(step)
            case SkipTicks(ticks, schedule):
                return await self._skip(ticks, schedule)
            case ResumeRun(run):
                return await self._resume(run)
            case CloseKilledRun(run):
                return self._stored(await self._runner.close_killed_run(run.id))
            case ReportOverrun(reason):
                await self._pass_over("skipped", reason, 3)
            case ForgetJob(reason):
                await self._pass_over("skipped", reason, 0)
                self._ticks.forget(self._file.job)
            case ReportError():
                await self._complain(step)
        return False

    async def _start(self, step: StartTick) -> bool:
        try:
            job = load_job(self._file.path, Overrides(tick=step.tick))
        except JobError as error:
            ticks = [step.tick, *step.later]  # each would fail alike, and send its own notice
            reason = f"{error} ({_not_run(ticks, step.schedule)})"
            return await self._pass_over("failed", reason, 2, ticks[-1])
        return self._ran(await self._runner.start(job))

    async def _skip(self, ticks: Sequence[datetime], schedule: Schedule) -> bool:
        reason = (
            f"{_not_run(ticks, schedule)} within {ON_TIME.seconds // 60} minutes, and catch_up is "
            f"{schedule.catch_up}; `mcp-run due` was not running, or the job still was"
        )
        with suppress(JobError):
            job = load_job(self._file.path, Overrides(tick=ticks[-1]))
            if job.period:
                command = shlex.join(["mcp-run", self._file.job, "--period", str(job.period)])
                reason += f"; to make up {job.period}: {command}"
            return self._stored(await self._runner.record_skipped(job, "skipped", reason, 0))
        return await self._pass_over("skipped", reason, 0, ticks[-1])

    async def _resume(self, run: OpenRun) -> bool:
        self._may_resume = False  # if it is still killed after this, the next step gives it up
        tally = self._home / "locks" / f"resumes-{run.id}"
        try:
            if run.killed and self._vain_resumes(run.id, tally) >= MAX_VAIN_RESUMES:
                return True
            return self._ran(await self._runner.resume(run.id))
        except JobError as error:
            error = JobError(error.where, f"{error.problem} (run {run.id} cannot be resumed until then)")
            await self._complain(error_action(self._file, self._ticks, error))
            return True
        finally:
            tally.unlink(missing_ok=True)

    def _vain_resumes(self, run: str, tally: Path) -> int:
        """Note this try, and count the earlier ones that were killed without finishing a case.

        A run that always dies, as for want of memory, would else hold up its job for ever, and in silence.
        """
        with open_reader(self._home) as reader:
            pending = str(reader.run(run).counts.get("pending", 0))
        try:
            with tally.open("a+", encoding="ascii") as tries:
                tries.seek(0)
                earlier = tries.read().split()
                tries.write(f"{pending}\n")
        except OSError as error:
            raise StoreError(self._home, error) from None
        return earlier.count(pending)

    async def _complain(self, step: ReportError) -> None:
        if step.is_repeat:
            self._say(step.error)
        else:
            await self._pass_over("failed", str(step.error), 2)

    async def _pass_over(self, status: str, reason: str, code: int, tick: datetime | None = None) -> bool:
        return self._stored(
            await self._runner.record_skipped(self._file.path, status, reason, code, tick=tick)
        )

    def _stored(self, run: str | None) -> bool:
        self._runs += [run] if run else []
        return run is not None

    def _ran(self, run: str | None) -> bool:
        """Whatever has stopped this run would stop the next, so that is left for the next `due`."""
        self._stored(run)
        with open_reader(self._home) as reader:
            return run is not None and reader.run(run).stopped_by is None


def _not_run(ticks: Sequence[datetime], schedule: Schedule) -> str:
    first, last = schedule.show(ticks[0]), schedule.show(ticks[-1])
    if len(ticks) == 1:
        return f"the tick of {first} was not run"
    return f"{len(ticks):,} ticks from {first} to {last} were not run"
