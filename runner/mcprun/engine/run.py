"""A run's life, from its stored cases to its last row. `run_job` is the outline, and its steps follow."""

import asyncio
import logging
import shlex
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from mcprun.engine.context import RunContext, RunOptions, finishes_before
from mcprun.engine.executor import Executor
from mcprun.engine.outputs import write_outputs
from mcprun.engine.pool import WorkerPool, batches_of
from mcprun.engine.upstream import Upstream
from mcprun.errors import BatchCancelledError, RunError
from mcprun.notices.ping import ping, signal_for
from mcprun.notices.send import Notifier
from mcprun.parsing.files import path_text
from mcprun.savings.proposals import TaskTraces
from mcprun.store.database import now, reports_folder
from mcprun.store.reader import open_reader
from mcprun.store.recorder import RunRecorder
from mcprun.store.records import FAILED_STATUSES, StoredRun, StoredServer
from mcprun.views.report import write_index, write_report

GRACE_SECONDS = 2.0  # for running cases, after the first signal or once `budget.time` has passed
EXIT_CODES = {"ok": 0, "failed": 1, "waiting": 3, "interrupted": 3}
_FALLBACK_NOTE = "the fallback model"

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
    why_stopped = [context.stop_reason, _uncollected(context)] if stopped_by else []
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
                found.append(task.id)
    except Exception as error:  # the work is done, and a mere hint must not keep its run from ending
        log.debug("the traces were not searched for savings: %r", error)
    if tasks := ", ".join(found):
        command = shlex.join(["mcp-run", "optimize", path_text(job.path)])
        context.note(
            f"the traces of {tasks} show that it may do with fewer requests or tools; try: {command}"
        )


async def cancel_batches(context: RunContext) -> None:
    """Have the provider cancel the run's batches. This needs no lock, since it stores nothing."""
    for batches in filter(None, (batches_of(context, task) for task in context.job.tasks.values())):
        await batches.cancel()


async def collect_cancelled(context: RunContext) -> None:
    """Store the replies that cancelled batches had finished, and end the run. No case is run."""
    for batches in filter(None, (batches_of(context, task) for task in context.job.tasks.values())):
        try:
            await batches.collect_open()
        except BatchCancelledError:
            pass
        except RunError as error:
            context.errors.append(error)
    reasons = [
        "its batches were cancelled",
        context.stop_reason if context.errors else None,
        _uncollected(context),
    ]
    await end_run(context, "interrupted", "; ".join(filter(None, reasons)), "cancel")


def _uncollected(context: RunContext) -> str | None:
    batches = context.reader.batches(context.recorder.id)
    if count := sum(batch.state == "open" and bool(batch.attempted_at) for batch in batches):
        return f"{count} batch(es) go on at the provider; `resume` collects them, and `cancel` stops them"
    return None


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


async def end_run(
    context: RunContext, status: str, reason: str | None, stopped_by: str | None, outputs: Iterable[str] = ()
) -> None:
    """Give a run its status and totals, and finish it."""
    recorder = context.recorder
    await recorder.sync()
    _note_fallbacks(context)
    # The counts of a resumed run include those that it noted before.
    earlier_notes = [note for note in recorder.run.notes if not note.startswith(_FALLBACK_NOTE)]
    run = replace(
        recorder.run,
        status=status,
        reason=context.job.redactor.text(reason) if reason else None,
        stopped_by=stopped_by,
        exit_code=EXIT_CODES[status] or (3 if context.warning else 0),
        seconds=context.budget.seconds,
        counts=dict(sum(context.reader.counts(recorder.id).values(), Counter[str]())),
        outputs=list(outputs),
        notes=list(dict.fromkeys([*earlier_notes, *context.notes])),
    )
    await finish_run(run, recorder, Notifier.of(context.job), context)


def _note_fallbacks(context: RunContext) -> None:
    """Say how many cases each fallback served. The query reads every event, so most jobs are spared it."""
    job = context.job
    if job.variants or any(task.models[1:] for task in job.tasks.values()):
        for model, cases in context.reader.fallback_counts(context.recorder.id):
            context.note(f"{_FALLBACK_NOTE} {model} served {cases:,} case(s); their traces say why")


async def finish_run(run: StoredRun, recorder: RunRecorder, notifier: Notifier, options: RunOptions) -> None:
    """Write the report, send the notices, and store the row last, so that a kill leaves it unfinished."""
    run = replace(run, ended_at=now())
    path = _report_path(run, options)
    run = await _with_report(run, path, options.home)
    if problems := await send_notices(notifier, run, options):
        run = _with_problems(run, *problems)
    if note := await ping_ending(notifier, run, options):
        run = replace(run, notes=list(dict.fromkeys([*run.notes, note])))
    if problems or note:
        run = await _with_report(run, path, options.home) if run.report else run
    await recorder.store_run(run)
    await asyncio.to_thread(write_index, options.home)


def _report_path(run: StoredRun, options: RunOptions) -> Path:
    """Where the report goes. Neither a skipped nor a resumed run may replace another run's page."""
    if options.report and run.status != "skipped":
        return options.report
    if run.report:
        with open_reader(options.home) as reader:
            if not reader.later_writer(run, run.report):
                return Path(run.report)
    return reports_folder(options.home) / f"{run.id}.html"


async def _with_report(run: StoredRun, path: Path, home: Path) -> StoredRun:
    try:
        await asyncio.to_thread(write_report, home, run := replace(run, report=path_text(path)), path)
    except Exception as error:  # the run must not be left claiming a report that it does not have
        return _with_problems(replace(run, report=None), f"the report could not be written: {error}")
    return run


async def send_notices(notifier: Notifier, run: StoredRun, options: RunOptions) -> list[str]:
    """Send a run's notices, and return what could not be delivered. A second signal does not wait for it."""
    if not (notifier.notices and options.notify and (options.notify_ok or run.exit_code)):
        return []
    sending = asyncio.create_task(notifier.send(run, options.home))
    if await finishes_before(sending, options.stop.forced):
        return sending.result()
    sending.cancel()
    return ["the run was stopped before its notices were sent"]


async def ping_ending(notifier: Notifier, run: StoredRun, options: RunOptions) -> str | None:
    """Ping a run's success or failure, and return a note if that did not arrive."""
    if not (notifier.ping and options.notify and (signal := signal_for(run))):
        return None
    pinging = asyncio.create_task(ping(notifier.ping, signal))
    if not await finishes_before(pinging, options.stop.forced):
        pinging.cancel()
        return None
    if note := pinging.result():
        options.observer.say(f"{run.name}: {note}")
    return note


def _with_problems(run: StoredRun, *problems: str) -> StoredRun:
    reason = "; ".join(filter(None, (run.reason, *problems)))
    if run.status == "skipped":
        return replace(run, reason=reason, exit_code=run.exit_code or 1)
    return replace(run, reason=reason, status="failed", exit_code=2 if run.exit_code == 2 else 1)
