"""One stretch of a run: from its stored cases to its outputs and its verdict."""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import replace

from mcprun.batch.context import Context
from mcprun.batch.outputs import write_output
from mcprun.batch.pool import BAD, Pool
from mcprun.events import RunError
from mcprun.job.errors import JobError
from mcprun.job.paths import readable
from mcprun.job.plan import Output
from mcprun.store.reader import ALL
from mcprun.store.rows import StoredRun

Work = Callable[[Pool], Coroutine[None, None, None]]

DRAIN = 2.0  # seconds that running cases get after the first signal, or once `budget.time` has passed
EXIT_CODES = {"ok": 0, "failed": 1, "waiting": 3, "interrupted": 3}


async def until_stopped(
    coroutine: Coroutine[None, None, None], context: Context, drain: float = DRAIN
) -> None:
    """Do this work, and cancel it once a signal or `budget.time` has let it drain."""
    stop, work = context.host.stop, asyncio.create_task(coroutine)

    async def watch() -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(stop.asked.wait(), context.budget.time_left)
        with suppress(TimeoutError):
            await asyncio.wait_for(stop.forced.wait(), drain)
        work.cancel()

    watching = asyncio.create_task(watch())
    try:
        await asyncio.wait([work])
    finally:
        watching.cancel()
        work.cancel()
    if not work.cancelled():
        work.result()


class Run:
    def __init__(self, context: Context, work: Work | None = None) -> None:
        """`work` drives the pool in place of its own `run`, and may add cases."""
        self._context, self._job, self._watcher = context, context.job, context.host.watcher
        self._pool, self._drive = Pool(context), work
        self._problems: list[str] = []

    async def run(self) -> StoredRun:
        """Returns the run's row as it is to be stored."""
        context, recording = self._context, self._context.recording
        try:
            if self._drive or (self._pool.to_do and not self._pool.stopping):
                await until_stopped(self._equip(), context, drain=0)
            self._watcher.began(self._job, recording.id, self._pool.to_do)
            await until_stopped((self._drive or Pool.run)(self._pool), context)
        finally:
            servers = await context.site.close()
        for server in servers:
            if server.protocol or server.output or not context.resumed:
                recording.server(server)
        await recording.writer.sync()
        self._problems += map(str, filter(None, (self._pool.fault, context.budget.problem)))
        return self._verdict(await self._write_outputs())

    async def _equip(self) -> None:
        try:
            for note in await self._context.site.start(self._context):
                self._context.note(note)
        except RunError as fault:
            self._pool.fault = fault

    async def _write_outputs(self) -> list[str]:
        context, job, written = self._context, self._job, []
        incomplete = [task for task in job.tasks if not self._pool.complete(task)]
        for output in job.outputs:
            if incomplete and (self._stopped_by() or not output.partial or not self._has_results(output)):
                self._watcher.note(
                    job, f'{output.path} is not written, since "{incomplete[0]}" is not complete'
                )
                continue
            if later := context.reader.later_writer(context.recording.run, readable(output.path)):
                self._watcher.note(job, f"{output.path} is not written, since the later run {later} wrote it")
                continue
            try:
                await asyncio.to_thread(write_output, context.host.home, context.recording.id, job, output)
                written.append(readable(output.path))
            except (JobError, OSError) as error:
                self._problems.append(f"{output.path} could not be written: {error}")
        return written

    def _has_results(self, output: Output) -> bool:
        """A partial output of nothing would only destroy the last good one."""
        context, source = self._context, output.source
        positions = context.trial.positions_of(self._job, source) if isinstance(source, str) else ALL
        return any(case.usable for case in context.reader.cases(context.recording.id, positions))

    def _stopped_by(self) -> str | None:
        if self._pool.fault:
            return "fault"
        if not (self._pool.counts["pending"] and self._pool.stopping):
            return None
        return "signal" if self._context.host.stop.asked.is_set() else "budget"

    def _verdict(self, outputs: list[str]) -> StoredRun:
        budget, counts, stopped_by = self._context.budget, self._pool.counts, self._stopped_by()
        if self._problems or any(counts[status] for status in BAD):
            status = "failed"
        elif stopped_by:
            status = "interrupted"
        else:
            status = "waiting" if counts["waiting"] or counts["pending"] else "ok"
        reasons = [budget.used_up if stopped_by == "budget" else None, *self._problems]
        return replace(
            self._context.recording.run,
            status=status,
            reason=self._job.redactor.text("; ".join(filter(None, dict.fromkeys(reasons)))) or None,
            stopped_by=stopped_by,
            exit_code=EXIT_CODES[status],
            seconds=budget.seconds,
            counts=dict(counts),
            outputs=outputs,
        )
