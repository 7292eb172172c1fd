"""A back-fill, which is `--period A..B`: one run of a job for each period, in order."""

import asyncio
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from mcprun.engine.reruns import Rerun
from mcprun.engine.runner import Runner
from mcprun.errors import JobError
from mcprun.job.load import load_job
from mcprun.job.outputs import is_log
from mcprun.job.periods import RANGE, Period, periods_between
from mcprun.job.plan import Job, Overrides
from mcprun.parsing.files import path_text
from mcprun.store.job_history import history_name
from mcprun.store.lineage import Work
from mcprun.store.periods import PeriodRun, period_runs
from mcprun.store.reader import open_reader
from mcprun.store.records import StoredRun
from mcprun.wording import plural


class Backfill:
    """One job over a range of periods. Making it checks the job and the range, and raises `JobError`."""

    def __init__(self, path: Path, overrides: Overrides) -> None:
        self._path, self._overrides = path, overrides
        first, _, last = (label.strip() for label in str(overrides.period).partition(RANGE))
        if not (first and last):
            raise JobError("--period", "a range needs both its ends, as in 2026-01..2026-06")
        self.job = self._without_rows(first)
        assert self.job.period
        try:
            end = Period.parse(self.job.period.unit, last, self.job.scope["now"].tzinfo)
            self.periods = periods_between(self.job.period, end)
        except ValueError as error:
            raise JobError("--period", str(error)) from None
        self.is_cut_short = False

    def _without_rows(self, period: str) -> Job:
        """The job for a period whose file of rows may not exist."""
        return load_job(self._path, replace(self._overrides, period=str(period), began=datetime.now(UTC)))

    async def run(self, runner: Runner, rerun: Rerun) -> list[str]:
        """Run the periods, and return their runs. One that fails does not keep the others from running."""
        options, runs, done = runner.options, list[str](), 0
        is_blocked = False
        for period in self.periods:
            await asyncio.sleep(0)  # which lets a signal be seen
            if is_blocked or options.stop.requested.is_set():
                self.is_cut_short = True
                left = f"{period}{RANGE}{self.periods[-1]}"
                options.observer.say(f"{self.job.name}: {left} has not been run; give the same command again")
                break
            if not rerun.fresh and self._is_done(options.home, period):
                done += 1
            elif run := await self._run_period(runner, period, rerun):
                runs.append(run)
                with open_reader(options.home) as reader:
                    is_blocked = _blocks_later_periods(reader.run(run))
        if done:
            note = (
                f"{plural(done, 'period')} had ended ok with writes or appended lines, and will not run again"
            )
            options.observer.note(self.job, f"{note}; --fresh repeats them")
        return runs

    async def _run_period(self, runner: Runner, period: Period, rerun: Rerun) -> str | None:
        try:
            job = load_job(self._path, replace(self._overrides, period=str(period)))
        except JobError as error:
            failed = replace(self.job, period=period, scope={**self.job.scope, "period": period}, ping=None)
            return await runner.record_skipped(failed, "failed", str(error), 2)
        return await runner.start(replace(job, ping=None), rerun)  # old periods say nothing of the schedule

    def _is_done(self, home: Path, period: Period) -> bool:
        """Whether the period's last run ended `ok`, and another might repeat its writes or its lines."""
        work = replace(Work.of_job(self.job), job=history_name(home, self._path), period=str(period))
        tasks, limit = sorted(set(self._overrides.tasks)), self._overrides.limit
        with open_reader(home) as reader:
            runs = [
                run for run in period_runs(reader, work.job, str(period)) if run.covers(work, tasks, limit)
            ]
        last = max(runs, key=lambda run: run.started_at, default=None)
        return bool(last and last.is_ok and (last.has_written or self._has_appended(last, period)))

    def _has_appended(self, run: PeriodRun, period: Period) -> bool:
        outputs = self._without_rows(period).outputs if any(map(is_log, self.job.outputs)) else ()
        return any(is_log(output) and path_text(output.path) in run.outputs for output in outputs)


def _blocks_later_periods(run: StoredRun) -> bool:
    """Whether each would only end alike and send its own notice, as after a bad key or an outage."""
    return run.stopped_by in ("fault", "outage", "cancel") or run.status == "skipped"
