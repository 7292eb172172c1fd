"""A run's life, from its stored cases to its last row. `run_job` is the outline, and its steps follow."""

import asyncio
import logging
import shlex
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager, suppress
from typing import Protocol

from mcprun.engine.context import RunContext, finishes_before
from mcprun.engine.ending import end_run, uncollected_batches
from mcprun.engine.executor import Executor
from mcprun.engine.outputs import write_outputs
from mcprun.engine.pool import WorkerPool
from mcprun.engine.upstream import Upstream
from mcprun.errors import RunError
from mcprun.notices.ping import ping
from mcprun.parsing.files import path_text
from mcprun.savings.proposals import TaskTraces
from mcprun.store.records import FAILED_STATUSES, StoredServer

GRACE_SECONDS = 2.0  # for running cases, after the first signal or once `budget.time` has passed
SAVINGS_SECONDS = 0.5  # of the processor, for the note that mentions `optimize`

log = logging.getLogger(__name__)


async def run_job(
    context: RunContext, executor: Executor, work: Callable[[WorkerPool], Awaitable[None]] | None = None
) -> None:
    """Run the pending cases, write the outputs, and finish the run. A chat gives its own `work`."""
    pool = WorkerPool(context, executor)
    pending = pool.counts["pending"]
    needed = bool(work or (pending and not context.stopping))
    async with _start_pinged(context), started(context, executor, pending, needed=needed):
        await (work or WorkerPool.run)(pool)

    stopped_by = context.stop_cause if context.errors or pool.counts["pending"] else None
    outputs, problems = await write_outputs(context, pool, stopped=bool(stopped_by))
    problems = [*map(str, filter(None, [context.fault, context.budget.problem])), *problems]
    if problems or any(pool.counts[status] for status in FAILED_STATUSES):
        status = "failed"
    elif stopped_by:
        status = "interrupted"
    else:
        status = "waiting" if pool.counts["waiting"] or pool.counts["pending"] else "ok"
    if not (work or stopped_by):
        _note_savings(context)
    why_stopped = [context.stop_reason, uncollected_batches(context)] if stopped_by else []
    reasons = dict.fromkeys([*why_stopped, *problems, context.warning])
    await end_run(context, status, "; ".join(filter(None, reasons)), stopped_by, outputs)


@asynccontextmanager
async def _start_pinged(context: RunContext) -> AsyncIterator[None]:
    """Ping the start while the block runs. It must have arrived before the ending is pinged."""
    if not (context.job.ping and context.notify):
        yield
        return
    pinging = asyncio.create_task(ping(context.job.ping, "start"))
    try:
        yield
        if await finishes_before(pinging, context.stop.requested) and (note := pinging.result()):
            context.note(note)
    finally:
        pinging.cancel()


def _note_savings(context: RunContext) -> None:
    job, found, deadline = context.job, [], time.thread_time() + SAVINGS_SECONDS
    try:
        for task in (task for task in job.tasks.values() if task.model and task.spec.each):
            results = Upstream(context, task).results
            if TaskTraces(context.reader, context.recorder.id, job, task, results, deadline).show_a_saving():
                found.append(f'"{task.id}"')
    except Exception as error:  # the work is done, and a mere hint must not keep its run from ending
        log.debug("the traces were not searched for savings: %r", error)
    if tasks := ", ".join(found):
        command = shlex.join(["mcp-run", "optimize", path_text(job.path)])
        context.note(f"the traces of {tasks} show that fewer requests or tools may be enough; try: {command}")


class Startable(Protocol):
    """Servers and models that a run starts and stops: an `Executor`, or those of all a test's variants."""

    async def start(self) -> Iterable[str]: ...

    async def close(self) -> Iterable[StoredServer]: ...


@asynccontextmanager
async def started(
    context: RunContext, resources: Startable, cases: int, *, needed: bool = True
) -> AsyncIterator[None]:
    """Start the servers and models, run the block until it ends or is stopped, and stop them again."""
    try:
        async with _until_stopped(context, grace=0):
            try:
                for note in await resources.start() if needed else ():
                    context.note(note)
            except RunError as error:
                context.errors.append(error)
        context.observer.run_started(context.job, context.recorder.id, cases)
        async with _until_stopped(context, GRACE_SECONDS):
            yield
    finally:
        servers = await resources.close()
    for server in servers:
        if server.protocol or server.output or not context.resumed:
            context.recorder.add_server(server)
    await context.recorder.sync()


@asynccontextmanager
async def _until_stopped(context: RunContext, grace: float) -> AsyncIterator[None]:
    """Cancel the block so many seconds after a signal or `budget.time`, or at a second signal."""
    deadline = asyncio.timeout(None)

    async def watch() -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(context.stop.requested.wait(), context.budget.time_left)
        with suppress(TimeoutError):
            await asyncio.wait_for(context.stop.forced.wait(), grace)
        deadline.reschedule(0)

    watching = asyncio.create_task(watch())
    try:
        async with deadline:
            yield
    except TimeoutError:
        if not deadline.expired():
            raise
    finally:
        watching.cancel()
