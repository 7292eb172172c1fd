"""Pruning: which runs may be erased, and erasing them in steps so short that other runs hardly wait."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from mcprun.errors import Busy, NotFound, StoreError
from mcprun.store.database import connect, reports_folder
from mcprun.store.files import blob_folder
from mcprun.store.locks import run_lock
from mcprun.store.pending_writes import pending_writes
from mcprun.store.reader import Reader, open_reader
from mcprun.store.records import StoredRun

EVERY = -1  # as SQLite's LIMIT

ROWS_A_STEP = 20_000
PAGES_A_STEP = 2_000


def expired_runs(reader: Reader, job: str | None, older_than: float, keep: int) -> Iterator[StoredRun]:
    """Those older than so many seconds, apart from each job's latest `keep` and the run of its last tick."""
    now, runs = datetime.now(UTC), reader.runs(EVERY, job)
    last_ticks = {run.job: run for run in sorted(runs, key=lambda run: run.tick or "") if run.tick}
    seen = Counter[tuple[str, bool]]()
    for run in runs:
        sort = run.job, run.kind == "run" and not run.narrowed  # tests and tries do not push out whole runs
        spared = seen[sort] < keep or last_ticks.get(run.job) is run
        seen[sort] += run.status != "skipped"  # or these could push out every run that did something
        age = (now - datetime.fromisoformat(run.ended_at or run.started_at)).total_seconds()
        if run.status != "running" and not spared and age >= older_than:
            yield run


def is_needed(reader: Reader, run: StoredRun) -> bool:
    if reader.frozen_job(run.id) is None or reader.replaced_by(run):  # nothing could go on with it
        return False
    return run.unfinished or any(not hold.settled for hold in pending_writes(reader, run.id))


def prune(home: Path, runs: Sequence[StoredRun]) -> int:
    """Returns how many were erased. One that has been resumed or erased meanwhile is left alone."""
    erased, began = 0, datetime.now(UTC)
    with open_reader(home) as reader, open_eraser(home) as eraser:
        for run in runs:
            with suppress(Busy, NotFound), run_lock(home, run.id, wait=0):
                if reader.run(run.id).ended_at == run.ended_at:
                    eraser.erase(run.id)
                    erased += 1
        running = (run.started_at for run in reader.runs(EVERY) if run.status == "running")
        eraser.sweep(files_before=min(map(datetime.fromisoformat, running), default=began))
    return erased


def disk_use(home: Path) -> int:
    size = 0
    for path in (*home.glob("runs.db*"), *reports_folder(home).glob("*"), *blob_folder(home).glob("*")):
        with suppress(OSError):
            size += path.stat().st_size
    return size


class Eraser:
    def __init__(self, db: sqlite3.Connection, home: Path) -> None:
        self._db, self._home = db, home

    def erase(self, run: str) -> None:
        """Its plan goes first and its row last. Half erased, it cannot be resumed, and is pruned again."""
        for table in "plans", "findings", "events", "cases", "servers":
            some = f"SELECT rowid FROM {table} WHERE run_id = ? LIMIT {ROWS_A_STEP}"
            while self._db.execute(f"DELETE FROM {table} WHERE rowid IN ({some})", (run,)).rowcount:
                pass
        (reports_folder(self._home) / f"{run}.html").unlink(missing_ok=True)
        self._db.execute("DELETE FROM runs WHERE id = ?", (run,))

    def sweep(self, files_before: datetime) -> None:
        """Drop what only the erased runs used, and give the space back."""
        self._db.execute("""
            DELETE FROM texts WHERE hash NOT IN (
                SELECT part.value FROM events, json_each(data) AS part WHERE events.type = 'started'
            )
        """)
        self._db.execute("DELETE FROM once WHERE event IS NULL")
        # A job's own zone may still be in the month that UTC has left.
        month = f"{datetime.now(UTC) - timedelta(days=2):%Y-%m}"
        self._db.execute(
            "DELETE FROM spending WHERE month < ? AND run_id NOT IN (SELECT id FROM runs)", (month,)
        )
        self._sweep_files(files_before)
        for draft in reports_folder(self._home).glob(".*.tmp"):
            if draft.stat().st_mtime < files_before.timestamp() - 3600:
                draft.unlink()
        for _ in range(0, self._db.execute("PRAGMA freelist_count").fetchone()[0], PAGES_A_STEP):
            self._db.executescript(f"PRAGMA incremental_vacuum({PAGES_A_STEP})")
        self._db.execute("PRAGMA busy_timeout = 1000")  # it blocks writers while it waits for readers
        self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def _sweep_files(self, before: datetime) -> None:
        if not (kept := list(blob_folder(self._home).glob("*"))):
            return
        query = """
            SELECT json_extract(data, '$.files') FROM events
            WHERE type IN ('prompted', 'returned') AND json_array_length(data, '$.files')
        """
        used = {Path(file["path"]).name for (files,) in self._db.execute(query) for file in json.loads(files)}
        for path in kept:
            if path.name not in used and path.stat().st_mtime < before.timestamp():
                path.unlink()


@contextmanager
def open_eraser(home: Path) -> Iterator[Eraser]:
    try:
        with connect(home) as db:
            db.execute("PRAGMA secure_delete = ON")  # only some builds of SQLite overwrite what they delete
            db.execute("PRAGMA synchronous = NORMAL")
            yield Eraser(db, home)
    except OSError as error:
        raise StoreError(home, error) from None
