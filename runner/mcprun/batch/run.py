"""One run of a job, from storing its cases to writing its report."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

from mcprun.batch.equipment import Equipment
from mcprun.batch.files import write_output, write_report
from mcprun.batch.host import Host
from mcprun.batch.pool import BAD, Pool, positioned
from mcprun.job.errors import JobError
from mcprun.job.paths import readable
from mcprun.job.plan import Job
from mcprun.models.sources import ModelSources
from mcprun.store.reader import open_reader
from mcprun.store.recording import Recording
from mcprun.store.writer import Writer, open_writer

Work = Callable[[Pool], Awaitable[None]]

DRAIN = 2.0  # seconds that running cases get after the first signal


async def run_jobs(jobs: Sequence[Job], host: Host, work: Work = Pool.run) -> list[str]:
    """Run the jobs side by side, and return their runs' ids. Raises `StoreError` if they are not stored."""
    async with (
        open_writer(host.home, host.stop.forced) as writer,
        ModelSources(show_progress=host.show_downloads) as models,
    ):
        runs = [_Run(job, host, writer, models, work) for job in jobs]
        # Each must get to stop its servers, whatever happens to the others.
        for outcome in await asyncio.gather(*(run.run() for run in runs), return_exceptions=True):
            if outcome:
                raise outcome
    return [run.recording.id for run in runs]


class _Run:
    def __init__(self, job: Job, host: Host, writer: Writer, models: ModelSources, work: Work) -> None:
        self._job, self._host, self._watcher = job, host, host.watcher
        self._drive = work
        self._equipment = Equipment(job, models, host.home)
        self.recording = Recording(writer)
        self._problems: list[str] = []
        self._started = False

    async def run(self) -> None:
        job, recording = self._job, self.recording
        for notice in job.notices:
            self._watcher.notice(job, notice)
        period = str(job.period) if job.period else None
        await recording.begin(readable(job.path), job.name, period, job.stored, positioned(job))
        with open_reader(self._host.home) as reader:
            pool = Pool(job, self._equipment, recording, reader, self._host)
            try:
                await self._until_stopped(asyncio.create_task(self._work(pool)))
            finally:
                await self._equipment.close()
        for name, connection in self._equipment.connections.items():
            recording.server(name, connection.protocol, connection.output)
        await recording.writer.sync()
        self._problems += [str(pool.fault)] if pool.fault else []
        await self._finish(pool.counts, await self._write_outputs(pool))

    async def _work(self, pool: Pool) -> None:
        await self._equipment.start()
        for notice in self._equipment.notices():
            self._watcher.notice(self._job, notice)
        self._watcher.began(self._job, self.recording.id, pool.counts.total())
        self._started = True
        await self._drive(pool)

    async def _until_stopped(self, work: asyncio.Task[None]) -> None:
        stop = self._host.stop

        async def watch() -> None:
            await stop.asked.wait()
            if self._started:
                with suppress(TimeoutError):
                    await asyncio.wait_for(stop.forced.wait(), DRAIN)
            work.cancel()

        watching = asyncio.create_task(watch())
        try:
            await asyncio.wait([work])
        finally:
            watching.cancel()
            work.cancel()
        if not work.cancelled():
            work.result()

    async def _write_outputs(self, pool: Pool) -> list[str]:
        job, written = self._job, []
        incomplete = [task for task in job.tasks if not pool.complete(task)]
        for output in job.outputs:
            if incomplete and (pool.stopping or not output.partial):
                self._watcher.notice(
                    job, f'{output.path} is not written, since "{incomplete[0]}" is not complete'
                )
                continue
            try:
                await asyncio.to_thread(write_output, self._host.home, self.recording.id, job, output)
                written.append(readable(output.path))
            except (JobError, OSError) as error:
                self._problems.append(f"{output.path} could not be written: {error}")
        return written

    async def _finish(self, counts: Counter[str], outputs: list[str]) -> None:
        host, recording = self._host, self.recording

        async def store(report: str | None) -> None:
            reason = self._job.redactor.text("; ".join(self._problems)) or None
            await recording.finish(self._status(counts), reason, counts, report, outputs)

        path = host.report or host.home / "reports" / f"{recording.id}.html"
        await store(readable(path))
        try:
            await asyncio.to_thread(write_report, host.home, recording.id, path)
        except Exception as error:  # the run must not be left claiming a report that it does not have
            self._problems.append(f"the report could not be written: {error}")
            await store(None)

    def _status(self, counts: Counter[str]) -> str:
        if self._problems or any(counts[status] for status in BAD):
            return "failed"
        if counts["pending"] and self._host.stop.asked.is_set():
            return "interrupted"
        return "waiting" if counts["waiting"] or counts["pending"] else "ok"
