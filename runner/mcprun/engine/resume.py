"""Resuming: which run a command goes on with, and which of its cases are taken up again."""

from collections.abc import Iterator

from mcprun.agent.state import CaseState
from mcprun.engine.approvals import Approval, record_decision, writes_to_decide
from mcprun.errors import JobError
from mcprun.events import CaseResumed
from mcprun.job.load import load_frozen
from mcprun.job.plan import Job, Overrides, Task
from mcprun.store.pending_writes import pending_writes
from mcprun.store.reader import Reader
from mcprun.store.recorder import RunRecorder
from mcprun.store.records import StoredRun


def run_to_continue(
    job: Job, recorder: RunRecorder, reader: Reader, *, fresh: bool
) -> tuple[StoredRun, Job] | None:
    """The run that the same command left half done, and its job. A new run would repeat its writes."""
    unfinished = [] if job.overrides.tick else reader.unfinished(job.frozen.job, job.frozen.command)
    half_done = [run for run in unfinished if reader.has_written(run.id) and not reader.replaced_by(run)]
    frozen = reader.frozen_job(half_done[0].id) if half_done and not fresh else None
    if frozen is None:
        for run in half_done:
            recorder.abandon(run.id)
        return None
    run = half_done[0]
    if frozen.fingerprint != job.frozen.fingerprint:
        raise JobError(
            f"run {run.id}",
            "it has sent writes and is unfinished, and the job, its rows, --limit or --model have changed "
            f"since; finish it as it was with `mcp-run resume {run.id}`, or give --fresh to start anew and "
            "risk repeats",
        )
    given = Overrides(vars=job.overrides.vars, concurrency=job.concurrency, temporal=job.overrides.temporal)
    return run, load_frozen(frozen, given)


def refuse_if_redone(job: Job, run: StoredRun, reader: Reader, *, decided: bool) -> None:
    """Raise `JobError` where a later run has sent this one's writes.

    Keys that are done `once` guard themselves, and a person who decides has been told of the later run.
    """
    guarded = [task.id for task in job.tasks.values() if task.spec.once]
    if later := reader.replaced_by(run) or (not decided and reader.redone_by(run, but_for=guarded)):
        raise JobError(f"run {run.id}", f"run {later} has taken its place, and its writes would be repeated")


def reopen_cases(
    job: Job, recorder: RunRecorder, reader: Reader, *, errors: bool, approval: Approval | None
) -> set[str]:
    """Set cases back to `pending`, in one transaction, and return their tasks."""
    if approval:
        waiting = writes_to_decide(approval, reader, recorder.id)
        for write in waiting:
            record_decision(approval.answer, write, recorder, reader)
    else:  # the job may now allow a write, and another run may have finished a `once` key
        waiting = [write for write in pending_writes(reader, recorder.id) if write.blocked.why != "unknown"]
        for write in waiting:
            recorder.reopen(write.case.id)

    counts = reader.counts(recorder.id)
    failed = {task for task in job.tasks if errors and counts[task]["error"]}
    for task in job.tasks.values():
        if task.id in failed:
            recorder.reopen_all(task.id, "error")
        if task.upstream & failed:
            recorder.reopen_all(task.id, "skipped")
    return failed | {write.case.task for write in waiting}


def restart_partial_tasks(
    job: Job, reopened: set[str], recorder: RunRecorder, reader: Reader, *, decided: bool
) -> Iterator[str]:
    """Restart the tasks that went on without cases which are now reopened. Yields notes."""
    partial = {task.id for task in job.tasks.values() if task.spec.partial and task.upstream & reopened}
    for task in job.tasks.values():
        if task.id not in partial and not task.upstream & partial:
            continue
        if reader.has_written(recorder.id, task.id) or (decided and task.id in reopened):
            yield f'"{task.id}" keeps the partial results that it began with, since it writes'
        else:
            _restart(job, task, recorder, reader)


def _restart(job: Job, task: Task, recorder: RunRecorder, reader: Reader) -> None:
    keyed = False
    for case in reader.cases(recorder.id, task=task.id):
        keyed = case.key is not None
        if (state := CaseState.of(reader.events(recorder.id, case.id))).events:
            recorder.add_event(case.case, state.seq, 0, CaseResumed(anew=True))
            recorder.reopen(case.id)
    if task.rows_from and keyed:
        recorder.add_placeholder(task.id, list(job.tasks))  # its rows are then taken again
