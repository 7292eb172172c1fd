"""Resuming: whether a run may go on, and which of its cases are taken up again."""

from collections.abc import Iterator
from dataclasses import dataclass

from mcprun.agent.state import CaseState
from mcprun.engine.adoption import may_retry
from mcprun.engine.approvals import Approval, decisions_to_record, record_decision
from mcprun.errors import JobError
from mcprun.events import CaseResumed, CaseRetried
from mcprun.job.plan import Job, Task
from mcprun.store.lineage import redone_by, replaced_by
from mcprun.store.pending_writes import PendingWrite, pending_writes
from mcprun.store.reader import Reader
from mcprun.store.recorder import RunRecorder
from mcprun.store.records import FAILED_STATUSES, StoredRun


@dataclass(frozen=True)
class Reopen:
    """Which of a run's ended cases are taken up again. By default, those that wait for approval or a key."""

    errors: bool = False  # also those that are `error`, `failed` or `capped`
    approval: Approval | None = None  # only those that this decides
    settled: bool = False  # only those whose `once` key another run has finished
    decided: bool = False  # only those for which a decision is kept; the default and `approval` include them

    @property
    def is_decision(self) -> bool:
        return self.decided or self.approval is not None


def refuse_if_redone(run: StoredRun, reader: Reader, *, decided: bool) -> None:
    """Raise `JobError` where a later run has this one's writes. A person who decides has been told so."""
    if later := replaced_by(reader, run) or (not decided and redone_by(reader, run)):
        problem = f"run {later} has taken its place, and its writes would be repeated"
        raise JobError(f"run {run.id}", f"{problem}; go on with that, or run the whole job again")


def reopen_cases(job: Job, which: Reopen, recorder: RunRecorder, reader: Reader) -> tuple[bool, list[str]]:
    """Set cases back to `pending`, in one transaction. Returns whether there were any, and notes."""
    decided = [] if which.settled else decisions_to_record(which.approval, reader, recorder.id)
    for write, decision in decided:
        record_decision(decision, write, job.redactor, recorder, reader)
    waiting = [write for write, _ in decided]
    if which.settled:
        waiting = _settled(recorder.run, reader)
    elif not which.is_decision:  # the job may now allow a write, and another run may have finished a key
        waiting += [one for one in pending_writes(reader, recorder.id) if one.blocked.why != "unknown"]
    for write in waiting[len(decided) :]:
        recorder.reopen(write.case.id)

    counts = reader.counts(recorder.id)
    failed = {
        task for task in job.tasks if which.errors and any(counts[task][one] for one in FAILED_STATUSES)
    }
    reopened, notes = failed | {write.case.task for write in waiting}, []
    partial = {task.id for task in job.tasks.values() if task.spec.partial and task.upstream & reopened}
    for task in job.tasks.values():
        if task.upstream & failed:
            recorder.reopen_all(task.id, "skipped")
        if task.id in partial or task.upstream & partial:  # it went on without cases that are now reopened
            if not (reader.has_written(recorder.id, task.id) or (decided and task.id in reopened)):
                _restart(job, task, recorder, reader)
                continue
            notes.append(f'"{task.id}" keeps the partial results that it began with, since it writes')
        if task.id in failed:
            _retry(task, recorder, reader)
    return bool(reopened), notes


def runs_that_waited(run: StoredRun, reader: Reader) -> Iterator[StoredRun]:
    """The job's other runs that wait for a `once` key which is now done. The oldest comes first."""
    for other in reversed(reader.waiting_runs()):
        is_other = other.job == run.job and other.id != run.id
        if is_other and _settled(other, reader) and not replaced_by(reader, other):
            yield other


def _settled(run: StoredRun, reader: Reader) -> list[PendingWrite]:
    return [write for write in pending_writes(reader, run.id) if write.is_done]


def _retry(task: Task, recorder: RunRecorder, reader: Reader) -> None:
    recorder.reopen_all(task.id, "error")
    for status in "failed", "capped":
        for case in reader.cases(recorder.id, task=task.id, status=status):
            if may_retry(state := CaseState.of(reader.events(recorder.id, case.id))):
                recorder.add_event(case.case, state.seq, 0, CaseRetried())
                recorder.reopen(case.id)


def _restart(job: Job, task: Task, recorder: RunRecorder, reader: Reader) -> None:
    keyed = False
    for case in reader.cases(recorder.id, task=task.id):
        keyed = case.key is not None
        if (state := CaseState.of(reader.events(recorder.id, case.id))).events:
            recorder.add_event(case.case, state.seq, 0, CaseResumed(anew=True))
            recorder.reopen(case.id)
    if task.rows_from and keyed:
        recorder.add_placeholder(task.id, list(job.tasks))  # its rows are then taken again
