"""What a scheduled job needs next. Most minutes that is nothing, so finding out imports little."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import chain, takewhile

from mcprun.errors import JobError, NoScheduleError, NotScheduledError, SourceLocation
from mcprun.job.schedule import JobFile, Schedule, read_schedule
from mcprun.store.ticks import OpenRun, ScheduleMark, TickStore

ON_TIME = timedelta(minutes=10)
MAX_SKIPPED_RUNS = 7  # each sends a notice, so more missed ticks than this share one
_MINUTE, _DAY = timedelta(minutes=1), timedelta(days=1)


@dataclass(frozen=True, slots=True)
class StartTick:
    tick: datetime
    later: Iterator[datetime]  # those that have come too
    schedule: Schedule


@dataclass(frozen=True, slots=True)
class SkipTicks:
    ticks: Sequence[datetime]
    schedule: Schedule


@dataclass(frozen=True, slots=True)
class ResumeRun:
    run: OpenRun


@dataclass(frozen=True, slots=True)
class CloseKilledRun:
    run: OpenRun


@dataclass(frozen=True, slots=True)
class ReportOverrun:
    """A run has gone on for so long that a later tick is no longer on time."""

    reason: str


@dataclass(frozen=True, slots=True)
class ForgetJob:
    """A job has left its folder or lost its schedule, which may be an accident. It is said once."""

    reason: str


@dataclass(frozen=True, slots=True)
class ReportError:
    """A mistake that belongs to no tick. It is stored once a day, and in between is a repeat."""

    error: JobError
    is_repeat: bool


DueAction = StartTick | SkipTicks | ResumeRun | CloseKilledRun | ReportOverrun | ForgetJob | ReportError


def next_action(
    file: JobFile, ticks: TickStore, began: datetime, *, may_resume: bool = True
) -> DueAction | None:
    """A tick that has come since `began` is left for the next `due`, so that this one ends.

    Raises `NotScheduledError` for a named file that never had a schedule, so that a typo stores no run.
    """
    mark, now = ticks.mark(file.job), max(began, datetime.now(UTC))
    try:
        schedule = read_schedule(file.path)
    except JobError as error:
        return _without_schedule(file, ticks, error, mark, now)
    if mark is None:
        ticks.first_see(file.job, schedule, began)
        return None
    if mark.seen_through > now + _DAY:
        problem = _CLOCK.format(seen=schedule.show(mark.seen_through))
        return error_action(file, ticks, JobError(SourceLocation(file.path), problem))
    come = _come(file, ticks, mark, schedule, began, now)
    for run in ticks.open_runs(file.job):
        if run.alive:
            return _held_up(file, ticks, run, schedule, now)
        wanted = run.has_written or now - run.tick <= ON_TIME or schedule.catch_up != "none"
        if may_resume and run.resumable and wanted:
            return ResumeRun(run)
        if run.killed:
            return CloseKilledRun(run)
    first = next(come, None)
    return _for_ticks(first, come, schedule, now) if first and first <= began else None


def error_action(file: JobFile, ticks: TickStore, error: JobError) -> ReportError:
    return ReportError(error, ticks.said_since(file.job, 2, datetime.now(UTC) - _DAY))


def _held_up(
    file: JobFile, ticks: TickStore, run: OpenRun, schedule: Schedule, now: datetime
) -> ReportOverrun | None:
    tick = next(schedule.after(run.started), now)
    if now - tick <= ON_TIME or ticks.said_since(file.job, 3, now - _DAY):
        return None
    return ReportOverrun(
        _HELD_UP.format(run=run.id, since=schedule.show(run.started), tick=schedule.show(tick))
    )


def _without_schedule(
    file: JobFile, ticks: TickStore, error: JobError, mark: ScheduleMark | None, now: datetime
) -> ForgetJob | ReportError | None:
    if not isinstance(error, NotScheduledError):
        return error_action(file, ticks, error)
    if mark is None:
        if file.named:
            raise error
        return None
    if file.named or (file.path.exists() and not isinstance(error, NoScheduleError)):
        return error_action(file, ticks, error)
    # Until a tick comes nothing is lost, and an editor or a deployment may be about to put the file back.
    if (old := mark.schedule) and next(old.after(mark.seen_through), now) > now:
        return None
    what = "no longer has a schedule" if isinstance(error, NoScheduleError) else "has been deleted or renamed"
    return ForgetJob(f"{file.path} {what}, so its ticks are not run any more; if that is meant, do nothing")


def _come(
    file: JobFile, ticks: TickStore, mark: ScheduleMark, schedule: Schedule, began: datetime, now: datetime
) -> Iterator[datetime]:
    """The ticks that are yet to be dealt with. Before a change, only those that both schedules name."""

    def between(table: Schedule, start: datetime, end: datetime) -> Iterator[datetime]:
        return takewhile(lambda tick: tick <= end, table.after(start))

    seen = mark.seen_through
    if not mark.is_of(schedule):
        # A schedule that was set to the coming minute is first read just after that minute has begun.
        changed = min(began, max(began - _MINUTE, file.changed_at))
        old = set(between(mark.schedule or schedule, seen, changed))
        if shared := [tick for tick in between(schedule, seen, changed) if tick in old]:
            return chain(shared, between(schedule, changed, now))
        ticks.change(file.job, schedule, changed)
        seen = max(seen, changed)
    return between(schedule, seen, now)


def _for_ticks(first: datetime, later: Iterator[datetime], schedule: Schedule, now: datetime) -> DueAction:
    if schedule.catch_up == "all" or now - first <= ON_TIME:
        return StartTick(first, later, schedule)
    come = [first, *later]
    missed = [tick for tick in (come[:-1] if schedule.catch_up == "last" else come) if now - tick > ON_TIME]
    if not missed:
        return StartTick(first, later, schedule)
    return SkipTicks(missed if len(missed) > MAX_SKIPPED_RUNS else missed[:1], schedule)


_HELD_UP = (
    "run {run} has been going since {since}, and holds up the tick of {tick} and any after it; "
    "see `mcp-run show {run}`, and end its process if it hangs, or bound it with budget.time"
)
_CLOCK = (
    "its ticks count as dealt with up to {seen}, so the clock is or was wrong; set it right, "
    "or start anew with `mcp-run schedule --remove` and then `--install`"
)
