"""Stores how far each job's schedule has got. `due` reads this every minute, so it imports little."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from mcprun.job.schedule import Schedule
from mcprun.store.database import connect, timestamp
from mcprun.store.locks import is_alive

CLOCK_TOLERANCE = timedelta(minutes=10)  # a clock that goes back by less is just waited for

# A job may have a million ticks behind it, and a run that is left open is among its latest.
# Runs of ticks past the checkpoint were stored while the clock was ahead.
_HANDLED = "job = ?1 AND tick <= (SELECT seen_through FROM ticks WHERE job = ?1)"
_HAS_WRITTEN = "EXISTS (SELECT 1 FROM events INDEXED BY intents WHERE run_id = runs.id AND type = 'intended')"
_OPEN_RUNS = f"""
    SELECT id, tick, started_at, status = 'running', tick = (SELECT max(tick) FROM runs WHERE {_HANDLED}),
           EXISTS (SELECT 1 FROM plans WHERE run_id = runs.id), {_HAS_WRITTEN},
           EXISTS (SELECT 1 FROM batches WHERE run_id = runs.id),
           CASE stopped_by WHEN 'outage' THEN coalesce(ended_at, started_at) END
    FROM runs
    WHERE number IN (SELECT number FROM runs WHERE {_HANDLED} ORDER BY tick DESC LIMIT 100)
    AND (status = 'running' OR stopped_by IN ('signal', 'outage')) ORDER BY tick
"""


@dataclass(frozen=True, slots=True)
class Checkpoint:
    """The time up to which a job's ticks are handled, and the schedule that it had then."""

    seen_through: datetime
    expression: str | None

    def matches(self, schedule: Schedule) -> bool:
        return self.expression == _schedule_text(schedule)

    @property
    def schedule(self) -> Schedule | None:
        """The stored schedule, or None where the machine's zone had no name."""
        *fields, zone = (self.expression or "").split(" ", 5)
        try:
            return Schedule(" ".join(fields), ZoneInfo(zone))
        except (KeyError, ValueError, OSError):
            return None


@dataclass(frozen=True, slots=True)
class OpenRun:
    """A tick's run that is under way, was killed, or was stopped by a signal or an outage."""

    id: str
    tick: datetime
    started: datetime
    alive: bool
    killed: bool
    resumable: bool  # it is the latest tick's, and all its cases were stored
    has_written: bool
    has_batches: bool
    outage_stop: datetime | None  # when an outage last stopped it


