"""What a scheduled job needs next. Most minutes that is nothing, so finding out imports little."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import chain, takewhile

from mcprun.job.errors import JobError, Place
from mcprun.job.timetables import JobFile, NoSchedule, Timetable, Unscheduled, read_timetable
from mcprun.store.ticks import Mark, OpenRun, Ticks

ON_TIME = timedelta(minutes=10)
MOST_SKIPPED_RUNS = 7  # each sends a notice, so more missed ticks than this share one
_MINUTE, _DAY = timedelta(minutes=1), timedelta(days=1)


@dataclass(frozen=True, slots=True)
class Start:
    tick: datetime
    later: Iterator[datetime]  # those that have come too
    timetable: Timetable


@dataclass(frozen=True, slots=True)
class Skip:
    ticks: Sequence[datetime]
    timetable: Timetable


@dataclass(frozen=True, slots=True)
class Resume:
    run: OpenRun


@dataclass(frozen=True, slots=True)
class GiveUp:
    run: OpenRun


@dataclass(frozen=True, slots=True)
class HeldUp:
    """A run has gone on for so long that a later tick is no longer on time."""

    reason: str


@dataclass(frozen=True, slots=True)
class Drop:
    """A job has left its folder or lost its schedule, which may be an accident. It is said once."""

    reason: str


@dataclass(frozen=True, slots=True)
class Complain:
    """A mistake that belongs to no tick. It is stored once a day, and in between is a repeat."""

    error: JobError
    is_repeat: bool


Step = Start | Skip | Resume | GiveUp | HeldUp | Drop | Complain


def next_step(file: JobFile, ticks: Ticks, began: datetime, *, may_resume: bool = True) -> Step | None:
    """A tick that has come since `began` is left for the next `due`, so that this one ends.

    Raises `Unscheduled` for a named file that never had a schedule: no run is stored for a slip of the hand.
    """
    mark, now = ticks.mark(file.job), max(began, datetime.now(UTC))
    try:
        timetable = read_timetable(file.path)
    except JobError as error:
        return _without_timetable(file, ticks, error, mark, now)
    if mark is None:
        ticks.first_see(file.job, timetable, began)
        return None
    if mark.seen_through > now + _DAY:
        problem = _CLOCK.format(seen=timetable.show(mark.seen_through))
        return complaint(file, ticks, JobError(Place(file.path), problem))
    come = _come(file, ticks, mark, timetable, began, now)
    for run in ticks.open_runs(file.job):
        if run.alive:
            return _held_up(file, ticks, run, timetable, now)
        wanted = run.has_written or now - run.tick <= ON_TIME or timetable.catch_up != "none"
        if may_resume and run.resumable and wanted:
            return Resume(run)
        if run.killed:
            return GiveUp(run)
    first = next(come, None)
    return _for_ticks(first, come, timetable, now) if first and first <= began else None


def complaint(file: JobFile, ticks: Ticks, error: JobError) -> Complain:
    return Complain(error, ticks.said_since(file.job, 2, datetime.now(UTC) - _DAY))


def _held_up(file: JobFile, ticks: Ticks, run: OpenRun, timetable: Timetable, now: datetime) -> HeldUp | None:
    tick = next(timetable.after(run.started), now)
    if now - tick <= ON_TIME or ticks.said_since(file.job, 3, now - _DAY):
        return None
    return HeldUp(_HELD_UP.format(run=run.id, since=timetable.show(run.started), tick=timetable.show(tick)))


def _without_timetable(
    file: JobFile, ticks: Ticks, error: JobError, mark: Mark | None, now: datetime
) -> Drop | Complain | None:
    if not isinstance(error, Unscheduled):
        return complaint(file, ticks, error)
    if mark is None:
        if file.named:
            raise error
        return None
    if file.named or (file.path.exists() and not isinstance(error, NoSchedule)):
        return complaint(file, ticks, error)
    # Until a tick comes nothing is lost, and an editor or a deployment may be about to put the file back.
    if (old := mark.timetable) and next(old.after(mark.seen_through), now) > now:
        return None
    what = "no longer has a schedule" if isinstance(error, NoSchedule) else "has been deleted or renamed"
    return Drop(f"{file.path} {what}, so its ticks are not run any more; if that is meant, do nothing")


def _come(
    file: JobFile, ticks: Ticks, mark: Mark, timetable: Timetable, began: datetime, now: datetime
) -> Iterator[datetime]:
    """The ticks that are yet to be dealt with. Before a change, only those that both schedules name."""

    def between(table: Timetable, start: datetime, end: datetime) -> Iterator[datetime]:
        return takewhile(lambda tick: tick <= end, table.after(start))

    seen = mark.seen_through
    if not mark.is_of(timetable):
        # A schedule that was set to the coming minute is first read just after that minute has begun.
        changed = min(began, max(began - _MINUTE, file.changed_at))
        old = set(between(mark.timetable or timetable, seen, changed))
        if shared := [tick for tick in between(timetable, seen, changed) if tick in old]:
            return chain(shared, between(timetable, changed, now))
        ticks.change(file.job, timetable, changed)
        seen = max(seen, changed)
    return between(timetable, seen, now)


def _for_ticks(first: datetime, later: Iterator[datetime], timetable: Timetable, now: datetime) -> Step:
    if timetable.catch_up == "all" or now - first <= ON_TIME:
        return Start(first, later, timetable)
    come = [first, *later]
    missed = [tick for tick in (come[:-1] if timetable.catch_up == "last" else come) if now - tick > ON_TIME]
    if not missed:
        return Start(first, later, timetable)
    return Skip(missed if len(missed) > MOST_SKIPPED_RUNS else missed[:1], timetable)


_HELD_UP = (
    "run {run} has been going since {since}, and holds up the tick of {tick} and any after it; "
    "see `mcp-run show {run}`, and end its process if it hangs, or bound it with budget.time"
)
_CLOCK = (
    "its ticks count as dealt with up to {seen}, so the clock is or was wrong; set it right, "
    "or start anew with `mcp-run schedule --remove` and then `--install`"
)
