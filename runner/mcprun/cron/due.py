"""Decides what a scheduled job needs next. Most minutes that is nothing, so this imports little."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from itertools import chain, takewhile

from mcprun.errors import BaseFileError, JobError, NoScheduleError, NotScheduledError
from mcprun.job.schedule import JobFile, Schedule
from mcprun.store.ticks import CLOCK_TOLERANCE, Checkpoint, OpenRun, TickStore

ON_TIME = timedelta(minutes=10)
MAX_SKIPPED_RUNS = 7  # each sends a notice, so more missed ticks than this share one
_MINUTE, _DAY = timedelta(minutes=1), timedelta(days=1)

# The exit code of each kind of `Problem`.
UNSCHEDULED = 0  # a job has left its folder or lost its schedule, which may be an accident
INVALID = 2
OVERRUN = 3  # a run has gone on for so long that a later tick is no longer on time


@dataclass(frozen=True, slots=True)
class DueTicks:
    """Ticks whose time has come. Either the first is to be run, or all were missed and are to be skipped."""

    ticks: Iterator[datetime]
    schedule: Schedule
    missed: bool = False


@dataclass(frozen=True, slots=True)
class StoppedRun:
    """A run that was killed, or stopped by a signal or an outage. It is to be resumed, or else closed."""

    run: OpenRun
    resume: bool


@dataclass(frozen=True, slots=True)
class Problem:
    """Something to report that belongs to no tick. It is stored once a day, and in between is a repeat."""

    reason: str
    exit_code: int
    is_repeat: bool = False


@dataclass(frozen=True, slots=True)
class ClockWentBack:
    """Ticks were handled at a time that has not come yet. That is to be reported, and the job rewound."""

    reason: str


@dataclass(frozen=True, slots=True)
class KeptDecisions:
    """Some of the job's writes have been decided in a browser, and their runs have yet to go on."""


DueAction = DueTicks | StoppedRun | KeptDecisions | Problem | ClockWentBack


def next_action(
    file: JobFile, ticks: TickStore, began: datetime, *, may_resume: bool = True
) -> DueAction | None:
    """Find the next action. A tick after `began` is left for the next `due`, so that this one ends.

    Raises `NotScheduledError` for a named file that never had a schedule, so that a typo stores no run.
    """
    now = datetime.now(UTC)
    began = min(began, now)  # the clock may have been set right since
    ticks.end_rewind(file.job, now, now - ON_TIME)
    checkpoint = ticks.checkpoint(file.job)
    try:
        schedule = file.schedule()
    except JobError as error:
        return _without_schedule(file, ticks, error, checkpoint, now)
    if checkpoint is None:
        ticks.register(file.job, schedule, began)
        return None
    if (reached := ticks.clock_reached(file.job)) > now + CLOCK_TOLERANCE:
        return ClockWentBack(
            f"the clock has gone back from {schedule.show(reached)} to {schedule.show(now)}; the ticks in "
            "between are run when they come again, except those whose stored runs have sent writes"
        )
    due = _due_ticks(file, ticks, checkpoint, schedule, began, now)
    for run in ticks.open_runs(file.job):
        if run.alive:
            return _overrun(file.job, ticks, run, schedule, now)
        if may_resume and run.resumable and _is_wanted(run, schedule, now):
            return StoppedRun(run, resume=True)
        if run.killed:
            return StoppedRun(run, resume=False)
        if run.outage_stop and now - run.outage_stop <= ON_TIME and schedule.catch_up == "none":
            schedule = replace(schedule, catch_up="last")  # waiting out the outage may have made a tick late
    if may_resume and ticks.has_decisions(file.job):
        return KeptDecisions()
    first = next(due, None)
    return _run_or_skip(first, due, schedule, now) if first and first <= began else None


def _is_wanted(run: OpenRun, schedule: Schedule, now: datetime) -> bool:
    """Whether a stopped run is still worth resuming."""
    if run.has_batches:  # they are paid for, and may take until the next tick
        return True
    if run.outage_stop:  # counted from its start, or a backlog would leave one stopped run for each tick
        return now < next(schedule.after(max(run.tick, run.started)), now)
    return run.has_written or now - run.tick <= ON_TIME or schedule.catch_up != "none"


def invalid_job(file: JobFile, ticks: TickStore, error: JobError) -> Problem:
    return Problem(str(error), INVALID, ticks.reported_since(file.job, INVALID, datetime.now(UTC) - _DAY))


def _overrun(job: str, ticks: TickStore, run: OpenRun, schedule: Schedule, now: datetime) -> Problem | None:
    tick = next(schedule.after(run.started), now)
    if now - tick <= ON_TIME or ticks.reported_since(job, OVERRUN, now - _DAY):
        return None
    reason = (
        f"run {run.id} has been going since {schedule.show(run.started)}, and holds up the tick of "
        f"{schedule.show(tick)} and any after it; see `mcp-run show {run.id}`, "
        "and end its process if it hangs, or bound it with budget.time"
    )
    return Problem(reason, OVERRUN)


def _without_schedule(
    file: JobFile, ticks: TickStore, error: JobError, checkpoint: Checkpoint | None, now: datetime
) -> Problem | None:
    if not isinstance(error, NotScheduledError):
        return invalid_job(file, ticks, error)
    if checkpoint is None:
        if file.named:
            raise error
        return None
    if file.named or (file.path.exists() and not isinstance(error, NoScheduleError)):
        return invalid_job(file, ticks, error)
    # Until a tick comes nothing is lost, and an editor or a deployment may be about to put the file back.
    if (old := checkpoint.schedule) and next(old.after(checkpoint.seen_through), now) > now:
        return None
    what = "no longer has a schedule" if isinstance(error, NoScheduleError) else "has been deleted or renamed"
    if isinstance(error, BaseFileError) and file.path.exists():
        what = 'is now extended by another job and has no "id"'
    reason = f"{file.path} {what}, so its ticks are not run any more; if that is meant, do nothing"
    return Problem(reason, UNSCHEDULED)


def _due_ticks(
    file: JobFile,
    ticks: TickStore,
    checkpoint: Checkpoint,
    schedule: Schedule,
    began: datetime,
    now: datetime,
) -> Iterator[datetime]:
    """The ticks that are yet to be dealt with. Before a change, only those that both schedules name."""

    def between(timetable: Schedule, start: datetime, end: datetime) -> Iterator[datetime]:
        return takewhile(lambda tick: tick <= end, timetable.after(start))

    seen = checkpoint.seen_through
    if not checkpoint.matches(schedule):
        # A schedule that was set to the coming minute is first read just after that minute has begun.
        changed = min(began, max(began - _MINUTE, file.changed_at))
        old = set(between(checkpoint.schedule or schedule, seen, changed))
        if shared := [tick for tick in between(schedule, seen, changed) if tick in old]:
            return chain(shared, between(schedule, changed, now))
        ticks.change_schedule(file.job, schedule, changed)
        seen = max(seen, changed)
    return between(schedule, seen, now)


def _run_or_skip(first: datetime, later: Iterator[datetime], schedule: Schedule, now: datetime) -> DueTicks:
    if schedule.catch_up == "all" or now - first <= ON_TIME:
        return DueTicks(chain([first], later), schedule)
    due = [first, *later]
    missed = [tick for tick in (due[:-1] if schedule.catch_up == "last" else due) if now - tick > ON_TIME]
    if not missed:
        return DueTicks(iter(due), schedule)
    return DueTicks(iter(missed if len(missed) > MAX_SKIPPED_RUNS else missed[:1]), schedule, missed=True)
