"""Which cases a resumed run takes up again. All of it is stored in one transaction."""

from collections.abc import Iterator

from mcprun.agent.state import State
from mcprun.batch.context import Trial
from mcprun.batch.decisions import Decision, concerned, decide
from mcprun.events import Resumed
from mcprun.job.errors import JobError
from mcprun.job.plan import Case, Job, Task
from mcprun.store.reader import Reader
from mcprun.store.recording import Recording
from mcprun.store.rows import StoredRun
from mcprun.views.holds import holds


def refuse_if_redone(job: Job, run: StoredRun, reader: Reader, *, decided: bool) -> None:
    """Keys that are done `once` guard themselves, and a person who decides has been told of the later run."""
    guarded = [task.id for task in job.tasks.values() if task.spec.once]
    if later := reader.replaced_by(run) or (not decided and reader.redone_by(run, but_for=guarded)):
        raise JobError(f"run {run.id}", f"run {later} has taken its place, and its writes would be repeated")


def reopen(
    job: Job, recording: Recording, reader: Reader, *, errors: bool, decision: Decision | None
) -> set[str]:
    """Returns the tasks in which it has set cases back to `pending`."""
    if decision:
        waiting = concerned(decision, reader, recording.id)
        for hold in waiting:
            decide(decision.answer, hold, recording, reader)
    else:  # the job may now allow a write, and another run may have finished a `once` key
        waiting = [hold for hold in holds(reader, recording.id) if hold.held.why != "unknown"]
        for hold in waiting:
            recording.reopen(hold.case.id)
    counts = reader.counts(recording.id)
    failed = {task for task in job.tasks if errors and counts[task]["error"]}
    for task in job.tasks.values():
        if task.id in failed:
            recording.reopen_all(task.id, "error")
        if task.upstream & failed:
            recording.reopen_all(task.id, "skipped")
    return failed | {hold.case.task for hold in waiting}


def redo_partial(
    job: Job, reopened: set[str], recording: Recording, reader: Reader, *, decided: bool
) -> Iterator[str]:
    """Begin anew the tasks that went on without cases which are now reopened. Yields notes."""
    partial = {task.id for task in job.tasks.values() if task.spec.partial and task.upstream & reopened}
    for task in job.tasks.values():
        if task.id not in partial and not task.upstream & partial:
            continue
        if reader.has_written(recording.id, task.id) or (decided and task.id in reopened):
            yield f'"{task.id}" keeps the partial results that it began with, since it writes'
        else:
            _begin_anew(job, task, recording, reader)


def _begin_anew(job: Job, task: Task, recording: Recording, reader: Reader) -> None:
    own, keyed = Trial().positions_of(job, task.id), False
    for case in reader.cases(recording.id, own):
        keyed = case.key is not None
        if (state := State.of(reader.events(recording.id, case.id))).events:
            recording.event(case.case, state.seq, 0, Resumed(anew=True))
            recording.reopen(case.id)
    if task.rows_from and keyed:
        recording.add_case(own.start, Case(task.id))  # its rows are then taken again
