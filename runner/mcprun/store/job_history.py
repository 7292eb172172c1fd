"""Which job the stored history belongs to, and moving it.

Every table names a job by its file's path. The history of a job with an `id` moves to the path from which
that id starts a run, so other queries need not know of ids. `due` imports this, so it imports little.
"""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from mcprun.errors import StoreError
from mcprun.job.identity import Addresses, Move, read_id
from mcprun.parsing.files import job_id
from mcprun.store.database import connect
from mcprun.store.locks import job_lock

_UNKNOWN_PERIOD = "?"
_OF_TASK = "case_id > :task || '/' AND case_id < :task || '0'"  # "0" is the character after "/"

_MOVE = (
    # Where both have run one tick, both runs are kept.
    "UPDATE runs SET tick = NULL WHERE job = :new AND tick IN (SELECT tick FROM runs WHERE job = :old)",
    "UPDATE runs SET job = :new WHERE job = :old",
    "UPDATE plans SET job = :new WHERE job = :old",
    "UPDATE spending SET job = :new WHERE job = :old",
    "UPDATE costs SET job = :new WHERE job = :old",
    "UPDATE pruned_periods SET job = :new WHERE job = :old",
    "UPDATE log_lines SET job = :new WHERE job = :old",
    "UPDATE OR REPLACE notices SET job = :new WHERE job = :old",
    "UPDATE OR REPLACE ticks SET job = :new WHERE job = :old",
    """
    UPDATE ticks
    SET seen_through = max(seen_through, coalesce((SELECT max(tick) FROM runs WHERE job = :new), ''))
    WHERE job = :new
    """,
    # Where both have one key, a done one outranks an unfinished one, and that a free one.
    """
    DELETE FROM once WHERE job = :old AND EXISTS (
        SELECT 1 FROM once AS kept WHERE job = :new AND case_id = once.case_id AND period = once.period
        AND (once.event IS NULL OR json_extract(event, '$.type') != 'held')
    )
    """,
    "UPDATE OR REPLACE once SET job = :new WHERE job = :old",
)
_RELOCATE_SERVERS = """
    UPDATE plans SET spec = json_set(spec, '$.servers', json(relocate(json_extract(spec, '$.servers'))))
    WHERE job = ? AND relocate(json_extract(spec, '$.servers')) != json_extract(spec, '$.servers')
"""


@dataclass(frozen=True, slots=True)
class KnownId:
    """A row of `job_ids`."""

    id: str
    job: str
    path: str
    servers: Addresses

    @property
    def is_displaced(self) -> bool:
        """Whether another id has taken its path."""
        return self.job == _displaced_name(self.id)

    @property
    def file(self) -> str:
        """The file that it was last seen in."""
        return self.path if self.is_displaced else self.job


def _displaced_name(id: str) -> str:
    return f"id:{id}"


