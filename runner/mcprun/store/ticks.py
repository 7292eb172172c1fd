"""Stores how far each job's schedule has got. `due` reads this every minute, so it imports little."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from mcprun.job.schedule import Schedule
from mcprun.store.database import connect, timestamp
from mcprun.store.locks import is_alive

# A job may have a million ticks behind it, and a run that is left open is among its latest.
_OPEN_RUNS = """
    SELECT id, tick, started_at, status = 'running', tick = (SELECT max(tick) FROM runs WHERE job = ?1),
           EXISTS (SELECT 1 FROM plans WHERE run_id = runs.id),
           EXISTS (SELECT 1 FROM events INDEXED BY intents WHERE run_id = runs.id AND type = 'intended')
    FROM runs
    WHERE number IN (SELECT number FROM runs WHERE job = ?1 AND tick > '' ORDER BY tick DESC LIMIT 100)
    AND (status = 'running' OR stopped_by = 'signal') ORDER BY tick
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
    """A tick's run that is under way, was killed, or was stopped by a signal."""

    id: str
    tick: datetime
    started: datetime
    alive: bool
    killed: bool
    resumable: bool  # it is the latest tick's, and all its cases were stored
    has_written: bool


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

    def open_runs(self, job: str) -> list[OpenRun]:
        found = []
        rows = self._db.execute(_OPEN_RUNS, (job,)).fetchall()
        for id, tick, started, running, latest, planned, written in rows:
            alive = running and is_alive(self._home, id)
            times = datetime.fromisoformat(tick), datetime.fromisoformat(started)
            found.append(OpenRun(id, *times, alive, running and not alive, latest and planned, written))
        return found

    def reported_since(self, job: str, exit_code: int, moment: datetime) -> bool:
        """Whether the job's latest run reported a problem with this exit code, after that moment."""
        query = """
            SELECT tick IS NULL AND exit_code = ?2 AND started_at > ?3
            FROM runs WHERE job = ?1 ORDER BY number DESC LIMIT 1
        """
        return self._db.execute(query, (job, exit_code, timestamp(moment))).fetchall() == [(1,)]


def _schedule_text(schedule: Schedule) -> str:
    return f"{schedule.cron} {schedule.zone}"


@contextmanager
def open_ticks(home: Path) -> Iterator[TickStore]:
    with connect(home) as db:
        yield TickStore(db, home)