class TickStore:
    """Reads and updates each scheduled job's checkpoint."""

    def __init__(self, db: sqlite3.Connection, home: Path) -> None:
        self._db, self._home = db, home

    def jobs(self) -> list[Path]:
        return [Path(job) for (job,) in self._db.execute("SELECT job FROM ticks").fetchall()]

    def checkpoint(self, job: str) -> Checkpoint | None:
        rows = self._db.execute("SELECT seen_through, schedule FROM ticks WHERE job = ?", (job,)).fetchall()
        return Checkpoint(datetime.fromisoformat(rows[0][0]), rows[0][1]) if rows else None

    def register(self, job: str, schedule: Schedule, moment: datetime) -> None:
        query = "INSERT OR IGNORE INTO ticks (job, seen_through, schedule) VALUES (?, ?, ?)"
        self._db.execute(query, (job, timestamp(moment), _schedule_text(schedule)))

    def change_schedule(self, job: str, schedule: Schedule, moment: datetime) -> None:
        """From this moment on, the job's ticks are those of a new schedule."""
        query = """
            UPDATE ticks SET seen_through = max(seen_through, ?2), schedule = ?3
            WHERE job = ?1 AND schedule IS NOT ?3
        """
        self._db.execute(query, (job, timestamp(moment), _schedule_text(schedule)))

    def forget(self, job: str) -> None:
        self._db.execute("DELETE FROM ticks WHERE job = ?", (job,))

    def has_decisions(self, job: str) -> bool:
        query = "SELECT 1 FROM decisions CROSS JOIN runs ON id = run_id WHERE job = ?"
        return self._db.execute(query, (job,)).fetchone() is not None

    def open_runs(self, job: str) -> list[OpenRun]:
        found = []
        rows = self._db.execute(_OPEN_RUNS, (job,)).fetchall()
        for id, tick, started, running, latest, planned, written, batched, outage in rows:
            alive = running and is_alive(self._home, id)
            times = datetime.fromisoformat(tick), datetime.fromisoformat(started)
            killed, stop = running and not alive, outage and datetime.fromisoformat(outage)
            found.append(OpenRun(id, *times, alive, killed, latest and planned, written, batched, stop))
        return found

    def reported_since(self, job: str, exit_code: int, moment: datetime) -> bool:
        """Whether the job's latest run reported a problem with this exit code, from that moment to now."""
        query = """
            SELECT tick IS NULL AND exit_code = ?2 AND started_at > ?3 AND started_at <= ?4
            FROM runs WHERE job = ?1 ORDER BY number DESC LIMIT 1
        """
        values = (job, exit_code, timestamp(moment), timestamp(datetime.now(UTC) + CLOCK_TOLERANCE))
        return self._db.execute(query, values).fetchall() == [(1,)]

    def set_first_tick(self, run: str, tick: datetime) -> None:
        """Note where the ticks begin that a run stands for, in case the clock turns out to be ahead."""
        self._db.execute("UPDATE runs SET first_tick = ? WHERE id = ?", (timestamp(tick), run))

    def clock_reached(self, job: str) -> datetime:
        """The time that must have come for the checkpoint to be right.

        That is the checkpoint itself, or else the time at which its tick was given up as missed.
        """
        query = f"""
            SELECT max(seen_through, coalesce((
                SELECT CASE status WHEN 'skipped' THEN started_at END FROM runs
                WHERE {_HANDLED} ORDER BY tick DESC LIMIT 1
            ), '')) FROM ticks WHERE job = ?1
        """
        rows = self._db.execute(query, (job,)).fetchall()
        return datetime.fromisoformat(rows[0][0]) if rows else datetime.now(UTC)

    def rewind(self, job: str, now: datetime, on_time_from: datetime) -> None:
        """Move the checkpoint back before the ticks that were handled at a time later than `now`."""
        query = f"""
            SELECT min(coalesce(first_tick, tick)) FILTER (WHERE started_at > ?2),
                   max(tick) FILTER (WHERE started_at <= ?2)
            FROM runs WHERE {_HANDLED}
        """
        ((first_early, last_sound),) = self._db.execute(query, (job, timestamp(now))).fetchall()
        seen = on_time_from
        if first_early:
            seen = min(seen, datetime.fromisoformat(first_early) - timedelta(seconds=1))
        query = """
            UPDATE ticks SET seen_through = min(seen_through, max(?2, ?3)),
                rewound_from = max(seen_through, coalesce(rewound_from, '')),
                clock_reached = max(?4, coalesce(clock_reached, ''))
            WHERE job = ?1
        """
        self._db.execute(query, (job, timestamp(seen), last_sound or "", timestamp(self.clock_reached(job))))

    def end_rewind(self, job: str, now: datetime, on_time_from: datetime) -> None:
        """Once the clock is where it was before a rewind, count the late ticks up to there as handled again.

        It may have been the earlier time that was wrong, and `catch_up` would then repeat every tick since.
        """
        reached, values = "job = ?1 AND clock_reached <= ?2", (job, timestamp(now))
        if self._db.execute(f"SELECT 1 FROM ticks WHERE {reached}", values).fetchall():
            query = f"""
                UPDATE ticks SET seen_through = max(seen_through, min(rewound_from, ?3)),
                    rewound_from = NULL, clock_reached = NULL
                WHERE {reached}
            """
            self._db.execute(query, (*values, timestamp(on_time_from)))

    def free_tick(self, job: str, tick: datetime) -> str | None:
        """Free a tick that comes a second time for a new run. Returns any run that sent writes for it."""
        values = (job, timestamp(tick))
        query = f"""
            UPDATE runs SET early_tick = tick, tick = NULL WHERE job = ?1 AND tick = ?2 AND NOT ({_HANDLED})
        """
        self._db.execute(query, values)
        query = (
            f"SELECT id FROM runs INDEXED BY early_runs WHERE job = ? AND early_tick = ? AND {_HAS_WRITTEN}"
        )
        return next((run for (run,) in self._db.execute(query, values).fetchall()), None)


def _schedule_text(schedule: Schedule) -> str:
    return f"{schedule.cron} {schedule.zone}"


@contextmanager
def open_ticks(home: Path) -> Iterator[TickStore]:
    with connect(home) as db:
        yield TickStore(db, home)
