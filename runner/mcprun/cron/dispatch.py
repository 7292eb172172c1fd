"""Carries out the actions that `cron.due` finds, one after another for each job."""

import shlex
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from itertools import takewhile
from pathlib import Path

from mcprun.cron import due
from mcprun.engine.identity import locate_job
from mcprun.engine.resume import Reopen
from mcprun.engine.runner import Runner
from mcprun.errors import Busy, JobError, NotScheduledError, StoreError
from mcprun.job.load import load_job
from mcprun.job.plan import Job, Overrides
from mcprun.job.schedule import JobFile, Schedule
from mcprun.store.decisions import decided_runs, drop_stale_decisions
from mcprun.store.deliveries import forget_future_cooldowns
from mcprun.store.lineage import replaced_by
from mcprun.store.locks import job_lock
from mcprun.store.reader import open_reader
from mcprun.store.ticks import OpenRun, TickStore

MAX_STALLED_RESUMES = 5


class DueDispatcher:
    """Works through what one job needs. `on_repeat` is given each problem that was reported before.

    Runs start and resume through `temporal`. With None, they start here, and resume where they were.
    """

    def __init__(
        self,
        file: JobFile,
        runner: Runner,
        ticks: TickStore,
        on_repeat: Callable[[due.Problem], None],
        temporal: str | None,
    ) -> None:
        self._file, self._runner, self._ticks, self._on_repeat = file, runner, ticks, on_repeat
        self._home, self._overrides = runner.options.home, Overrides(temporal=temporal)
        self._runs: list[str] = []
        self._may_resume = True

    async def run(self, first: due.DueAction, began: datetime) -> list[str]:
        """Carry out the job's actions until none is left. Returns the ids of the runs that it stored."""
        if isinstance(first, due.Problem) and first.exit_code == due.OVERRUN:  # that run's `due` has the lock
            await self._report(first)
            return self._runs
        # This is not the job's own lock. It only keeps two `due`s from taking the same action.
        with suppress(Busy, NotScheduledError), job_lock(self._home, f"due {self._file.job}"):
            while not self._runner.options.stop.requested.is_set():
                action = due.next_action(self._file, self._ticks, began, may_resume=self._may_resume)
                if action is None or not await self._perform(action):
                    break
        return self._runs

    async def _perform(self, action: due.DueAction) -> bool:
        """Carry out one action, and return whether to look for another."""
        if isinstance(action, due.StoppedRun):
            await locate_job(self._home, action.run.id, self._file.path)
        match action:
            case due.DueTicks(ticks, schedule, missed):
                return await (self._skip(list(ticks), schedule) if missed else self._start(ticks, schedule))
            case due.StoppedRun(run, resume=True):
                return await self._resume(run)
            case due.StoppedRun(run):
                return self._add_run(await self._runner.close_killed_run(run.id))
            case due.KeptDecisions():
                return await self._act_on_decisions()
            case due.ClockWentBack(reason):
                forget_future_cooldowns(self._home)
                await self._record(reason, 0)
                now = datetime.now(UTC)
                self._ticks.rewind(self._file.job, now, now - due.ON_TIME)
                return True
            case due.Problem():
                await self._report(action)
        return False

    async def _start(self, ticks: Iterator[datetime], schedule: Schedule) -> bool:
        tick = next(ticks)
        if self._ticks.free_tick(self._file.job, tick):
            return await self._skip([tick], schedule)
        try:
            job = self._load(tick)
        except JobError as error:
            # Those that fail alike share one notice. A later one may have its own file of rows, and load.
            failed = [tick, *takewhile(lambda later: not self._loads_for(later), ticks)]
            self._ticks.free_tick(self._file.job, failed[-1])
            return await self._record(f"{error} ({_not_run(failed, schedule)})", due.INVALID, failed)
        return self._may_continue(await self._runner.start(job))

    def _load(self, tick: datetime) -> Job:
        return load_job(self._file.path, replace(self._overrides, tick=tick))

    def _loads_for(self, tick: datetime) -> bool:
        try:
            self._load(tick)
        except JobError:
            return False
        return True

    async def _skip(self, ticks: Sequence[datetime], schedule: Schedule) -> bool:
        reason = (
            f"{_not_run(ticks, schedule)} within {due.ON_TIME.seconds // 60} minutes, and catch_up is "
            f"{schedule.catch_up}; `mcp-run due` was not running, or the job still was"
        )
        job, purpose = None, "make up"
        if early_run := self._ticks.free_tick(self._file.job, ticks[-1]):
            early = (
                f"run {early_run} has sent the writes of the tick of {schedule.show(ticks[-1])} already, "
                "before the clock went back"
            )
            reason = f"{reason}; {early}" if len(ticks) > 1 else f"{early}, so that tick is not run again"
            purpose = "repeat those writes for"
        with suppress(JobError):
            job = self._load(ticks[-1])
        if job and job.period:
            command = ["mcp-run", job.frozen.job, "--period", str(job.period)]
            command += ["--fresh"] if early_run else []
            command += ["--temporal", job.frozen.site] if job.frozen.site else []
            reason += f"; to {purpose} {job.period}: {shlex.join(command)}"
        return await self._record(reason, 0, ticks, job)

    async def _resume(self, run: OpenRun) -> bool:
        self._may_resume = False  # if it is still killed after this, the next action gives it up
        log = self._home / "locks" / f"resumes-{run.id}"
        try:
            if run.killed and self._stalled_resumes(run.id, log) >= MAX_STALLED_RESUMES:
                return True
            if run.outage_stop:
                return await self._resume_after_outage(run.id)
            return self._may_continue(await self._runner.resume(run.id, self._overrides))
        except JobError as error:
            await self._report_unresumable(run.id, error)
            return True
        finally:
            log.unlink(missing_ok=True)

    async def _act_on_decisions(self) -> bool:
        self._may_resume = False  # so that a run which cannot go on holds up no tick
        drop_stale_decisions(self._home, self._file.job)
        with open_reader(self._home) as reader:
            runs = list(decided_runs(reader, self._file.job))
        for run in runs:
            try:
                resumed = await self._runner.resume(run.id, self._overrides, Reopen(decided=True))
                if not self._may_continue(resumed):
                    return False
            except JobError as error:
                await self._report_unresumable(run.id, error)
        return True

    async def _report_unresumable(self, run: str, error: JobError) -> None:
        error = JobError(error.where, f"{error.problem} (run {run} cannot be resumed until then)")
        await self._report(due.invalid_job(self._file, self._ticks, error))

    async def _resume_after_outage(self, run: str) -> bool:
        """Resume the run. If the outage stops it again, that is a repeat and not news."""
        with open_reader(self._home) as reader:
            before = reader.run(run)
            if replaced_by(reader, before):
                return True
            after = reader.run(await self._runner.resume(run, self._overrides))
        if (after.stopped_by, after.status) != ("outage", before.status):
            return self._may_continue(run)
        reason = f"run {run} is stopped again: {after.reason}"
        self._on_repeat(due.Problem(reason, after.exit_code or 0, is_repeat=True))
        return False

    def _stalled_resumes(self, run: str, log: Path) -> int:
        """Note this try, and count the earlier ones that were killed without finishing a case.

        A run that always dies, as for want of memory, would else hold up its job for ever, and in silence.
        """
        with open_reader(self._home) as reader:
            pending = str(reader.run(run).counts.get("pending", 0))
            if any(batch.state == "open" for batch in reader.batches(run)):  # no case can finish meanwhile
                return 0
        try:
            with log.open("a+", encoding="ascii") as tries:
                tries.seek(0)
                earlier = tries.read().split()
                tries.write(f"{pending}\n")
        except OSError as error:
            raise StoreError(self._home, error) from None
        return earlier.count(pending)

    async def _report(self, problem: due.Problem) -> None:
        if problem.is_repeat:
            self._on_repeat(problem)
        else:
            await self._record(problem.reason, problem.exit_code)
        if problem.exit_code == due.UNSCHEDULED:
            self._ticks.forget(self._file.job)

    async def _record(
        self, reason: str, exit_code: int, ticks: Sequence[datetime] = (), job: Job | None = None
    ) -> bool:
        """Store a run with no cases, which stands for these ticks."""
        status, last = "failed" if exit_code == due.INVALID else "skipped", ticks[-1] if ticks else None
        run = await self._runner.record_skipped(job or self._file.path, status, reason, exit_code, tick=last)
        if run and len(ticks) > 1:
            self._ticks.set_first_tick(run, ticks[0])
        return self._add_run(run)

    def _add_run(self, run: str | None) -> bool:
        self._runs += [run] if run else []
        return run is not None

    def _may_continue(self, run: str | None) -> bool:
        """Note the run. Whatever has stopped it would stop the next, which is left for a later `due`."""
        self._add_run(run)
        with open_reader(self._home) as reader:
            return run is not None and reader.run(run).stopped_by is None


def _not_run(ticks: Sequence[datetime], schedule: Schedule) -> str:
    first, last = schedule.show(ticks[0]), schedule.show(ticks[-1])
    if len(ticks) == 1:
        return f"the tick of {first} was not run"
    return f"{len(ticks):,} ticks from {first} to {last} were not run"
