"""Ending a run: its status and totals, its report, its notices and its ping, and last of all its row."""

import asyncio
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from mcprun.engine.context import RunContext, RunOptions, finishes_before
from mcprun.notices.ping import ping, signal_for
from mcprun.notices.send import Notifier
from mcprun.parsing.files import path_text
from mcprun.store.database import now, reports_folder
from mcprun.store.reader import open_reader
from mcprun.store.recorder import RunRecorder
from mcprun.store.records import StoredRun
from mcprun.views.report import write_index, write_report
from mcprun.wording import plural

EXIT_CODES = {"ok": 0, "failed": 1, "waiting": 3, "interrupted": 3}
_FALLBACK_NOTE = "the fallback model"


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


def uncollected_batches(context: RunContext) -> str | None:
    """Tell of the batches that a stopped run leaves at the provider, if there are any."""
    batches = context.reader.batches(context.recorder.id)
    if count := sum(batch.state == "open" and bool(batch.attempted_at) for batch in batches):
        going, them = plural(count, "batch goes", "batches go"), "it" if count == 1 else "them"
        return f"{going} on at the provider; `resume` collects {them}, and `cancel` stops {them}"
    return None


def _note_fallbacks(context: RunContext) -> None:
    """Say how many cases each fallback served. The query reads every event, so most jobs are spared it."""
    job = context.job
    if job.variants or any(task.models[1:] for task in job.tasks.values()):
        for model, cases in context.reader.fallback_counts(context.recorder.id):
            context.note(f"{_FALLBACK_NOTE} {model} served {plural(cases, 'case')}; their traces say why")


async def finish_run(run: StoredRun, recorder: RunRecorder, notifier: Notifier, options: RunOptions) -> None:
    """Write the report, send the notices, and store the row last, so that a kill leaves it unfinished."""
    run = replace(run, ended_at=now())
    path = _report_path(run, options)
    run = await _with_report(run, path, options.home)
    if problems := await send_notices(notifier, run, options):
        run = _with_problems(run, *problems)
    if note := await ping_ending(notifier, run, options):
        run = replace(run, notes=list(dict.fromkeys([*run.notes, note])))
    if run.report and (problems or note):
        run = await _with_report(run, path, options.home)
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