class JobHistory:
    """Reads and changes which job each run, key, tick and cooldown belongs to."""

    def __init__(self, db: sqlite3.Connection, home: Path) -> None:
        self._db, self._home = db, home

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Hold the write lock. This waits for our own writer too, so do not enter it on the event loop."""
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

    def by_id(self, id: str) -> KnownId | None:
        return self._known("id = ?", id)

    def by_job(self, job: str) -> KnownId | None:
        return self._known("job = ?", job)

    def by_run(self, run: str) -> KnownId | None:
        return self._known("job = (SELECT job FROM plans WHERE run_id = ?)", run)

    def _known(self, condition: str, value: str) -> KnownId | None:
        query = f"SELECT id, job, path, servers FROM job_ids WHERE {condition}"
        for id, job, path, servers in self._db.execute(query, (value,)).fetchall():
            return KnownId(id, job, path, json.loads(servers))
        return None

    def exists(self, job: str) -> bool:
        query = " UNION ALL ".join(
            f"SELECT 1 FROM {table} WHERE job = ?1"
            for table in ("runs", "once", "spending", "pruned_periods")
        )
        return bool(self._db.execute(f"{query} LIMIT 1", (job,)).fetchall())

    def is_copy(self, known: KnownId, path: str) -> bool:
        """Whether a file has an id under another name, while the id's own file still has it too."""
        is_elsewhere = not Move(known.file, path).keeps_name and known.file not in self._optimized_copies(
            path
        )
        return is_elsewhere and read_id(Path(known.file)) == known.id

    def copies_with_history(self, path: str) -> list[str]:
        """This file's optimized copies that have its history, where no id says whose that is."""
        return [
            other for other in self._optimized_copies(path) if self.exists(other) and not self.by_job(other)
        ]

    def belongs_to_another_job(self, file: str, job: str) -> bool:
        """Whether a file has a history or optimized copies of its own, and so is not this job's."""
        is_own = file == job or job in self._optimized_copies(file)
        return not is_own and (self.exists(file) or bool(self._optimized_copies(file)))

    def _optimized_copies(self, path: str) -> list[str]:
        """The file that `optimize` made this one from, and the others that it has made from either."""
        query = """
            SELECT file FROM job_files
            WHERE original = (SELECT original FROM job_files WHERE file = ?1) AND file != ?1
        """
        return [file for (file,) in self._db.execute(query, (path,)).fetchall()]

    def bring_to(self, id: str, path: str) -> None:
        """Move an id's history to this path, and set aside another id's. Raises `Busy`."""
        if (other := self.by_job(path)) and other.id != id:
            self._rename(path, _displaced_name(other.id))
            self._db.execute("UPDATE job_ids SET job = ? WHERE id = ?", (_displaced_name(other.id), other.id))
        if (known := self.by_id(id)) and known.job != path:
            self.move(known.job, path, old_file=known.file)
            self._db.execute("UPDATE job_ids SET job = ? WHERE id = ?", (path, id))
        self._rename(_displaced_name(id), path)  # what it stored before its first run here

    def move(self, old: str, new: str, *, old_file: str) -> None:
        """Add one job's history to another's. Raises `Busy` while the old one is running."""
        move = Move(old_file, new)
        self._db.create_function("relocate", 1, lambda text: text and move.relocate(text))
        with job_lock(self._home, old):
            self._db.execute(_RELOCATE_SERVERS, (old,))
            self._rename(old, new)

    def _rename(self, old: str, new: str) -> None:
        for statement in _MOVE:
            self._db.execute(statement, {"old": old, "new": new})

    def remember(self, known: KnownId) -> None:
        values = (known.id, known.job, known.path, json.dumps(known.servers, ensure_ascii=False))
        self._db.execute("INSERT OR REPLACE INTO job_ids VALUES (?, ?, ?, ?)", values)

    def forget(self, id: str) -> None:
        """Leave the id's history where it is, as that of a job with no id."""
        self._db.execute("DELETE FROM job_ids WHERE id = ?", (id,))

    def latest_spec(self, job: str) -> str | None:
        """The job as its latest run stored it. None if all have been pruned."""
        query = """
            SELECT spec FROM runs JOIN plans ON run_id = id WHERE runs.job = ? ORDER BY number DESC LIMIT 1
        """
        return next((spec for (spec,) in self._db.execute(query, (job,)).fetchall()), None)

    def tasks_with_keys(self) -> list[tuple[str, str]]:
        """Each job and task that has `once` keys."""
        task = "substr(case_id, 1, instr(case_id, '/') - 1)"
        return self._db.execute(f"SELECT DISTINCT job, {task} FROM once WHERE event NOTNULL").fetchall()

    def has_key(self, job: str, case: str) -> bool:
        query = "SELECT 1 FROM once WHERE job = ? AND case_id = ? AND event NOTNULL LIMIT 1"
        return bool(self._db.execute(query, (job, case)).fetchall())

    def keys(self, job: str, task: str, period: str | None) -> set[str]:
        """The ids of a task's cases that are done or unfinished: in one period, or with None, in any."""
        query = f"""
            SELECT case_id FROM once WHERE job = :job AND {_OF_TASK} AND event NOTNULL
            AND (:period IS NULL OR period IN (:period, '{_UNKNOWN_PERIOD}'))
        """
        return {case for (case,) in self._db.execute(query, {"job": job, "task": task, "period": period})}

    def keys_without_period(self, job: str, task: str) -> set[str]:
        """The keys whose run had been pruned before keys were stored with their period."""
        return self.keys(job, task, _UNKNOWN_PERIOD)

    def assign_period(self, job: str, task: str, period: str) -> None:
        """Give a period to the task's keys that lack one."""
        query = f"""
            UPDATE OR REPLACE once SET period = :period
            WHERE job = :job AND {_OF_TASK} AND period = '{_UNKNOWN_PERIOD}' AND event NOTNULL
        """
        self._db.execute(query, {"job": job, "task": task, "period": period})


@contextmanager
def open_history(home: Path) -> Iterator[JobHistory]:
    with connect(home) as db:
        yield JobHistory(db, home)


def history_name(home: Path, file: Path) -> str:
    """What this job file's history is stored under just now. Nothing is moved."""
    path, id = job_id(file), read_id(file)
    with suppress(StoreError), open_history(home) as history:  # whatever uses the name reports that error
        if (known := history.by_id(id) if id else None) and not history.is_copy(known, path):
            return known.job
        if id and not known and history.by_job(path):
            return _displaced_name(id)
        return next(iter(history.copies_with_history(path)), path)
    return path
